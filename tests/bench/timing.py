"""What the groups of the benchmark share. Each group's `rows()` runs in a process and an empty folder of its own."""

import importlib
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/release"
SHARED = ROOT.parent / "shared"


class Row(NamedTuple):
    key: str
    ours: float
    peer: float | None = None
    note: str = ""


class Skipped(Exception):
    pass


def shared(path):
    if not (SHARED / path).exists():
        raise Skipped(f"{SHARED / path} is missing")
    return SHARED / path


def peer_script(name):
    sys.path.append(str(shared("peers")))
    return importlib.import_module(name)


def seconds(job, repeats=1):
    begun = time.perf_counter()
    for _ in range(repeats):
        job()
    return (time.perf_counter() - begun) / repeats


def median_seconds(job, repeats=1):
    """Of five runs after a first one. A job of over three seconds runs once."""
    first = seconds(job, repeats)
    return first if first * repeats > 3 else statistics.median(seconds(job, repeats) for _ in range(5))


def sync(path):
    with Path(path).open("rb") as file:
        os.fsync(file.fileno())


def run(*words, **settings):
    done = subprocess.run([*map(str, words)], capture_output=True, text=True, env=os.environ | settings, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{words} failed: {done.stdout}{done.stderr}")
    return done.stdout


def native(job, *words):
    """It has the system's OpenBLAS, which is to start no threads, as the SDK's own copy does not."""
    return json.loads(run(BUILD / "bin/bench", job, *words, OPENBLAS_NUM_THREADS="1"))


def albedo(*words):
    return run(BUILD / "bin/albedo", *words)


def command_seconds(*words):
    return median_seconds(lambda: albedo(*words))
