"""Whole `albedo` processes, files included. A peer's time is without starting Python and importing it."""

from functools import partial

import cv2
import h5py
import numpy as np
import pandas as pd
import spectral
from files import write_cube
from models import write_spectra
from pyarrow import csv
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from timing import Row, albedo, command_seconds, median_seconds, peer_script, shared, sync


def mapped(path, interleave="source"):
    return spectral.open_image(path).open_memmap(interleave=interleave)


def peer_convert(**filters):
    with h5py.File("peer.h5", "w") as file:
        file.create_dataset("cube", data=mapped("raw.hdr", "bsq"), **filters)
    sync("peer.h5")


def peer_reflectance():
    white, dark = (mapped(name).mean(axis=0, dtype="f4") for name in ("white.hdr", "dark.hdr"))
    ((mapped("raw.hdr") - dark) * (1 / (white - dark))).tofile("peer.img")
    sync("peer.img")


def peer_seeds():
    cube = mapped("tray.hdr", "bsq")
    count, labels, stats, _ = cv2.connectedComponentsWithStats((cube[-1] > 0.15).view("u1"))
    spectra = peer_script("cube").region_sums(np.asarray(cube), labels, count) / stats[:, cv2.CC_STAT_AREA]
    pd.DataFrame(np.hstack([stats, spectra.T])).to_csv("peer.csv")


def read_spectra():
    cells = csv.read_csv("spectra.csv").to_pandas().to_numpy()
    return cells[:, 2:], np.eye(2)[cells[:, 1].astype(int)]


def peer_train():
    """Nested, as ours is."""
    x, y = read_spectra()
    folds = KFold(10, shuffle=True, random_state=0)
    search = GridSearchCV(PLSRegression(scale=False), {"n_components": range(1, 21)}, cv=folds, n_jobs=-1)
    cross_val_score(search, x, y, cv=folds)
    search.fit(x, y)


def cube_rows():
    write_cube("white.hdr", 50, 2200)
    write_cube("dark.hdr", 50, 100)
    for suffix, lines in {"_small": 50, "": 500}.items():
        write_cube("raw.hdr", lines)
        filters = {"chunks": (1, min(lines, 250), 1000), "shuffle": True, "compression": 1}
        ours = command_seconds("convert", "raw.hdr", "cube.h5", "--force")
        note = f"without compression it takes {1000 * median_seconds(peer_convert):.0f} ms"
        yield Row(f"envi_to_hdf5{suffix}", ours, median_seconds(partial(peer_convert, **filters)), note)
        references = ["--white", "white.hdr", "--dark", "dark.hdr", "--references", "line"]
        ours = command_seconds("reflectance", "raw.hdr", *references, "--out", "out.hdr", "--force")
        yield Row(f"reflectance{suffix}", ours, median_seconds(peer_reflectance))


def rows():
    yield Row("version", command_seconds("--version"))
    yield from cube_rows()
    for name in ("head", "ftnir"):
        yield Row(f"calibrate_{name}", command_seconds("calibrate", f"virtual:{name}"))
        yield Row(f"measure_{name}", command_seconds("measure", f"virtual:{name}", "--out", name, "--force"))
    albedo("convert", "head", "tray.hdr", "--capture", 1)
    ours = command_seconds("seeds", "tray.hdr", "--out", "seeds.csv", "--force")
    peer_seeds()  # Imports Numba and compiles.
    yield Row("seeds", ours, median_seconds(peer_seeds))
    yield Row("picture", command_seconds("picture", "head", "--out", "tray.png", "--force"))
    yield Row("train_auto", command_seconds("train", "head", "--out", "seeds.model", "--force"))
    yield Row("report", command_seconds("report", "head", "--model", "seeds.model", "--out", "lot.html", "--force"))

    write_spectra("spectra.csv", *peer_script("chemometrics").made_spectra())
    ours = command_seconds("train", "spectra.csv", "--recipe", "pls-da", "--out", "model", "--force")
    yield Row("train_plsda", ours, median_seconds(peer_train))
    pls = PLSRegression(5, scale=False).fit(*read_spectra())
    ours = command_seconds("predict", "model", "spectra.csv", "--out", "out.csv", "--force")
    yield Row("predict", ours, median_seconds(lambda: pd.DataFrame(pls.predict(read_spectra()[0])).to_csv("peer.csv")))
    opus = shared("data/spectra/formats/opus/617262_1TP_C-1_A5.0")
    yield Row("spectrum", command_seconds("spectrum", opus, "--out", "beam.csv", "--force"))
