"""What only the Python binding has."""

import copy
import csv
import locale
import pickle
import subprocess
import sys
from pathlib import Path

import albedo
import numpy as np
import pytest
from albedo.sklearn import Classifier, Regressor
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def head():
    with albedo.Head.open("virtual:head?size=300&bands=4") as opened:
        opened.calibrate(print)
        yield opened


@pytest.fixture
def known(head):
    return albedo.Table.joined(tray.table() for tray in head.stream(count=8))


def run(*command):
    return subprocess.run([sys.executable, *command], check=True, stdout=subprocess.PIPE, text=True).stdout


def test_a_cube_is_a_read_only_array_on_its_own_memory(head):
    cube = next(head.stream()).cube()
    assert np.shares_memory(cube.values, np.asarray(cube))
    assert cube.values.shape == (4, 300, 300)
    np.testing.assert_array_equal(cube.values[:, 20, 130], cube.spectrum(x=130, y=20))
    with pytest.raises(ValueError, match="read-only"):
        cube.values[0] = 0


@pytest.mark.parametrize(
    "given",
    [
        np.arange(6.0).reshape(2, 3),
        np.asfortranarray(np.arange(6.0).reshape(2, 3)),
        np.arange(6, dtype=">f4").reshape(2, 3),
        [[0, 1, 2], [3, 4, 5]],
    ],
)
def test_spectra_are_taken_in_any_layout(given):
    table = albedo.Table(axis=albedo.Axis(values=np.arange(6.0)[::2]), spectra=given)
    assert table.spectrum(1).tolist() == [3, 4, 5]
    assert table.axis.values.tolist() == [0, 2, 4]


def test_a_masked_value_is_invalid():
    masked = np.ma.masked_equal([1.0, 2.0], 2)
    np.testing.assert_array_equal(albedo.convert_values(masked, "reflectance", "percent"), [100, np.nan])


def test_values_survive_pickling(head, known):
    model, tray = albedo.Model.train(known, recipe="lda"), next(head.stream())
    for value in (known, tray.seeds()[0], model.info(), model.predict(known), albedo.CalibrationOptions(frames=3)):
        assert pickle.loads(pickle.dumps(value)) == value == copy.deepcopy(value)
    assert pickle.loads(pickle.dumps(model)).predict(known) == model.predict(known)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(tray.cube())), tray.cube())
    error = pickle.loads(pickle.dumps(albedo.FileError("gone")))
    assert (error.code, str(error)) == (2, "gone")


def test_ids_and_the_users_fields_reach_every_result(head, known):
    model = albedo.Model.train(known, recipe="lda")
    (tray,) = head.stream(model=model, run=Path("run"), fields={"sample": "007"})
    stored = albedo.Run.open("run")
    albedo.write_table(stored.table(), "seeds.csv")
    lot = albedo.Lot(model=model)
    lot.add_file("run")
    for table in (tray.table(), stored.capture(1).classified(model).table(), albedo.read_table("seeds.csv")):
        assert table.column("id").cells == tuple(seed.id for seed in tray.seeds()) == model.predict(table).ids
        assert set(table.column("sample").cells) == {"007"} == set(table.to_pandas()["sample"])
        assert set(table.column("run").cells) == {stored.info().id}
    assert lot.summary().facts.items() >= {"sample": "007", "run": stored.info().id}.items()


def test_the_classifier_works_in_scikit_learn(known):
    codes = np.array([{"amber": 10, "olive": 9, "russet": -1}[label] for label in known.column("label").cells])
    classifier = Classifier("lda", known.axis, known.quantity)
    assert cross_val_score(make_pipeline(StandardScaler(), clone(classifier)), known.spectra, codes).min() > 0.9
    classifier.fit(known.spectra, codes, groups=known.column("tray").cells)
    likeliest = classifier.classes_[classifier.predict_proba(known.spectra).argmax(axis=1)]
    assert (likeliest == pickle.loads(pickle.dumps(classifier)).predict(known.spectra)).all()
    assert (likeliest == codes).mean() > 0.95
    assert classifier.is_unknown(known.spectra[:1] * [9, -3, 1, 0]).all()


def test_the_regressor_works_in_scikit_learn():
    spectra = np.random.default_rng(0).normal(size=(80, 6))
    assert cross_val_score(Regressor("pls"), spectra, spectra @ np.arange(6)).min() > 0.99


def test_the_stubs_catch_a_wrong_call(build, monkeypatch):
    monkeypatch.setenv("MYPYPATH", str(build / "bindings/python"))
    Path("wrong.py").write_text("import albedo\nalbedo.Head.open('').stream(count='3').next().seeds()[0].lable\n")
    with pytest.raises(subprocess.CalledProcessError) as raised:
        run("-m", "mypy", "--follow-imports=silent", "wrong.py")
    assert '"count"' in raised.value.output
    assert '"Seed" has no attribute "lable"' in raised.value.output


def test_the_notebook_draws_its_plots():
    assert float(run(EXAMPLES / "explore_tray.py").split()[-2].rstrip("%")) > 95
    assert Path("tray.png").stat().st_size > 50_000


def test_an_archive_is_reprocessed_on_a_cluster(head, known):
    model = albedo.Model.train(known, recipe="lda")
    model.save("new.model")
    Path("archive").mkdir()
    live = [
        (lot, seed.id, seed.label)
        for lot in "ab"
        for tray in head.stream(count=2, run=f"archive/{lot}", fields={"lot": lot})
        for seed in tray.classified(model).seeds()
    ]
    assert "4 captures of 2 runs" in run(EXAMPLES / "reprocess_archive.py", "archive", "new.model", "all.csv")
    with open("all.csv", encoding="utf-8-sig") as file:
        assert [(row["lot"], row["id"], row["predicted"]) for row in csv.DictReader(file)] == live


def test_files_are_the_same_when_the_host_program_has_a_german_locale(tmp_path, monkeypatch):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    Path("in.csv").write_text("id;1000,5;1001,5;1002,5\na;0,25;1234,5;1e-3\n")
    locale.setlocale(locale.LC_NUMERIC, "de_DE.UTF-8")
    try:
        assert locale.localeconv()["decimal_point"] == ","
        albedo.write_table(albedo.read_table("in.csv"), "out.jdx")
        albedo.write_table(albedo.read_table("out.jdx"), "out.csv")
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")
    assert Path("out.csv").read_text() == "id,1000.5,1001.5,1002.5\na,0.25,1234.5,0.001\n"
