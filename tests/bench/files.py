"""Times reading and converting files, beside pandas, and Spectral Python with h5py.

Ours is the whole process. A peer's time is without starting Python and importing it.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import spectral


def median_seconds(job):
    times = []
    for _ in range(5):
        begun = time.perf_counter()
        job()
        times.append(time.perf_counter() - begun)
    return statistics.median(times)


def write_table(path, megabytes, headings):
    random = np.random.default_rng(0)
    rows = (",".join(f"{value:.7f}" for value in row) for row in random.random((200, len(headings))))
    rows = [f"class {index % 7},{row}\n" for index, row in enumerate(rows)]
    with path.open("w") as file:
        file.write(f"id,label,{','.join(headings)}\n")
        file.writelines(f"{index},{rows[index % 200]}" for index in range(megabytes * 10**6 // (len(rows[0]) + 6)))


def write_cube(path, lines):
    """A push-broom's counts: a smooth scene under shot noise."""
    random = np.random.default_rng(0)
    scene = 1500 + 1000 * np.sin(np.arange(1000) / 70)[:, None] * np.cos(np.arange(200) / 40)
    cube = np.array([random.normal(scene, np.sqrt(scene)).astype("u2") for _ in range(lines)])
    spectral.envi.save_image(path, cube, interleave="bil", metadata={"wavelength": range(400, 1000, 3)}, force=True)


def peer_convert(source, target, **filters):
    with h5py.File(target, "w") as file:
        file.create_dataset("cube", data=spectral.open_image(source).open_memmap(interleave="bsq"), **filters)


def time_files(albedo):
    """Our seconds and the peers', by job. A job that ends in _small has a tenth of the size."""

    def command(*words):
        return median_seconds(partial(subprocess.run, [albedo, *words], check=True, capture_output=True))

    ours, theirs = {}, {}
    with tempfile.TemporaryDirectory() as name:
        table, cube, out = (Path(name, file) for file in ("table.csv", "cube.hdr", "cube.h5"))
        wavelengths = [str(nm) for nm in range(1100, 2500, 2)]
        for job, megabytes, headings in [
            ("read_csv", 100, wavelengths),
            ("read_csv_small", 10, wavelengths),
            ("read_csv_bands", 100, wavelengths[:19]),
            ("read_csv_features", 100, [f"feature_{letter}" for letter in "abcdefghijklmnop"]),
        ]:
            write_table(table, megabytes, headings)
            ours[job] = command("info", table)
            theirs[job] = median_seconds(partial(pd.read_csv, table))
        for job, lines in {"envi_to_hdf5_small": 50, "envi_to_hdf5": 500}.items():
            write_cube(str(cube), lines)
            ours[job] = command("convert", cube, out, "--force")
            filters = {"chunks": (1, min(lines, 250), 1000), "shuffle": True, "compression": 1}
            theirs[job] = median_seconds(partial(peer_convert, str(cube), out, **filters))
        ours["envi_to_hdf5_plain"] = ours["envi_to_hdf5"]
        theirs["envi_to_hdf5_plain"] = median_seconds(partial(peer_convert, str(cube), out))
    return ours, theirs


if __name__ == "__main__":
    ours, theirs = time_files(sys.argv[1])
    print(json.dumps(ours | {f"peer_{job}": seconds for job, seconds in theirs.items()}, indent=1))
