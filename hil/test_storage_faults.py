"""Kills, a really full disk, a read-only one, and rival writers."""

import json
import random
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

INSTRUMENTS = {"virtual:head?size=200&bands=3": 40, "virtual:ftnir": 150}


def captures(run):
    found = {}
    for path in Path(run, "captures").glob("0*.h5"):
        with h5py.File(path) as file:
            for name, entry in file.items():
                found[int(name[8:])] = (
                    entry["raw/counts"][...].tobytes(),
                    entry["seeds"][entry["seeds"].attrs["signal"]][...].tobytes(),
                )
    return found


@pytest.mark.parametrize(("address", "count"), INSTRUMENTS.items())
def test_a_kill_at_any_moment_loses_no_bit_that_was_reported(lab, rounds, address, count):
    """A virtual instrument gives the same counts each time, so an unharmed run says what they must be."""
    lab("calibrate", address, "--yes")
    words = ("measure", address, "--scans", 4, "--count", count, "--out")
    begun = time.monotonic()
    lab(*words, "whole")
    duration, whole, dice = time.monotonic() - begun, captures("whole"), random.Random(1)
    kills = 0
    while kills < rounds:
        # Every second one replaces a run, so that some kills strike while that is being removed.
        run = f"run{kills // 2}"
        old = lab("info", run)["id"] if Path(run, "run.json").exists() else None
        with lab.start(*words, run, "--force") as process:
            time.sleep(duration * dice.random() ** 2)
            process.kill()
            reported = process.communicate()[1].count("is saved")
        kills += process.returncode != 0
        stored = captures(run)
        assert sorted(stored) == list(range(1, len(stored) + 1))
        assert len(stored) >= reported
        if Path(run, "run.json").exists():
            info = lab("info", run)
            assert info["captures"] == len(stored)
            assert info["id"] == old or stored == {number: whole[number] for number in stored}
            assert info["id"] == old or info["state"] == ("complete" if len(stored) == count else "interrupted")

        assert lab(*words, run, "--resume")["captures"] == count
        assert stored.items() <= captures(run).items()
        assert not list(Path(run).rglob(".albedo-*"))


@pytest.fixture
def disk(lab):
    """A small file system of its own, in this test's mount namespace."""
    Path("disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "albedo-test", "disk"], check=True)
    yield lambda options: subprocess.run(["mount", "-o", f"remount,{options}", "disk"], check=True)
    subprocess.run(["umount", "disk"], check=True)


@pytest.mark.parametrize("kilobytes", [4, 12, 400, 1500, 2222])
def test_a_full_disk_keeps_what_was_reported_and_the_run_goes_on_once_there_is_room(lab, disk, kilobytes):
    lab("calibrate", lab.head, "--yes")
    words = ("measure", lab.head, "--count", 12, "--out")
    lab(*words, "whole")
    disk(f"size={kilobytes}k")
    with lab.start(*words, "disk/run") as process:
        output, messages = process.communicate(timeout=120)
    assert "No space left on device" in json.loads(output)["error"]["message"]
    stored, whole = captures("disk/run"), captures("whole")
    assert stored == {number: whole[number] for number in range(1, messages.count("is saved") + 1)}
    assert lab("info", "disk/run")["state"] == "interrupted"

    disk("size=8m")
    assert (
        lab("measure", lab.head, "--out", "disk/run", "--resume", *(() if kilobytes > 4 else ("--count", 12)))[
            "captures"
        ]
        == 12
    )
    assert stored.items() <= captures("disk/run").items()


def test_a_read_only_folder_is_refused_at_once_and_can_still_be_read(lab, disk):
    lab("calibrate", lab.head, "--yes")
    lab("measure", lab.head, "--out", "disk/run")
    disk("ro")
    for words in (["disk/new"], ["disk/run", "--resume", "--count", 2], ["disk/run", "--force"]):
        assert "Read-only file system" in lab.error("measure", lab.head, "--out", *words)
    assert lab("seeds", "disk/run", "--out", "seeds.csv", "--overlay", "tray.png")["seeds"] == 4


@pytest.mark.parametrize("option", [(), ("--resume",), ("--force",)])
def test_runs_aimed_at_one_folder_never_mix(lab, option):
    lab("calibrate", lab.head, "--yes")
    for attempt in range(4):
        run = f"run{attempt}"
        rivals = [lab.start("measure", lab.head, "--out", run, "--count", 10, *option) for _ in range(3)]
        results = [json.loads(rival.communicate(timeout=120)[0]) for rival in rivals]
        refusals = [result["error"]["message"] for result in results if "error" in result]
        assert all("being written by another program" in text or "exists" in text for text in refusals), refusals
        assert len(refusals) <= 2 if option else len(refusals) == 2
        info = lab("info", run)
        rows, _, _ = lab.table(run)
        assert (info["captures"], set(np.unique([row["run"] for row in rows]))) == (10, {info["id"]})
