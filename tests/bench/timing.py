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
SIZES = ["small", "usual", "large"]


class Row(NamedTuple):
    key: str
    ours: float
    peer: float | None = None
    limit: float | None = None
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


def sizes(small, usual, large):
    """Those that were asked for, each after the suffix of its keys. The usual one is the papers'."""
    chosen = os.environ["BENCH_SIZES"].split()
    named = zip(SIZES, ("_small", "", "_large"), (small, usual, large), strict=True)
    return [(suffix, size) for name, suffix, size in named if name in chosen]


def seconds(job, least=0.05):
    """The mean of as many calls as fill `least` seconds."""
    begun, calls = time.perf_counter(), 0
    while True:
        job()
        calls += 1
        if (spent := time.perf_counter() - begun) >= least:
            return spent / calls


def median_seconds(job):
    """As in timing.hpp."""
    begun, times = time.perf_counter(), []
    while len(times) < 6 and time.perf_counter() - begun < 2:
        times.append(seconds(job))
    return statistics.median(times[1:] or times)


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
