"""Times the same two calls in C++ and through each binding."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent


def write_spectra(path):
    spectra = np.random.default_rng(0).normal(0.5, 0.01, (200, 1557)).cumsum(axis=1)
    labels = np.arange(200) % 2
    spectra[labels == 1, 700:800] += 1
    lines = [",".join(["label", *map(str, range(4000, 4000 + 4 * 1557, 4))])]
    lines += [",".join([f"class {label}", *map(str, row)]) for label, row in zip(labels, spectra, strict=True)]
    path.write_text("\n".join(lines))


def time_languages(build, rounds=5):
    """Seconds by job. The languages take turns, so that a busy moment does not count against one."""
    dotnet = HERE.parents[1] / "build/dotnet/lib/dotnet/dotnet"
    with tempfile.TemporaryDirectory() as name:
        folder, java = Path(name), build / "bindings/java"
        settings = {"ALBEDO_HOME": name, "PYTHONPATH": str(build / "bindings/python"), "DOTNET": str(dotnet)}

        def run(*words):
            done = subprocess.run(words, check=True, stdout=subprocess.PIPE, cwd=name, env=os.environ | settings)
            return done.stdout

        write_spectra(folder / "spectra.csv")
        run(build / "bin/albedo", "train", "spectra.csv", "--label", "label", "--recipe", "pls-da", "--out", "model")
        run(build / "bin/albedo", "calibrate", "virtual:head")
        run(build / "bin/albedo", "measure", "virtual:head", "--out", "run")
        run(HERE.parent / "bindings/csharp/build", build, HERE / "languages/Calls.csproj", name)
        native = ["--enable-native-access=ALL-UNNAMED", f"-Djava.library.path={java}"]
        commands = {
            "cpp": [build / "bin/calls"],
            "python": [sys.executable, "-B", HERE / "languages/calls.py"],
            "java": ["java", *native, "-cp", java / "albedo.jar", HERE / "languages/Calls.java"],
            "csharp": [dotnet, "Calls.dll"],
        }
        times = {}
        for language, command in [*commands.items()] * rounds:
            figures = run(*command, "run", "model", "spectra.csv").split()
            for job, seconds in zip(["cube", "predict_one", "fresh_cube"], figures, strict=False):
                times.setdefault(f"{language}_{job}", []).append(float(seconds))
    return {job: statistics.median(each) for job, each in times.items()}


if __name__ == "__main__":
    print(json.dumps(time_languages(Path(sys.argv[1]).resolve()), indent=1))
