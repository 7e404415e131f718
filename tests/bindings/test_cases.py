"""The same cases in each language. Each has a process of its own, so that a crash fails only one."""

import os
import re
import subprocess
import sys
from pathlib import Path

import albedo
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
LANGUAGES = ["python", "java", "csharp"]


def output(*command, status=0):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    assert "WARNING" not in done.stdout
    return done.stdout


@pytest.fixture(params=LANGUAGES)
def case(request):
    command = request.getfixturevalue(request.param)
    return lambda name, **options: output(*command, name, **options)


@pytest.mark.parametrize(
    "name",
    [
        "errors_are_typed",
        "values_are_checked",
        "exceptions_from_callbacks_come_back",
        "waits_can_be_cancelled",
        "use_after_close_is_refused",
        "closing_while_others_work_is_safe",
        "children_outlive_collected_parents",
        "held_cubes_do_not_starve_acquisition",
        "dropped_cubes_are_collected",
        "memory_stays_flat",
    ],
)
def test_case_passes(case, name):
    print(case(name))


def test_an_exit_ends_the_run_of_an_open_device_in_order(case):
    case("exit_with_a_device_open", status=3)
    run = albedo.Run.open("run").info()
    assert run.captures >= 1
    assert run.state == "complete"


def test_seed_tables_are_those_of_cpp_to_the_bit(case, build, monkeypatch):
    """But for the time, and the ids of the calibration and the tray, which are new each time."""
    ours = case("seed_bits")
    monkeypatch.setenv("ALBEDO_HOME", "other")
    assert ours == output(build / "bin/seed_bits")
    assert len(ours.splitlines()) > 20
    assert "lot=Grün 🌱" in ours


def test_the_example_prints_the_same_in_four_languages(build, java, tmp_path):
    here = Path(__file__).parent
    subprocess.run([here / "csharp/build", build, here / "csharp/Example.csproj", tmp_path], check=True)
    expected = output(build / "bin/classify_trays")
    assert len(re.findall(r" mm (amber|olive|russet) (1.00|0.9)", expected)) > 20
    assert output(sys.executable, EXAMPLES / "classify_trays.py") == expected
    assert output(*java[:-1], "ClassifyTrays") == expected
    assert output(os.environ["DOTNET"], tmp_path / "Example.dll") == expected


def test_no_signature_shows_a_type_that_swig_could_not_wrap(build):
    generated = [*build.glob("bindings/*/wrapped/*.cs"), *build.glob("bindings/*/wrapped/*.java")]
    assert len(generated) > 100
    assert [path.name for path in generated if "SWIGTYPE_" in path.read_text()] == []
