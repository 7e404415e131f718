import csv

import numpy as np


def read_spectra(path):
    """The axis, the spectra and the named columns of a CSV file that Albedo wrote."""
    with open(path, encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    first = next(index for index, name in enumerate(names) if name.lstrip("-")[0].isdigit())
    columns = {name: [row[index] for row in rows] for index, name in enumerate(names[:first])}
    return np.array(names[first:], float), np.array([row[first:] for row in rows], float), columns


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows
    return rows
