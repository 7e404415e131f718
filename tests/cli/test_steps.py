"""Each step and metric against SciPy, scikit-learn, XGBoost or skrebate, on real tables."""

import csv
from pathlib import Path

import numpy as np
import pytest
import xgboost
from real_tables import read_real, write_spectra
from scipy import signal, special, stats
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from skrebate import ReliefF


def numbers(path, prefix):
    rows = list(csv.reader(Path(path).read_text(encoding="utf-8-sig").splitlines()))
    wanted = [index for index, name in enumerate(rows[0]) if prefix(name)]
    return np.array([[float(row[index]) for index in wanted] for row in rows[1:]])


class Case:
    """Trains on two rows of three, and answers for the third."""

    def __init__(self, albedo, x, y):
        new = np.arange(len(y)) % 3 == 2
        self.albedo, self.x, self.y, self.new, self.truth = albedo, x[~new], y[~new], x[new], y[new]
        write_spectra("old.csv", self.x, self.y)
        write_spectra("new.csv", self.new, self.truth)

    def run(self, steps, *options, target="--label"):
        Path("r.toml").write_text(f"folds = 2\nstep = [{steps}]")
        trained = self.albedo("train", "old.csv", target, "label", "--recipe", "r.toml", "--out", "m", *options)
        self.albedo("predict", "m", "new.csv", "--scores", "--preprocessed", "x.csv", "--out", "y.csv")
        return trained

    def preprocessed(self, steps):
        self.run(steps + ", {use='spectral-angle'}")
        return numbers("x.csv", str.isdigit)

    def scores(self, steps):
        self.run(steps)
        return numbers("y.csv", lambda name: name.startswith("score_of_"))

    def standardised(self):
        scaler = StandardScaler().fit(self.x)
        return scaler.transform(self.x), scaler.transform(self.new)


@pytest.fixture
def nir(albedo):
    return Case(albedo, *read_real("seed_quality"))


@pytest.fixture
def bands(albedo):
    x, y = read_real("alfalfa")
    rows = np.concatenate([np.flatnonzero(y == each)[::10][:180] for each in range(5)])
    return Case(albedo, x[rows], y[rows])


def assert_close(ours, theirs, tolerance):
    """As a share of their largest value."""
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * np.abs(theirs).max())


def assert_same_probabilities(scores, theirs, tolerance):
    assert_close(special.softmax(scores, axis=1), theirs, tolerance)


@pytest.mark.parametrize("derivative", [0, 1, 2])
def test_savitzky_golay(nir, derivative):
    ours = nir.preprocessed(f"{{use='savitzky-golay', window=21, order=3, derivative={derivative}}}")
    assert_close(ours, signal.savgol_filter(nir.new, 21, 3, derivative), 1e-6)


def test_msc(nir):
    slopes, offsets = np.polyfit(nir.x.mean(axis=0), nir.new.T, 1)
    assert_close(nir.preprocessed("{use='msc'}"), ((nir.new.T - offsets) / slopes).T, 1e-6)


def test_snv(nir):
    assert_close(nir.preprocessed("{use='snv'}"), stats.zscore(nir.new, axis=1), 1e-6)


def test_z_scores(bands):
    assert_close(bands.preprocessed("{use='z-score'}"), bands.standardised()[1], 1e-6)


def test_pca(nir):
    assert_close(
        nir.preprocessed("{use='pca', components=5}"), PCA(5, svd_solver="full").fit(nir.x).transform(nir.new), 1e-6
    )


def test_whitening_gives_mahalanobis_distances(bands):
    ours = bands.preprocessed("{use='whiten', shrinkage=1e-10}")
    pooled = np.mean([np.cov(bands.x[bands.y == each].T) for each in range(5)], axis=0)
    assert_close(cdist(ours, ours), cdist(bands.new, bands.new, "mahalanobis", VI=np.linalg.inv(pooled)), 1e-6)


def q_and_t2(pca, x):
    scores = pca.transform(x)
    return ((x - pca.inverse_transform(scores)) ** 2).sum(axis=1), (scores**2 / pca.explained_variance_).sum(axis=1)


def test_outlier_screening(bands):
    expected = []
    for each in range(5):
        rows = np.flatnonzero(bands.y == each)
        q, t2 = q_and_t2(PCA(3).fit(bands.x[rows]), bands.x[rows])
        one, two, three = ((PCA().fit(bands.x[rows]).explained_variance_[3:] ** power).sum() for power in (1, 2, 3))
        h = max(1 - 2 * one * three / (3 * two**2), 1e-3)
        most_q = one * (stats.norm.ppf(0.99) * h * np.sqrt(2 * two) / one + 1 + two * h * (h - 1) / one**2) ** (1 / h)
        most_t2 = 3 * (len(rows) - 1) / (len(rows) - 3) * stats.f.ppf(0.99, 3, len(rows) - 3)
        expected += list(rows[(q > most_q) | (t2 > most_t2)] + 1)
    trained = bands.run("{use='outliers'}, {use='lda'}", "--report", "r.html")
    assert len(expected) > 5
    assert f"{len(expected)} rows: {', '.join(map(str, sorted(expected)))}<" in Path("r.html").read_text()
    assert np.sum(trained["confusion"]) == len(bands.y)


def test_relieff(nir):
    weights = ReliefF(n_neighbors=10).fit(nir.x, nir.y).feature_importances_
    kept = np.array(nir.run("{use='relieff', keep=40}, {use='lda'}")["axis"], int) - 1000
    assert len(kept) == 40
    assert weights[kept].min() >= np.sort(weights)[-40] - 1e-3 * np.ptp(weights)


def test_spectral_angle(nir):
    means = [nir.x[nir.y == each].mean(axis=0) for each in range(3)]
    assert_close(nir.scores("{use='spectral-angle'}"), -np.arccos(1 - cdist(nir.new, means, "cosine")), 1e-9)


@pytest.mark.parametrize(("votes", "weights"), [("equal", "uniform"), ("distance", lambda distance: distance**-2)])
def test_knn(bands, votes, weights):
    theirs = KNeighborsClassifier(9, weights=weights).fit(bands.x, bands.y).predict_proba(bands.new)
    assert_close(bands.scores(f"{{use='knn', k=9, votes='{votes}'}}"), theirs, 1e-9)


def test_simca(nir):
    theirs = []
    for each in range(3):
        pca = PCA(4, svd_solver="full").fit(nir.x[nir.y == each])
        own, new = np.array(q_and_t2(pca, nir.x[nir.y == each])), np.array(q_and_t2(pca, nir.new))
        freedom = 2 * np.maximum(np.round(own.mean(axis=1) ** 2 / own.var(axis=1)), 1)
        theirs.append(0.5 * stats.chi2.sf(freedom / own.mean(axis=1) @ new, freedom.sum()) / (1 - 0.95))
    assert_close(np.exp(nir.scores("{use='simca', components=4}")), np.transpose(theirs), 1e-6)


def pls_of(case, targets):
    return PLSRegression(8, scale=False, tol=1e-20, max_iter=10_000).fit(case.x, targets)


def test_pls_da(nir):
    assert_close(nir.scores("{use='pls-da', components=8}"), pls_of(nir, np.eye(3)[nir.y]).predict(nir.new), 1e-6)


def test_gaussian_thresholds_lie_where_the_densities_cross(nir):
    pls = pls_of(nir, np.eye(3)[nir.y])
    ours = nir.scores("{use='pls-da', components=8, decide='gaussian'}")
    for each, (old, new) in enumerate(zip(pls.predict(nir.x).T, pls.predict(nir.new).T, strict=True)):
        (threshold,) = np.roots(np.polyfit(new, ours[:, each], 1))
        own, others = (stats.norm(part.mean(), part.std(ddof=1)) for part in (old[nir.y == each], old[nir.y != each]))
        assert others.mean() < threshold < own.mean()
        assert own.pdf(threshold) == pytest.approx(others.pdf(threshold), rel=1e-6)


def test_pls_regression(albedo):
    wheat = Case(albedo, *read_real("wheat"))
    wheat.run("{use='pls', components=8}", target="--value")
    assert_close(numbers("y.csv", lambda name: name == "value")[:, 0], pls_of(wheat, wheat.y).predict(wheat.new), 1e-5)


def test_lda(bands):
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(bands.x, bands.y).decision_function(bands.new)
    unbiased = (len(bands.y) - 5) / len(bands.y)
    assert_same_probabilities(
        bands.scores("{use='lda', shrinkage=1e-10}"), special.softmax(unbiased * theirs, axis=1), 1e-6
    )


class Unbiased:
    def fit(self, x):
        self.covariance_ = np.cov(x.T)
        return self


def test_qda(bands):
    theirs = QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=Unbiased()).fit(bands.x, bands.y)
    assert_same_probabilities(bands.scores("{use='qda', shrinkage=1e-10}"), theirs.predict_proba(bands.new), 1e-6)


def test_kernel_naive_bayes(bands):
    def log_density(values, at):
        width = stats.median_abs_deviation(values, scale="normal") * (4 / (3 * len(values))) ** 0.2
        return stats.gaussian_kde(values, width / values.std(ddof=1)).logpdf(at)

    terms = np.array(
        [list(map(log_density, bands.x[bands.y == each].T, bands.new.T, strict=True)) for each in range(5)]
    )
    theirs = special.softmax(terms.sum(axis=1).T, axis=1)
    ours = special.softmax(bands.scores("{use='naive-bayes'}"), axis=1)
    # Ours has a floor, which matters far from all training rows.
    near = terms.min(axis=1).max(axis=0) > -10
    assert near.mean() > 0.9
    assert_close(ours[near], theirs[near], 0.02)


def worst_margins(svc, x):
    duels = np.full((len(x), len(svc.classes_), len(svc.classes_)), np.inf)
    first, second = np.triu_indices(len(svc.classes_), 1)
    duels[:, first, second] = svc.decision_function(x)
    duels[:, second, first] = -duels[:, first, second]
    return duels.min(axis=2)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "polynomial", "sigmoid"])
def test_svm(bands, kernel):
    old, new = bands.standardised()
    offset = -1 if kernel == "sigmoid" else 1
    svc = SVC(
        C=2, kernel=kernel.removesuffix("nomial"), gamma=0.02, degree=2, coef0=offset, decision_function_shape="ovo"
    )
    ours = bands.scores(
        f"{{use='z-score'}}, {{use='svm', kernel='{kernel}', cost=2, gamma=0.02, degree=2, offset={offset}}}"
    )
    assert_close(ours, worst_margins(svc.fit(old, bands.y), new), 2e-3)


def test_svm_on_too_many_rows_for_a_table_of_the_kernel(albedo):
    x, y = read_real("alfalfa")
    many = Case(albedo, x[::2], y[::2])
    svc = SVC(C=2, gamma=1 / many.x.var(axis=0).sum(), decision_function_shape="ovo").fit(many.x, many.y)
    assert_close(many.scores("{use='svm', cost=2}"), worst_margins(svc, many.new), 2e-3)


@pytest.mark.parametrize(("step", "alpha"), [("use='logistic'", 0), ("use='elastic-net', alpha=0.6", 0.6)])
def test_logistic_regression(bands, step, alpha):
    old, new = bands.standardised()
    theirs = LogisticRegression(C=1 / (0.003 * len(old)), l1_ratio=alpha, solver="saga", tol=1e-7, max_iter=20_000)
    assert_same_probabilities(
        bands.scores(f"{{{step}, penalty=0.003}}"), theirs.fit(old, bands.y).predict_proba(new), 5e-3
    )


@pytest.mark.parametrize("booster", ["tree", "linear"])
def test_xgboost(bands, booster):
    old, new = bands.standardised()
    own = {"tree_method": "exact", "max_depth": 3} if booster == "tree" else {"updater": "coord_descent"}
    settings = {"booster": f"gb{booster}", "objective": "multi:softprob", "num_class": 5, "eta": 0.3, "base_score": 0.5}
    theirs = xgboost.train(settings | own | {"nthread": 1}, xgboost.DMatrix(old, bands.y), 10).predict(
        xgboost.DMatrix(new)
    )
    ours = bands.scores(f"{{use='z-score'}}, {{use='xgboost', booster='{booster}', rounds=10, depth=3}}")
    assert_same_probabilities(ours, theirs, 1e-4)


def test_a_stack_hands_on_its_members_outputs(bands):
    ours = bands.preprocessed("{use='stack', members=[{use='pca', components=2}, {use='lda', shrinkage=1e-10}]}")
    assert_close(ours[:, :2], PCA(2).fit(bands.x).transform(bands.new), 1e-6)
    theirs = LinearDiscriminantAnalysis().fit(bands.x, bands.y).decision_function(bands.new)
    odds, expected = (each - each[:, :1] for each in (np.log(ours[:, 2:]), theirs))
    assert_close(odds / odds.std(), expected / expected.std(), 1e-5)


def test_the_metrics(bands):
    bands.run("{use='lda'}")
    write_spectra("new.csv", bands.new[35:], truth := bands.truth[35:])
    probabilities = numbers("y.csv", lambda name: name.startswith("probability_of_"))[35:]
    best = probabilities.argmax(axis=1)
    ours = bands.albedo("evaluate", "m", "new.csv", "--label", "label")
    assert ours["confusion"] == metrics.confusion_matrix(truth, best).tolist()
    assert ours["kappa"] == pytest.approx(metrics.cohen_kappa_score(truth, best))
    interval = stats.binomtest(int((best == truth).sum()), len(truth)).proportion_ci(method="wilson")
    assert ours["accuracy_interval"] == pytest.approx(list(interval))
    for average in (None, "weighted"):
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(truth, best, average=average)
        auc = metrics.roc_auc_score(truth, probabilities, multi_class="ovr", average=average)
        for name, theirs in {"precision": precision, "sensitivity": recall, "f1": f1, "auc": auc}.items():
            assert (ours[name] if average else [each[name] for each in ours["classes"]]) == pytest.approx(theirs)
    specificity = [metrics.recall_score(truth != each, best != each) for each in range(5)]
    assert [each["specificity"] for each in ours["classes"]] == pytest.approx(specificity)
