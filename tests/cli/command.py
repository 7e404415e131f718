import json
import os
import subprocess
import time


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Albedo:
    """The built command, working in a folder of its own."""

    head = "virtual:head?size=200&bands=3"

    def start(self, *words, prefix=(), **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE}
        return subprocess.Popen(
            [*prefix, os.environ["ALBEDO"], *map(str, words), "--json"], text=True, **pipes, **options
        )

    def __call__(self, *words, status=0, typed="", **options):
        process = self.start(*words, **options)
        output, messages = process.communicate(typed, timeout=300)
        assert process.returncode == status, messages
        return json.loads(output)

    def error(self, *words, status=1, **options):
        return self(*words, status=status, **options)["error"]["message"]
