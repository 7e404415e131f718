"""Long native calls that tell their progress and stop on Ctrl-C."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait

from . import _native
from ._base import Handle

GLANCE_S = 0.05
"""How long a wait may keep Python from seeing a signal."""


class Monitor(Handle):
    def __init__(self) -> None:
        self.this = _native.new_Monitor()


def watch[Result](
    job: Callable[[Monitor], Result],
    progress: Callable[[float], object] | None,
    monitor: Monitor | None = None,
    cancel: Callable[[], None] = lambda: None,
) -> Result:
    """Runs the job on another thread, and `progress` on this one. An exception here ends the job."""
    monitor = monitor or Monitor()
    outcome: Future[Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(job(monitor))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, name="albedo job").start()
    try:
        is_done = False
        while not is_done:
            is_done = bool(wait([outcome], GLANCE_S).done)
            if progress:
                progress(1.0 if is_done and not outcome.exception() else _native.Monitor_share(monitor))
    finally:
        while not outcome.done():
            _native.Monitor_cancel(monitor)
            cancel()
            wait([outcome], GLANCE_S)
    return outcome.result()
