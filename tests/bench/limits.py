"""The least time that this machine needs for a job's unavoidable work, from rates that are measured in the same run."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
from timing import Row, seconds, sync

GIGA = 10**9


def best(job):
    return min(seconds(job) for _ in range(3))


@cache
def memory_seconds():
    """For a GB, read or written, on all cores."""
    source, target = np.ones((2, os.process_cpu_count(), GIGA // 2 // os.process_cpu_count()), "u1")
    with ThreadPoolExecutor() as pool:
        return best(lambda: list(pool.map(np.copyto, target, source)))


@cache
def arithmetic_seconds():
    """For a billion operations on floats, in a product of matrices on all cores."""
    square = np.ones((2000, 2000), "f4")
    return best(partial(np.matmul, square, square)) * GIGA / (2 * len(square) ** 3)


@cache
def disk_seconds():
    """For a GB that is already in the page cache to be synced."""

    def syncing():
        Path("disk").write_bytes(bytes(GIGA // 5))
        took = seconds(partial(sync, "disk"), least=0)
        Path("disk").unlink()
        return 5 * took

    return min(syncing() for _ in range(3))


def limit(memory=0, floats=0, doubles=0, disk=0):
    """Takes bytes and operations."""
    return (
        max(memory * memory_seconds(), (floats + 2 * doubles) * arithmetic_seconds(), disk and disk * disk_seconds())
        / GIGA
    )


def rows():
    yield Row("memory_gb", memory_seconds())
    yield Row("arithmetic_gflop", arithmetic_seconds())
    yield Row("disk_gb", disk_seconds())
