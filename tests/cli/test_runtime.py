"""The prediction runtime alone gives what the command gives, here and on 64-bit ARM."""

import csv
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import Albedo

SOURCE = Path(__file__).resolve().parents[2]
RECIPES = {
    "filter": "{use='savitzky-golay', window=5}, {use='msc'}, {use='pls-da'}",
    "rbf": "{use='resample', from=500, to=720, points=20}, {use='whiten'}, {use='svm', cost=1}",
    "polynomial": "{use='snv'}, {use='svm', kernel='polynomial', cost=1}",
    "sigmoid": "{use='z-score'}, {use='svm', kernel='sigmoid', cost=1}",
    "stack": "{use='stack', members=[{use='pca', components=2}, {use='lda'}]}, {use='xgboost', rounds=5}",
    **{
        name: f"{{use='{name}'}}"
        for name in ("qda", "knn", "simca", "naive-bayes", "spectral-angle", "logistic", "pls")
    },
}


def run(*words):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def write_table(path, seed):
    random = np.random.default_rng(seed)
    classes = np.arange(45) % 3
    spectra = 0.4 + 0.1 * np.sin(np.outer(1 + 0.03 * classes, np.arange(23) / 3)) + random.normal(0, 0.01, (45, 23))
    spectra[0, 5] += seed
    header = ",".join(["label", *map(str, range(500, 730, 10))])
    np.savetxt(path, np.column_stack([classes, spectra]), "%.6g", ",", header=header, comments="")
    return np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:]


@pytest.fixture(scope="module")
def models_and_cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runtime")
    albedo = Albedo()
    write_table(folder / "old.csv", 0)
    inputs = write_table(folder / "new.csv", 1)
    paths = []
    for name, steps in RECIPES.items():
        recipe, model, answers, cases = (folder / f"{name}.{end}" for end in ("toml", "model", "csv", "txt"))
        recipe.write_text(f"folds = 3\nstep = [{steps}]")
        target = "--value" if name == "pls" else "--label"
        albedo("train", folder / "old.csv", target, "label", "--recipe", recipe, "--out", model)
        albedo("predict", model, folder / "new.csv", "--scores", "--out", answers)
        rows = list(csv.DictReader(answers.read_text(encoding="utf-8-sig").splitlines()))
        verdicts = [1 if row["label"] == "unknown" else 2 for row in rows]
        assert set(verdicts) == {1, 2}
        outputs = [[float(row[key]) for key in row if key == "value" or key.startswith("probability")] for row in rows]
        np.savetxt(cases, np.column_stack([inputs, verdicts, outputs]))
        paths += [model, cases]
    return paths


def test_the_c_api_runs_every_model_from_many_threads_without_allocating(models_and_cases):
    program = Path(os.environ["ALBEDO"]).with_name("runtime_test")
    assert run(program, *models_and_cases) == f"{len(RECIPES)} models checked\n"


def test_it_builds_alone_for_arm_and_gives_the_same_there(models_and_cases, tmp_path):
    compiler = "aarch64-linux-gnu-g++"
    runtime = SOURCE / "classification/predict"
    options = ["SYSTEM_NAME=Linux", "SYSTEM_PROCESSOR=aarch64", f"CXX_COMPILER={compiler}", "BUILD_TYPE=Release"]
    run("cmake", "-G", "Ninja", "-S", runtime, "-B", tmp_path, *(f"-DCMAKE_{option}" for option in options))
    run("cmake", "--build", tmp_path, "--parallel", 1)
    library, program = tmp_path / "libalbedo-predict.so", tmp_path / "runtime_test"
    source = SOURCE / "tests/runtime/runtime_test.cpp"
    run(compiler, "-std=c++20", f"-I{runtime}/include", source, library, f"-Wl,-rpath,{tmp_path}", "-o", program)
    output = run("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program, *models_and_cases)
    assert output == f"{len(RECIPES)} models checked\n"


def test_the_runtime_is_small_and_needs_little(tmp_path):
    library = Path(os.environ["ALBEDO"]).parents[1] / "classification/predict/libalbedo-predict.so"
    run("strip", library, "-o", tmp_path / "stripped")
    assert (tmp_path / "stripped").stat().st_size < 1_000_000
    needed = {line.split()[1].split(".")[0] for line in run("objdump", "-p", library).splitlines() if "NEEDED" in line}
    assert needed <= {"libhwy", "libstdc++", "libm", "libgcc_s", "libc"}
    symbols = run("nm", "-D", library)
    assert "pthread_create" not in symbols
    assert "_M_start_thread" not in symbols


def test_the_sorter_decides_in_order_and_rejects_the_late_and_the_unknown(albedo):
    def decisions(*words):
        lines = run(Path(os.environ["ALBEDO"]).with_name("sorter"), *words).splitlines()
        assert [line.split()[0] for line in lines[:30]] == [str(number) for number in range(1, 31)]
        return [line.split(" ", 1)[1] for line in lines[:30]], lines[30:]

    albedo("calibrate", "virtual:ftnir")
    albedo("measure", "virtual:ftnir", "--count", 30, "--scans", 1, "--out", "run")
    albedo("seeds", "run", "--out", "truth.csv")
    truth = [row["label"] for row in csv.DictReader(Path("truth.csv").read_text(encoding="utf-8-sig").splitlines())]
    assert decisions(60_000)[0] == [f"{'accept' if label == 'amber' else 'reject'} {label}" for label in truth]
    assert decisions(60_000, "virtual:ftnir?class=stone") == (["reject unknown"] * 30, ["unknown: 30"])
    assert decisions(0) == (["reject late"] * 30, ["late: 30"])
