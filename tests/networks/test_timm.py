"""The published networks on real photos, against timm and scikit-learn. It downloads their weights."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import peer
import pytest

ROOT = Path(__file__).parents[2]
WHEAT = ROOT.parent / "shared/data/images/rgb/wheat-4"


@pytest.fixture(scope="module")
def albedo(tmp_path_factory):
    if not WHEAT.exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"the real photos are missing: {WHEAT}")
    home = tmp_path_factory.mktemp("home")

    def run(*words):
        command = [os.environ["ALBEDO"], *map(str, words), "--json"]
        return json.loads(subprocess.check_output(command, env={**os.environ, "ALBEDO_HOME": str(home)}))

    subprocess.run([sys.executable, ROOT / "sdk/backbones/export.py", home / "exported"], check=True)
    run("backbones", *(home / "exported").glob("*.onnx"))
    return run


@pytest.mark.parametrize("name", peer.NETWORKS)
def test_features_match_timm(albedo, tmp_path, name):
    photos = sorted(WHEAT.glob("*/*.jpg"))[::100]
    table, portraits = tmp_path / "features.csv", tmp_path / "portraits"
    albedo("features", *photos, "--backbone", name.split(".")[0], "--out", table, "--portraits", portraits)
    with table.open(encoding="utf-8-sig") as file:
        ours = np.array([[float(row[key]) for key in row if key.startswith("cnn_")] for row in csv.DictReader(file)])
    theirs = peer.features([cv2.imread(str(path))[..., ::-1] for path in sorted(portraits.iterdir())], name)
    print(f"{name}: {abs(ours - theirs).max():.2g}")
    assert ours.shape == (20, 1000)
    assert abs(ours - theirs).max() < 1e-3


def test_wheat_is_classified_as_well_as_in_python(albedo, tmp_path):
    model = albedo("train", WHEAT, "--recipe", "chickpea", "--window", 320, "--out", tmp_path / "model")
    ours = {each["name"]: each["cv"]["accuracy"] for each in model["compared"]}
    pictures = [peer.portrait(path, 320) for path in sorted(WHEAT.glob("*/*.jpg"))]
    number = np.arange(len(pictures))
    features = np.hstack([peer.features(pictures, name) for name in peer.NETWORKS])
    theirs = peer.accuracies(features, number // 500, number % 500 // 100)
    print(ours, theirs)
    assert model["cv_accuracy"] == pytest.approx(max(theirs.values()), abs=0.01)
