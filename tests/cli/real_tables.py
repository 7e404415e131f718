import csv
import os
from pathlib import Path

import numpy as np
import pytest

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"

# Each with its column to be predicted, and the range of its spectra.
TABLES = {
    "seed_quality": ("spectra/classification/seed_quality/nir_seed.csv", "label", slice(2, None)),
    "alfalfa": ("images/tables/alfalfa-maturity/23.features_spectral.csv", "class", slice(19)),
    "wheat": ("spectra/regression/wheat_single_kernel_protein/calibration.csv", "protein", slice(2, None)),
}


def need_real_data():
    if not DATA.exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"the real measurements are missing: {DATA}")


def read_real(name):
    """The spectra, and the classes as numbers or the values."""
    need_real_data()
    path, target, points = TABLES[name]
    header, *rows = csv.reader((DATA / path).read_text(encoding="utf-8-sig").splitlines())
    cells = np.array(rows)
    known = cells[:, header.index(target)]
    return cells[:, points].astype(float), known.astype(float) if name == "wheat" else np.unique(
        known, return_inverse=True
    )[1]


def write_spectra(path, x, y):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows(
            [["label", *range(1000, 1000 + x.shape[1])], *([a, *b] for a, b in zip(y, x, strict=True))]
        )
