"""Cubes on the disk, through every interface. The peers map them, and so read only what they touch."""

from functools import partial
from pathlib import Path

import cv2
import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import sklearn
from files import mapped, write_cube
from interfaces import everywhere
from pyarrow import csv
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from timing import albedo, median_seconds, peer_script, sizes, sync


def peer_convert(**filters):
    with h5py.File("peer.h5", "w") as file:
        file.create_dataset("cube", data=mapped("raw.hdr"), **filters)
    sync("peer.h5")


def peer_reflectance():
    raw, white, dark = (mapped(f"{name}.hdr", "source") for name in ("raw", "white", "dark"))
    white, dark = white.mean(axis=0, dtype="f4"), dark.mean(axis=0, dtype="f4")
    ((raw - dark) * (1 / (white - dark))).tofile("peer.img")
    sync("peer.img")


def peer_seeds():
    cube = mapped("tray.hdr")
    count, labels, stats, _ = cv2.connectedComponentsWithStats((cube[-1] > 0.15).view("u1"))
    spectra = peer_script("cube").region_sums(np.asarray(cube), labels, count) / stats[:, cv2.CC_STAT_AREA]
    pd.DataFrame(np.hstack([stats, spectra.T])).to_csv("peer.csv")
    sync("peer.csv")


def save_picture(pixels):
    cv2.imwrite("peer.png", pixels)
    sync("peer.png")


def peer_picture():
    """The weights are not those of the eye, and take as long."""
    cube = mapped("tray.hdr")[:13]
    light = cube.reshape(len(cube), -1).T @ np.full((len(cube), 3), 255 / len(cube), "f4")
    encoding = (255 * np.linspace(0, 1, 256) ** (1 / 2.2)).astype("u1")
    save_picture(cv2.LUT(cv2.convertScaleAbs(light.reshape(*cube.shape[1:], 3)), encoding))


def painted():
    mask = cv2.imread("mask.png", cv2.IMREAD_GRAYSCALE)
    y, x = mask.nonzero()
    return [x, y, mask[y, x], *mapped("tray.hdr")[:, y, x]]


def peer_pixels():
    csv.write_csv(pa.table({str(number): column for number, column in enumerate(painted())}), "peer.csv")
    sync("peer.csv")


def peer_map(model):
    cube = mapped("tray.hdr")
    with sklearn.config_context(assume_finite=True):
        save_picture(model.predict(cube.reshape(len(cube), -1).T).reshape(cube.shape[1:]))


def push_broom_rows():
    write_cube("white.hdr", 50, 2200)
    write_cube("dark.hdr", 50, 100)
    for suffix, lines in sizes(50, 250, 2500):
        write_cube("raw.hdr", lines)
        peer = partial(peer_convert, chunks=(1, min(lines, 250), 1000), shuffle=True, compression=1)
        note = f"without compression it takes {1000 * median_seconds(peer_convert):.0f} ms"
        yield from everywhere(f"envi_to_hdf5{suffix}", "convert", "raw.hdr", "out/cube.h5", peer=peer, note=note)
        cubes = "raw.hdr", "white.hdr", "dark.hdr"
        yield from everywhere(f"reflectance{suffix}", "reflectance", *cubes, peer=peer_reflectance)


def write_tray(side, seeds, copies):
    address = f"virtual:head?size={side}&seeds={seeds}&unit={seeds}"
    albedo("calibrate", address)
    albedo("measure", address, "--out", "run", "--force")
    albedo("convert", "run", "one.hdr", "--capture", 1, "--force")
    header = Path("one.hdr").read_text()
    Path("tray.hdr").write_text(header.replace(f"lines = {side}", f"lines = {copies * side}"))
    np.tile(mapped("one.hdr"), (1, copies, 1)).tofile("tray.img")
    sync("tray.img")


def paint_mask():
    """One pixel in a hundred, as seed or tray."""
    band = mapped("tray.hdr")[-1]
    mask = np.zeros(band.shape, "u1")
    mask[::10, ::10] = np.select([band[::10, ::10] > 0.15, band[::10, ::10] <= 0.15], [255, 128])
    cv2.imwrite("mask.png", mask)


def tray_rows():
    for suffix, (side, seeds, copies) in sizes((512, 25, 1), (2192, 600, 1), (2192, 600, 10)):
        write_tray(side, seeds, copies)
        paint_mask()
        peer_seeds()  # Imports Numba and compiles.
        yield from everywhere(f"seeds{suffix}", "seeds", "tray.hdr", peer=peer_seeds)
        yield from everywhere(f"picture{suffix}", "picture", "tray.hdr", peer=peer_picture)
        yield from everywhere(f"pixels{suffix}", "pixels", "tray.hdr", "mask.png", peer=peer_pixels)
        albedo("train", "out/table.csv", "--recipe", "lda", "--out", "model", "--force")
        _, _, labels, *bands = painted()
        model = LinearDiscriminantAnalysis().fit(np.nan_to_num(bands).T, labels)
        yield from everywhere(f"map{suffix}", "map", "model", "tray.hdr", peer=partial(peer_map, model))


def rows():
    yield from push_broom_rows()
    yield from tray_rows()
