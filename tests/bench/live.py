"""Trays of the virtual head as they come, and their storage beside h5py."""

from pathlib import Path

import h5py
import numpy as np
from timing import Row, albedo, median_seconds, native, sync
from trays import FULL, peer_trays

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
    yield from (Row(key, ours[key], table) for key in ("classified", "classified_unpaced"))
    yield Row("stream", ours["stream"], note=f"at most {ours['peak_gb']:.2f} GB")

    frames = np.concatenate([part.reshape(-1, *part.shape[-2:]) for part in stored("tray.h5", *RAW)])
    theirs = median_seconds(lambda: peer_store(frames))
    sizes = [Path(name).stat().st_size / 1e6 for name in ("tray.h5", "peer.h5")]
    yield Row("store", ours["store"], theirs, "{:.1f} MB; the peer's {:.1f}".format(*sizes))
    yield Row("load", ours["load"], median_seconds(lambda: stored("peer.h5", "counts")))
    yield Row("protocol_gb", native("protocol")["protocol_gb"])
