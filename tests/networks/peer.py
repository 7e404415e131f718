"""The chickpea paper's method with OpenCV, timm and scikit-learn. It shares no code with Albedo."""

import cv2
import numpy as np
import timm
import torch
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

NETWORKS = ["resnet50.a1_in1k", "efficientnet_b0.ra_in1k", "densenet201.tv_in1k"]


def filled(contours, shape):
    return cv2.drawContours(np.zeros(shape, np.uint8), contours, -1, 1, cv2.FILLED)


def outer_contours(mask):
    return cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]


def portrait(path, window):
    """One kernel on a grey background, which colour tells it from."""
    photo = cv2.imread(str(path))[..., ::-1]
    colour = np.linalg.norm(photo - photo.mean(axis=2, keepdims=True), axis=2)
    half = np.median(colour[colour > np.quantile(colour, 0.9) / 2]) / 2
    mask = filled([max(outer_contours(colour > half), key=cv2.contourArea)], colour.shape)
    top, left = np.round(np.argwhere(mask).mean(axis=0) - (window - 1) / 2).astype(int) + window
    padded = np.pad(photo * mask[..., None], [(window, window), (window, window), (0, 0)])
    crop = cv2.resize(padded[top : top + window, left : left + window], (224, 224), interpolation=cv2.INTER_AREA)
    smooth = cv2.GaussianBlur(crop, (3, 3), 0)
    bright = cv2.threshold(cv2.cvtColor(smooth, cv2.COLOR_RGB2GRAY), 0, 1, cv2.THRESH_OTSU)[1]
    return smooth * filled(outer_contours(bright), bright.shape)[..., None]


@torch.inference_mode()
def features(pictures, name, layout=torch.channels_last):
    network = timm.create_model(name, pretrained=True).eval().to(memory_format=layout)
    mean, deviation = (torch.tensor(network.pretrained_cfg[key]) for key in ("mean", "std"))
    batches = torch.from_numpy(np.array(pictures)).split(4)
    inputs = (((batch / 255 - mean) / deviation).permute(0, 3, 1, 2) for batch in batches)
    return torch.cat([network(each.contiguous(memory_format=layout)) for each in inputs]).numpy()


def relieff(x, y, neighbours=10):
    x = (x - x.min(axis=0)) / np.ptp(x, axis=0)
    distances = torch.cdist(torch.from_numpy(x), torch.from_numpy(x), p=1).numpy()
    np.fill_diagonal(distances, np.inf)
    priors = np.bincount(y) / len(y)
    weights = np.zeros(x.shape[1])
    for kind, prior in enumerate(priors):
        members = np.flatnonzero(y == kind)
        factors = np.where(y == kind, -1, prior / (1 - priors[y]))
        for nearest in members[np.argsort(distances[:, members], axis=1)[:, :neighbours]].T:
            weights += factors @ abs(x - x[nearest])
    return weights


def accuracies(x, y, folds):
    models = {
        "SVM": SVC(kernel="poly", degree=2, coef0=1),
        "LDA": LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"),
        "Naive Bayes": GaussianNB(),
        "KNN": KNeighborsClassifier(10, weights="distance"),
    }
    right = dict.fromkeys(models, 0)
    for fold in np.unique(folds):
        known, held = folds != fold, folds == fold
        kept = np.argsort(-relieff(x[known], y[known]))[:1000]
        z = StandardScaler().fit(x[known][:, kept]).transform(x[:, kept].astype(float))
        for name, model in models.items():
            right[name] += (model.fit(z[known], y[known]).predict(z[held]) == y[held]).sum()
    return {name: float(count / len(y)) for name, count in right.items()}
