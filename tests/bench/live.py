"""Trays of the virtual head as they come, and their storage beside h5py."""

from pathlib import Path

import h5py
import numpy as np
from limits import limit
from timing import Row, albedo, median_seconds, native, sync
from trays import COVERED, FULL, cube_bytes, peer_trays

RAW = ["capture_000001/raw/counts", "capture_000001/raw/repeat"]


def peer_store(frames):
    with h5py.File("peer.h5", "w") as file:
        file.create_dataset("counts", data=frames, chunks=(1, 128, frames.shape[2]), shuffle=True, compression=1)
    sync("peer.h5")


def stored(path, *names):
    with h5py.File(path) as file:
        return [file[name][:] for name in names]


def rows():
    albedo("calibrate", "virtual:head")
    albedo("measure", "virtual:head?seed=2", "--out", "taught")
    albedo("train", "taught", "--features", "all", "--out", "model")
    ours = native("live", ".")
    table = peer_trays(*FULL)[1]
    # The seeds' pixels in the first band and in its repeat.
    motion = limit(2 * 6 * COVERED * FULL[1] ** 2)
    yield from (Row(key, ours[key], table, motion) for key in ("classified", "classified_unpaced"))

    frames = np.concatenate([part.reshape(-1, *part.shape[-2:]) for part in stored("tray.h5", *RAW)])
    theirs = median_seconds(lambda: peer_store(frames))
    size, peer_size = (Path(name).stat().st_size for name in ("tray.h5", "peer.h5"))
    note = f"{size / 1e6:.1f} MB; the peer's {peer_size / 1e6:.1f}"
    yield Row("store", ours["store"], theirs, limit(frames.nbytes + size, disk=size), note)
    yield Row("load", ours["load"], median_seconds(lambda: stored("peer.h5", "counts")), limit(frames.nbytes + size))
    whole = limit(2 * frames.nbytes + size + cube_bytes(*FULL[:2]), disk=size)
    yield Row("stream", ours["stream"], None, whole, f"at most {ours['peak_gb']:.2f} GB")
    yield Row("protocol_gb", native("protocol")["protocol_gb"], None, limit(4e9))
