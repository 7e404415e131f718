import os
from pathlib import Path

import numpy as np
import pytest

MODELS = {
    "auto": [],
    "sweet-corn": ["KNN", "SIMCA", "PLS-DA", "SVM"] * 5,
    "medicago": ["Stack", "SVM", "Logistic", "Elastic net", "XGBoost"] * 4,
    "chickpea": ["SVM", "LDA", "Naive Bayes", "KNN"],
}


def write_seeds(points):
    """Two classes, with awkward names, that differ in the middle of the spectrum."""
    random = np.random.default_rng(1)
    lines = [",".join(["id", "label", "area", *(str(400 + 10 * point) for point in range(points))])]
    for row in range(36):
        spectrum = np.linspace(0.3, 0.6, points) + random.normal(0, 0.005, points)
        spectrum[points // 2 :][:4] += 0.05 * (row % 2)
        lines.append(",".join([f"s{row}", ["<b>", "a&b"][row % 2], *map(str, [random.normal(5), *spectrum])]))
    Path("seeds.csv").write_text("\n".join(lines))


@pytest.mark.parametrize("recipe", MODELS)
def test_a_recipe_prints_its_table_and_gives_one_model_on_any_number_of_threads(albedo, recipe):
    write_seeds(8 if recipe == "medicago" else 40)
    words = ["train", "seeds.csv", "--label", "label", "--recipe", recipe, "--test", "every:3"]
    trained = albedo(*words, "--out", "three", "--report", "r.html", env=os.environ | {"ALBEDO_THREADS": "3"})
    compared = trained.get("compared", [])
    assert [row["name"].split(", ")[-1] for row in compared] == MODELS[recipe]
    assert [row["test"]["accuracy"] for row in compared if row["saved"]] == [trained["test_accuracy"]][: len(compared)]
    assert trained["test_accuracy"] > 0.9
    if recipe == "sweet-corn":
        assert trained["permutation"] == {
            "rounds": 100,
            "accuracy": pytest.approx(0.5, abs=0.12),
            "p_value": pytest.approx(0.01, abs=0.02),
        }
    if recipe == "medicago":
        assert len(trained["axis"] + trained["features"]) == 5

    page = Path("r.html").read_text()
    for part in ("mean spectrum", "component scores", "confusion matrix", "Importance along", "Outliers", "Everything"):
        assert part in page
    assert "<b>" not in page
    assert "nan" not in page

    albedo(*words, "--out", "one", env=os.environ | {"ALBEDO_THREADS": "1"})
    assert Path("one").read_bytes() == Path("three").read_bytes()

    Path("again.toml").write_text(
        "folds = 2\n" + f"features = '{'all' if recipe == 'medicago' else 'spectral'}'\n" + trained["recipe"]
    )
    assert albedo(*words[:4], "--recipe", "again.toml", "--out", "again")["recipe"] == trained["recipe"]


def test_keep_saves_another_row_of_the_table(albedo):
    write_seeds(8)
    words = ["train", "seeds.csv", "--label", "label", "--recipe", "chickpea", "--out", "m"]
    assert "Naive Bayes; KNN" in albedo.error(*words, "--keep", "forest", status=2)
    assert 'use = "knn"' in albedo(*words, "--keep", "knn")["recipe"]


def test_a_regression_takes_its_values_from_a_second_file(albedo):
    write_seeds(8)
    Path("lab.csv").write_text("seed_id,oil\n" + "".join(f"s{row},{3 + row % 2}\n" for row in range(35, 1, -1)))
    words = ["seeds.csv", "--value", "oil", "--references", "lab.csv"]
    trained = albedo("train", *words, "--out", "m", "--report", "r.html")
    assert trained["training_rows"] == 34
    assert albedo("evaluate", "m", *words)["rmsep"] < 0.1
    assert "Known oil" in Path("r.html").read_text()
