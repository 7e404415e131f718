import shutil
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from outside import EXAMPLES, SOURCE, VERSION, FreshRoot, assert_main_job, assert_stands_alone, hidden, package, run

# Each neighbour works before and after Albedo has used its own copy of the same library.
NEIGHBOURS = """
import os, sys
sys.setdlopenflags(os.RTLD_NOW | getattr(os, sys.argv[1]))
import h5py, numpy as np, xgboost

def use_neighbours():
    x = np.random.default_rng(0).random((300, 300))
    with h5py.File("theirs.h5", "w") as file:
        file["x"] = x
    return float((x @ x).sum()), xgboost.train({}, xgboost.DMatrix(x[:, :5], x[:, 0]), 3).get_dump()

before = use_neighbours()
import albedo
with albedo.Head.open("virtual:head?size=512") as head:
    head.calibrate(lambda prompt: None)
    list(head.stream(count=4, run="run"))
model = albedo.Model.train(albedo.Run.open("run").table(), label="label", recipe="boost.toml")
print(len(model.info().classes))
assert use_neighbours() == before
"""


@pytest.fixture(scope="module")
def wheel():
    return package(f"albedo_sdk-{VERSION}-cp3*-manylinux_*.whl")


def test_it_stands_alone(wheel):
    zipfile.ZipFile(wheel).extractall("unpacked")
    assert_stands_alone(Path("unpacked"))
    assert Path("unpacked/albedo/py.typed").exists()


def test_it_installs_and_does_the_main_job_in_a_fresh_root_on_the_latest_python(wheel, tmp_path):
    root = FreshRoot(tmp_path / "root", with_compilers=True)
    shutil.copy(wheel, root.home)
    shutil.copy(EXAMPLES / "classify_trays.py", root.home)
    root("python3.15 -m venv venv && venv/bin/pip install *.whl")
    assert_main_job(root("venv/bin/python classify_trays.py"))


@pytest.mark.parametrize("scope", ["RTLD_LOCAL", "RTLD_GLOBAL"])
def test_it_shares_a_process_with_other_copies_of_its_libraries(wheel, scope):
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", wheel)
    Path("boost.toml").write_text("step = [{use='xgboost', rounds=5}]")
    assert run(sys.executable, "-c", NEIGHBOURS, scope, env={"PYTHONPATH": "site", "ALBEDO_HOME": "home"}) == "3\n"


def test_the_extra_brings_the_same_onnx_runtime_as_dev(wheel):
    extras = tomllib.loads((SOURCE / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert extras["onnx"] == (SOURCE / "sdk/backbones/runtime-requirements.txt").read_text().split()

    run(Path(sys.executable).resolve(), "-m", "venv", "venv")
    run("venv/bin/pip", "install", f"{wheel}[onnx]")
    Path("broken.onnx").write_text("no network")
    program = "import albedo; albedo.install_backbone('broken.onnx')"
    assert "ONNX Runtime refused the network" in hidden("venv/bin/python", "-c", program, status=1)
