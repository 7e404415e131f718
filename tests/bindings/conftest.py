import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALBEDO_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["ALBEDO_BUILD"])


@pytest.fixture(scope="session")
def python():
    return [sys.executable, "-B", "-X", "dev", "-W", "error", HERE / "cases.py"]


@pytest.fixture(scope="session")
def java(build, tmp_path_factory):
    """The command that runs a case. The example is compiled too."""
    binding, classes = build / "bindings/java", tmp_path_factory.mktemp("java")
    sources = [*HERE.glob("java/*.java"), *HERE.glob("../../examples/java/*.java")]
    options = ["-encoding", "UTF-8", "-Xlint:all,-try", "-Werror", "-cp", binding / "albedo.jar", "-d", classes]
    subprocess.run(["javac", *options, *sources], check=True)
    options = ["-Xcheck:jni", "-Xmx256m", "--enable-native-access=ALL-UNNAMED", f"-Djava.library.path={binding}"]
    return ["java", *options, "-cp", f"{binding / 'albedo.jar'}:{classes}", "Cases"]


@pytest.fixture(scope="session")
def csharp(build, tmp_path_factory):
    out = tmp_path_factory.mktemp("csharp")
    subprocess.run([HERE / "csharp/build", build, HERE / "csharp/Cases.csproj", out], check=True)
    return [os.environ["DOTNET"], out / "Cases.dll"]
