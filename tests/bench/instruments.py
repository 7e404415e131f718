"""The virtual instruments through every interface, simulation included. No other program drives them."""

import os
from pathlib import Path

from interfaces import call_seconds, everywhere
from timing import Row, albedo, median_seconds, sizes
from trays import cube_bytes, peer_trays, seed_table_bytes

BANDS = 19


def procedure_rows(name, address, frame_bytes, **frames):
    """`frames` are about how many frames or scans each job takes."""
    for job, count in frames.items():
        yield from everywhere(f"{job}_{name}", job, address, memory=count * frame_bytes)


def head_rows():
    for suffix, (side, seeds, trays) in sizes((512, 25, 1), (2192, 600, 1), (2192, 600, 10)):
        address, frame = f"virtual:head?size={side}&seeds={seeds}", 2 * side**2
        os.environ["ALBEDO_HOME"] = str(Path(f"home{suffix}").absolute())
        albedo("calibrate", address)
        if trays == 1:
            frames = {"calibrate": 20 * BANDS, "qualify": 30 * BANDS, "light_setup": BANDS, "check_driver": BANDS}
            yield from procedure_rows(f"head{suffix}", address, frame, **frames)
        yield from everywhere(f"measure_head{suffix}", "measure", address, trays, memory=trays * (BANDS + 2) * frame)
        run = Path("out/run").rename(f"run{suffix}")
        cube, table, _ = peer_trays(BANDS, side, seeds, 0.01, 0)
        for job, peer, traffic in [("cube", cube, cube_bytes), ("seed_table", table, seed_table_bytes)]:
            yield from everywhere(job + suffix, job, run, peer=trays * peer, memory=trays * traffic(BANDS, side))
        yield Row(f"csharp_fresh_cube{suffix}", call_seconds("csharp", "fresh_cube", run), trays * cube)
        albedo("train", run, "--recipe", "lda", "--out", "model", "--force")
        yield from everywhere(f"report{suffix}", "report", "model", run)


def rows():
    yield Row("version", median_seconds(lambda: albedo("--version")))
    scan = 4 * 8100
    yield from procedure_rows("ftnir", "virtual:ftnir", scan, calibrate=256, qualify=1000, check_driver=32)
    albedo("calibrate", "virtual:ftnir")
    yield from everywhere("history", "history")
    for suffix, count in sizes(1, 50, 500):
        yield from everywhere(f"measure_ftnir{suffix}", "measure", "virtual:ftnir", count, memory=count * 32 * scan)
    yield from head_rows()
