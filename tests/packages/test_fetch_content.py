import json
import os
from pathlib import Path

from outside import assert_main_job, copy_consumer, hidden, snapshot


def test_fetch_content_builds_the_main_job_and_imposes_nothing():
    url = snapshot(Path("repository"))
    copy_consumer("consumer")
    hidden("cmake", "-G", "Ninja", "-S", "consumer", "-B", "out", f"-DURL={url}")

    commands = json.loads(Path("out/compile_commands.json").read_text())
    assert {Path(entry["file"]).name for entry in commands} == {"classify_trays.cpp"}
    for entry in commands:
        assert not [flag for flag in entry["command"].split() if flag.startswith(("-W", "-f", "-D", "-O"))]
    assert "Total Tests: 0" in hidden("ctest", "--test-dir", "out", "--show-only")

    hidden("cmake", "--build", "out", "--parallel", os.cpu_count())
    assert_main_job(hidden("out/classify_trays"))
    hidden("cmake", "--install", "out", "--prefix", "prefix")
    assert not Path("prefix").exists()
    assert not list(Path("out").rglob("bin/albedo"))
