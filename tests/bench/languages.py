"""The same calls in C++ and through each binding."""

import statistics
import sys
from pathlib import Path

import numpy as np
from models import write_spectra
from timing import BUILD, ROOT, Row, albedo, run

SOURCES = ROOT / "tests/bench/languages"
JOBS = ["cube", "seed_table", "predict_one", "predict_all", "read_table", "train", "fresh_cube"]


def rows():
    spectra = np.random.default_rng(0).normal(0.5, 0.01, (200, 1557)).cumsum(axis=1)
    spectra[1::2, 700:800] += 1
    write_spectra("spectra.csv", spectra, np.arange(200) % 2)
    albedo("train", "spectra.csv", "--recipe", "pls-da", "--out", "model")
    albedo("calibrate", "virtual:head")
    albedo("measure", "virtual:head", "--out", "run")
    dotnet, java = ROOT / "build/dotnet/lib/dotnet/dotnet", BUILD / "bindings/java"
    run(ROOT / "tests/bindings/csharp/build", BUILD, SOURCES / "Calls.csproj", Path.cwd(), DOTNET=str(dotnet))
    access = ["--enable-native-access=ALL-UNNAMED", f"-Djava.library.path={java}"]
    commands = {
        "cpp": [BUILD / "bin/calls"],
        "python": [sys.executable, "-B", SOURCES / "calls.py"],
        "java": ["java", *access, "-cp", java / "albedo.jar", SOURCES / "Calls.java"],
        "csharp": [dotnet, "Calls.dll"],
    }
    times = {}
    # The languages take turns, so that a busy moment does not count against one.
    for language, command in [*commands.items()] * 5:
        figures = run(*command, "run", "model", "spectra.csv", PYTHONPATH=str(BUILD / "bindings/python")).split()
        for job, seconds in zip(JOBS, figures, strict=False):
            times.setdefault(f"{language}_{job}", []).append(float(seconds))
    return [Row(key, statistics.median(each)) for key, each in times.items()]
