"""Reading and writing files through every interface, beside each format's usual library. The command is `info`."""

from functools import partial
from pathlib import Path

import brukeropus
import cv2
import jcamp
import numpy as np
import pandas as pd
import spectral
import tifffile
from interfaces import everywhere
from pyarrow import csv
from timing import albedo, median_seconds, shared, sizes, sync

WAVELENGTHS = [str(nm) for nm in range(1100, 2500, 2)]


def write_table(path, megabytes, headings):
    random = np.random.default_rng(0)
    lines = (",".join(f"{value:.7f}" for value in row) for row in random.random((200, len(headings))))
    lines = [f"class {index % 7},{row}\n" for index, row in enumerate(lines)]
    with Path(path).open("w") as file:
        file.write(f"id,label,{','.join(headings)}\n")
        file.writelines(f"{index},{lines[index % 200]}" for index in range(megabytes * 10**6 // (len(lines[0]) + 6)))


def write_cube(path, lines, level=1500):
    """A push-broom's counts: a smooth scene under shot noise."""
    random = np.random.default_rng(0)
    scene = level * (1 + np.sin(np.arange(1000) / 70)[:, None] * np.cos(np.arange(200) / 40) / 1.5)
    cube = np.resize(random.normal(scene, np.sqrt(scene), (50, *scene.shape)).astype("u2"), (lines, *scene.shape))
    spectral.envi.save_image(path, cube, interleave="bil", metadata={"wavelength": range(400, 1000, 3)}, force=True)


def mapped(path, interleave="bsq"):
    return spectral.open_image(path).open_memmap(interleave=interleave)


def peer_copy():
    csv.write_csv(csv.read_csv("table.csv"), "peer.csv")
    sync("peer.csv")


def peer_spectrum(path):
    """The magnitude of one transform, where ours corrects the phase of each direction."""
    scan = brukeropus.read_opus(path).igsm.y
    np.savetxt("peer.csv", abs(np.fft.rfft(scan * np.blackman(len(scan))))[None, :4000], delimiter=",")
    sync("peer.csv")


def csv_rows(key, megabytes, headings):
    write_table("table.csv", megabytes, headings)
    faster = min(median_seconds(partial(read, "table.csv")) for read in (pd.read_csv, csv.read_csv))
    return everywhere(key, "read_table", "table.csv", peer=faster, memory=1.8e6 * megabytes)


def table_rows():
    for suffix, megabytes in sizes(1, 10, 100):
        yield from csv_rows(f"read_csv_bands{suffix}", megabytes, WAVELENGTHS[:19])
        yield from csv_rows(f"read_csv_features{suffix}", megabytes, [f"size_{each}" for each in "abcdefghijklmnop"])
        yield from csv_rows(f"read_csv{suffix}", megabytes, WAVELENGTHS)
        yield from everywhere(f"copy_csv{suffix}", "convert", "table.csv", "out/table.csv", peer=peer_copy)


def cube_rows():
    def as_floats(key, path, read, stored_bytes):
        memory = (stored_bytes + 4) * read(path).size
        return everywhere(key, "read_cube", path, peer=lambda: read(path).astype("f4", order="C"), memory=memory)

    for suffix, (lines, side) in sizes((25, 600), (250, 2200), (2500, 7000)):
        write_cube("cube.hdr", lines)
        yield from as_floats(f"read_envi{suffix}", "cube.hdr", mapped, 2)
        tifffile.imwrite("cube.tif", mapped("cube.hdr"), photometric="minisblack")
        yield from as_floats(f"read_tiff{suffix}", "cube.tif", tifffile.imread, 2)
        photo = cv2.resize(np.moveaxis(mapped("cube.hdr")[::70] // 16, 0, -1).astype("u1"), (side, side))
        for kind in ("png", "jpg"):
            cv2.imwrite(path := f"photo.{kind}", photo)
            yield from as_floats(f"read_{kind}{suffix}", path, cv2.imread, 0)


def real_file_rows():
    opus = shared("data/spectra/formats/opus/617262_1TP_C-1_A5.0")
    albedo("convert", opus, "spectrum.jdx")
    export = shared("data/images/tables/grassland-seeds-videometer/exports/20221219_blobs_export1.xlsx")
    for key, job, path, theirs in [
        ("read_opus", "read_table", opus, brukeropus.read_opus),
        ("read_jcamp", "read_table", "spectrum.jdx", jcamp.readfile),
        ("read_xlsx", "read_table", export, partial(pd.read_excel, engine="calamine")),
        ("spectrum", "spectrum", opus, peer_spectrum),
    ]:
        yield from everywhere(key, job, path, peer=partial(theirs, path))


def rows():
    yield from table_rows()
    yield from cube_rows()
    yield from real_file_rows()
