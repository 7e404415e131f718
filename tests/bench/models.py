"""Prediction and training, beside scikit-learn and XGBoost."""

import os
import warnings
from functools import partial

import numpy as np
import pandas as pd
from limits import limit
from scipy import stats
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import GridSearchCV, PredefinedSplit, RandomizedSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from skrebate import ReliefF
from timing import Row, median_seconds, native, peer_script, seconds, sizes
from xgboost import XGBClassifier

SPECTRA = sizes((100, 201), (500, 1557), (5000, 1557))


def linear_floats(points):
    """Two classes, and the five components that the check for `unknown` needs, on one core."""
    return os.process_cpu_count() * 2 * 7 * points


def search_doubles(count, points):
    """Each of 20 components in 10 folds takes two passes over the rows."""
    return 10 * 20 * 4 * count * points


def write_spectra(path, spectra, labels):
    table = pd.DataFrame(spectra, columns=np.linspace(4000, 10000, spectra.shape[1]).round(3))
    table.insert(0, "label", labels)
    table.to_csv(path, index_label="id")


def spectra_rows(suffix, count, points):
    """The jobs of the peer's script, which times its own size only."""
    peer = peer_script("chemometrics")
    raw, labels = peer.made_spectra(count, points)
    write_spectra(f"spectra{suffix}.csv", raw, labels)
    ours = native("models", f"spectra{suffix}.csv")
    prepare = partial(peer.preprocess, reference=raw.mean(axis=0))
    x, one_hot = prepare(raw), np.eye(2)[labels]
    search = partial(GridSearchCV, cv=PredefinedSplit(np.arange(count) % 10), n_jobs=-1)
    pls = PLSRegression(5, scale=False).fit(x, one_hot)
    svm = SVC(C=1e6, gamma=1e-4, max_iter=peer.MAX_SOLVER_STEPS).fit(x, labels)
    search(pls, {"n_components": [1]}).fit(x, one_hot)  # Starts the workers.
    kernel_floats = os.process_cpu_count() * 2 * svm.support_vectors_.size
    components = search(pls, {"n_components": range(1, 21)})
    for key, job, least in [
        ("predict_one_plsda", lambda: pls.predict(prepare(raw[:1])), limit(floats=linear_floats(points))),
        ("predict_one_svm", lambda: svm.predict(prepare(raw[:1])), limit(floats=kernel_floats)),
        ("predict_all_plsda", lambda: pls.predict(prepare(raw)), limit(raw.nbytes)),
        ("plsda_search", lambda: components.fit(x, one_hot), limit(doubles=search_doubles(count, points))),
    ]:
        yield Row(key + suffix, ours[key], median_seconds(job), least)
    # Each of a run's 864 trials passes once over the points, or over the means of nine.
    for key, time in native("genetic", f"spectra{suffix}.csv").items():
        passes = 864 * (100 / 9 if key == "genetic" else 4)
        yield Row(key + suffix, time, None, limit(doubles=passes * 2 * count * points))
    if "svm_grid" not in ours:
        return
    best = []

    def svm_grid():
        distances = pairwise_distances(x, metric="sqeuclidean")
        grid = search(SVC(kernel="precomputed", max_iter=peer.MAX_SOLVER_STEPS), {"C": peer.DECADES})
        best.extend(grid.fit(np.exp(-gamma * distances), labels).best_score_ for gamma in peer.DECADES)

    theirs = seconds(svm_grid)
    least = limit(doubles=count**2 * (points + 17 * 17 * 10))  # The distances, and one pass over them for each fit.
    note = f"best accuracy {ours['svm_grid_accuracy']:.1%}; the peer's {max(best):.1%}"
    yield Row(f"svm_grid{suffix}", ours["svm_grid"], theirs, least, note)


def peer_stack(x, y):
    """The learners, draws and folds of the medicago recipe."""

    def tuned(model, draws, tries, jobs=None):
        return RandomizedSearchCV(model, draws, n_iter=tries, cv=10, random_state=0, n_jobs=jobs)

    def scaled(model):
        return make_pipeline(StandardScaler(), model)

    boosts = {
        "booster": ["gbtree", "gblinear"],
        "learning_rate": stats.uniform(0.01, 0.49),
        "n_estimators": range(1, 21),
    }
    boosting = partial(tuned, XGBClassifier(n_jobs=1, verbosity=0), boosts, 5)
    kernels = {"svc__kernel": ["linear", "poly", "rbf", "sigmoid"], "svc__C": stats.uniform(0.01, 4.99)}
    nets = {"logisticregression__l1_ratio": stats.uniform(), "logisticregression__C": stats.loguniform(0.02, 2)}
    members = [
        ("svm", tuned(scaled(SVC()), kernels, 12)),
        ("logistic", scaled(LogisticRegression())),
        ("net", tuned(scaled(LogisticRegression(solver="saga")), nets, 5)),
        ("xgboost", boosting()),
    ]
    discriminants = LinearDiscriminantAnalysis().fit(x, y), QuadraticDiscriminantAnalysis(reg_param=1e-3).fit(x, y)
    first = [cross_val_predict(model, x, y, cv=3, method="predict_proba") for model in discriminants]
    first.append(scaled(PCA(2)).fit_transform(x))
    StackingClassifier(members, boosting(-1), cv=3, n_jobs=-1).fit(np.hstack(first), y)


def stack_rows(suffix, count):
    """Three close species in 33 related features."""
    random = np.random.default_rng(0)
    labels = np.arange(count) % 3
    x = (random.normal(size=(count, 33)) + 0.5 * random.normal(size=(3, 33))[labels]) @ random.normal(size=(33, 33))
    names = [*range(400, 970, 30), *(f"shape_{letter}" for letter in "abcdefghijklmn")]
    pd.DataFrame(x, columns=names).assign(label=labels).to_csv("seeds.csv", index=False)
    ours, theirs = native("stack", "seeds.csv")["stack"], seconds(partial(peer_stack, x, labels))
    yield Row(f"stack{suffix}", ours, theirs, limit(1000 * x.nbytes))  # One pass for each of its fits.


def relieff_rows(suffix, count, columns):
    """The peer would take hours for more than a few rows."""
    x, labels = np.random.default_rng(0).random((count, columns)), np.arange(count) % 8
    theirs = seconds(partial(ReliefF(n_neighbors=10, n_jobs=-1).fit, x, labels)) if count < 1000 else None
    ours = native("relieff", count, columns)["relieff"]
    yield Row(f"relieff{suffix}", ours, theirs, limit(floats=3 * count**2 / 2 * columns))


def rows():
    warnings.simplefilter("ignore")
    for suffix, size in SPECTRA:
        yield from spectra_rows(suffix, *size)
    for suffix, count in sizes(150, 600, 6000):
        yield from stack_rows(suffix, count)
    for suffix, size in sizes((200, 300), (5760, 3000), (18_000, 3000)):
        yield from relieff_rows(suffix, *size)
