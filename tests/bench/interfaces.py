"""Times one job in C++, through each binding, and as a command."""

import os
import shutil
import sys
from functools import cache
from pathlib import Path

from limits import limit
from timing import BUILD, ROOT, Row, albedo, median_seconds, run

BENCH = ROOT / "tests/bench"
LONGEST_REPEATED = 120  # Seconds. A longer job is timed in C++ alone.

# The command that does what a job of calls.cpp does. The words of the job go in at the braces.
COMMANDS = {
    "calibrate": "calibrate {}",
    "qualify": "qualify {}",
    "light_setup": "light-setup {} --name bench --force",
    "check_driver": "check-driver {}",
    "history": "history --report out/history.html --force",
    "measure": "measure {} --count {} --out out/run --force",
    "report": "report --model {} {} --out out/lot.html --force",
    "read_table": "info {}",
    "read_cube": "info {}",
    "convert": "convert {} {} --force",
    "spectrum": "spectrum {} --out out/table.csv --force",
    "reflectance": "reflectance {} --white {} --dark {} --references line --out out/cube.hdr --force",
    "geometry": "geometry {}",
    "seeds": "seeds {} --out out/table.csv --force",
    "picture": "picture {} --out out/picture.png --force",
    "pixels": "pixels {} --mask {} --out out/table.csv --force",
    "map": "map {} {} --out out/map.png --force",
    "features": "features {} --window {} --backbone {} --backbone {} --backbone {} --out out/table.csv --force",
    "train": "train {} --recipe {} --out out/model --force",
    "predict": "predict {} {} --out out/table.csv --force",
    "evaluate": "evaluate {} {}",
    "transfer": "transfer {} --from {} --to {} --method pds --out out/model --force",
}


@cache
def programs():
    dotnet, java = ROOT / "build/dotnet/lib/dotnet/dotnet", BUILD / "bindings/java"
    run(ROOT / "tests/bindings/csharp/build", BUILD, BENCH / "calls/Calls.csproj", Path.cwd(), DOTNET=str(dotnet))
    run("javac", "-cp", java / "albedo.jar", "-d", ".", BENCH / "calls/Calls.java")
    access = ["--enable-native-access=ALL-UNNAMED", f"-Djava.library.path={java}"]
    return {
        "cpp": [BUILD / "bin/calls"],
        "python": [sys.executable, "-B", BENCH / "calls/calls.py"],
        "java": ["java", *access, "-cp", f"{java}/albedo.jar:.", "Calls"],
        "csharp": [dotnet, "Calls.dll"],
    }


def call_seconds(language, *words):
    return float(run(*programs()[language], *words, PYTHONPATH=f"{BUILD}/bindings/python:{BENCH}"))


def bytes_of(path):
    """Of a file, a folder or an ENVI pair, or 0."""
    files = [path, *path.rglob("*"), *([path.with_suffix(".img")] if path.suffix == ".hdr" else [])]
    return sum(file.stat().st_size for file in files if file.is_file())


def everywhere(key, job, *words, peer=None, note="", **work):
    """`peer` is a function, or its seconds. The limit is that of `work`, or else of the files named and written."""
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()
    read = sum(bytes_of(Path(str(word))) for word in words)
    languages = programs()
    os.sync()  # Or the first to be timed would wait for what others wrote.
    times = {"cpp": call_seconds("cpp", job, *words)}
    bearable = times["cpp"] < LONGEST_REPEATED
    times |= {language: call_seconds(language, job, *words) for language in languages if bearable and language != "cpp"}
    if bearable and job in COMMANDS:
        given = iter(words)
        command = [next(given) if word == "{}" else word for word in COMMANDS[job].split()]
        times["command"] = median_seconds(lambda: albedo(*command))
    written = bytes_of(Path("out"))
    theirs = median_seconds(peer) if callable(peer) else peer
    least = limit(**{"memory": read + written, "disk": written} | work)
    return [Row(f"{interface}_{key}", ours, theirs, least, note) for interface, ours in times.items()]
