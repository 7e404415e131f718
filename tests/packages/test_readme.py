import re
from pathlib import Path

import pytest
from outside import SOURCE, FreshRoot, snapshot

README = (SOURCE / "README.md").read_text()
COMMANDS = re.findall(r"^(\./dev \w+)", README.split("```")[1], re.MULTILINE)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    fresh = FreshRoot(tmp_path_factory.mktemp("fresh") / "root", with_compilers=True)
    snapshot(fresh.home / "albedo")
    return fresh


def test_the_first_command_runs_the_demo(root):
    output = root(f"cd albedo && {COMMANDS[0]}")
    promised = re.findall(r"^(?:head|ftnir): .* classified right", README, re.MULTILINE)
    assert len(promised) == 2
    assert all(line in output for line in promised), output[-2000:]
    assert Path(root.home, "albedo/build/demo/tray.png").exists()


def test_the_second_command_passes_its_tests(root):
    assert "100% tests passed" in root(f"cd albedo && {COMMANDS[1]}")
