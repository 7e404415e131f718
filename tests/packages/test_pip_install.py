import shutil
import sys
from pathlib import Path

from outside import EXAMPLES, assert_main_job, hidden, run, snapshot


def test_pip_installs_from_a_git_url():
    url = snapshot(Path("repository"))
    run(Path(sys.executable).resolve(), "-m", "venv", "venv")
    # With the flags of the release preset, a compiler cache that is set up can reuse that build.
    hidden("venv/bin/pip", "install", f"git+{url}", env={"CMAKE_ARGS": "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"})
    shutil.rmtree("repository")
    shutil.copy(EXAMPLES / "classify_trays.py", ".")
    assert_main_job(hidden("venv/bin/python", "classify_trays.py"))
