"""Models of spectra through every interface, beside PyArrow and scikit-learn."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from interfaces import everywhere
from models import SPECTRA, linear_floats, search_doubles, write_spectra
from numpy.lib.stride_tricks import sliding_window_view
from pyarrow import csv
from sklearn.cross_decomposition import PLSRegression
from sklearn.metrics import classification_report, cohen_kappa_score
from sklearn.model_selection import GridSearchCV, KFold
from timing import median_seconds, peer_script, sync


def read_spectra(path="spectra.csv"):
    cells = csv.read_csv(path).to_pandas().to_numpy()
    return cells[:, 2:], np.eye(2)[cells[:, 1].astype(int)]


def peer_search(components=20):
    folds = KFold(10, shuffle=True, random_state=0)
    grid = {"n_components": range(1, components + 1)}
    GridSearchCV(PLSRegression(scale=False), grid, cv=folds, n_jobs=-1).fit(*read_spectra())


def peer_predict(model):
    pd.DataFrame(model.predict(read_spectra()[0])).to_csv("peer.csv")
    sync("peer.csv")


def peer_evaluate(model):
    x, y = read_spectra()
    classes = y.argmax(axis=1), model.predict(x).argmax(axis=1)
    return classification_report(*classes), cohen_kappa_score(*classes)


def peer_transfer():
    """Piecewise direct standardisation with one ridge, which ours chooses by cross-validation."""
    own, other = (x - x.mean(axis=0) for x, _ in map(read_spectra, ("own.csv", "other.csv")))
    windows = sliding_window_view(np.pad(other, [(0, 0), (5, 5)], "edge"), 11, axis=1).transpose(1, 2, 0)
    np.save("peer.npy", np.linalg.solve(windows @ windows.mT + 1e-6 * np.eye(11), windows @ own.T[..., None]))
    sync("peer.npy")


def rows():
    for suffix, (count, points) in SPECTRA:
        raw, labels = peer_script("chemometrics").made_spectra(count, points)
        write_spectra("spectra.csv", raw, labels)
        peer_search(1)  # Starts the workers.
        # Nested validation adds ten searches on nine tenths of the rows.
        nested = {"peer": 10 * median_seconds(peer_search), "doubles": 10 * search_doubles(count, points)}
        yield from everywhere(f"train_auto{suffix}", "train", "spectra.csv", "auto")
        yield from everywhere(f"train{suffix}", "train", "spectra.csv", "pls-da", note="ten of its searches", **nested)
        Path("out/model").replace("model")
        model = PLSRegression(5, scale=False).fit(*read_spectra())
        for job, peer, work in [
            ("predict", partial(peer_predict, model), {}),
            ("evaluate", partial(peer_evaluate, model), {}),
            ("predict_all", partial(model.predict, raw), {"memory": raw.nbytes}),
            ("predict_one", partial(model.predict, raw[:1]), {"memory": 0, "floats": linear_floats(points)}),
        ]:
            yield from everywhere(job + suffix, job, "model", "spectra.csv", peer=peer, **work)
        write_spectra("own.csv", raw[::10], labels[::10])
        write_spectra("other.csv", 0.98 * np.roll(raw[::10], 1, axis=1) + 0.01, labels[::10])
        yield from everywhere(f"transfer{suffix}", "transfer", "model", "own.csv", "other.csv", peer=peer_transfer)
