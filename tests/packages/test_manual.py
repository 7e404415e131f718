import os
import re
from pathlib import Path

import manual
import pytest
from outside import run

ALBEDO = os.environ["ALBEDO"]


@pytest.fixture(scope="module")
def share(tmp_path_factory):
    folder = tmp_path_factory.mktemp("share")
    manual.main(ALBEDO, folder)
    return folder


def test_the_man_page_has_every_word_of_every_help(share):
    page = (share / "man/man1/albedo.1").read_text()
    page = re.sub(r"\\(&|f.)", "", page).replace("\\-", "-").replace("\\(aq", "'")
    commands = re.findall(r"^  ([a-z-]+)", run(ALBEDO, "--help").partition("Subcommands:")[2], re.MULTILINE)
    assert len(commands) > 20
    for command in commands:
        section = re.search(rf"^\.SS albedo {command} .*?(?=^\.S)", page, re.MULTILINE | re.DOTALL)[0]
        lines = run(ALBEDO, command, "--help").splitlines()
        told = [line for line in lines if not re.search(r"^Usage|^ *\[|:$|--help|--json", line)]
        assert set(" ".join(told).split()) <= set(section.split())


def test_a_long_option_keeps_its_text():
    options = {entry.names[0]: entry for entry in manual.parse(run(ALBEDO, "seeds", "--help")).options}
    assert options["--min-length"].text.startswith("Of a seed")
    assert options["--min-length"].takes_value
    assert not options["--force"].takes_value


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("cal", ["calibrate"]),
        ("--json cal", ["calibrate"]),
        ("--ver", ["--version"]),
        ("train rows.csv --val", ["--value"]),
        ("measure virtual:head --trigger ", ["free", "line", "manual"]),
        ("train ", []),
    ],
)
def test_bash_completes(share, typed, offered):
    script = """
        source "$1" && shift
        COMP_WORDS=(albedo "$@") COMP_CWORD=$#
        _albedo albedo "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}"
    """
    completion = Path(share, "bash-completion/completions/albedo")
    assert run("bash", "-c", script, "bash", completion, *typed.split(" ")).split() == offered
