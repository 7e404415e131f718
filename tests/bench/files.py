"""Reading and writing files through the Python binding, beside each format's usual library in the same process."""

from functools import partial
from pathlib import Path

import albedo
import brukeropus
import cv2
import jcamp
import numpy as np
import pandas as pd
import spectral
import tifffile
from pyarrow import csv
from timing import Row, median_seconds, shared

WAVELENGTHS = [str(nm) for nm in range(1100, 2500, 2)]


def beside(key, ours, theirs, repeats=1):
    return Row(key, median_seconds(ours, repeats), median_seconds(theirs, repeats))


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
    cube = np.array([random.normal(scene, np.sqrt(scene)).astype("u2") for _ in range(lines)])
    spectral.envi.save_image(path, cube, interleave="bil", metadata={"wavelength": range(400, 1000, 3)}, force=True)


def table_rows():
    for key, megabytes, headings in [
        ("read_csv", 100, WAVELENGTHS),
        ("read_csv_bands", 100, WAVELENGTHS[:19]),
        ("read_csv_features", 100, [f"feature_{letter}" for letter in "abcdefghijklmnop"]),
        ("read_csv_small", 10, WAVELENGTHS),
    ]:
        write_table("table.csv", megabytes, headings)
        row = beside(key, partial(albedo.read_table, "table.csv"), partial(pd.read_csv, "table.csv"))
        yield row._replace(note=f"PyArrow takes {1000 * median_seconds(partial(csv.read_csv, 'table.csv')):.0f} ms")
    ours = partial(albedo.write_table, albedo.read_table("table.csv"), "ours.csv", overwrite=True)
    yield beside("write_csv", ours, partial(csv.write_csv, csv.read_csv("table.csv"), "theirs.csv"))


def cube_rows():
    write_cube("cube.hdr", 250)
    mapped = partial(spectral.open_image("cube.hdr").open_memmap, interleave="bsq")
    yield beside("read_envi", partial(albedo.read_cube, "cube.hdr"), lambda: mapped().astype("f4", order="C"))
    tifffile.imwrite("cube.tif", mapped(), photometric="minisblack")
    yield beside("read_tiff", partial(albedo.read_cube, "cube.tif"), lambda: tifffile.imread("cube.tif").astype("f4"))
    photo = cv2.resize(np.moveaxis(mapped()[::70] // 16, 0, -1).astype("u1"), (3000, 2000))
    for kind in ("png", "jpg"):
        cv2.imwrite(path := f"photo.{kind}", photo)
        yield beside(f"read_{kind}", partial(albedo.read_cube, path), lambda path=path: cv2.imread(path).astype("f4"))


def rows():
    yield from table_rows()
    yield from cube_rows()
    opus = shared("data/spectra/formats/opus/brukeropus_file.0")
    albedo.write_table(albedo.read_table(opus), "spectrum.jdx")
    export = shared("data/images/tables/grassland-seeds-videometer/exports/20221219_blobs_export1.xlsx")
    for key, path, theirs in [
        ("read_opus", opus, brukeropus.read_opus),
        ("read_jcamp", "spectrum.jdx", jcamp.readfile),
        ("read_xlsx", export, partial(pd.read_excel, engine="calamine")),
    ]:
        yield beside(key, partial(albedo.read_table, path), partial(theirs, path), 10)
