"""The suite as a maker runs it: from a rig file, with commands for some steps and a person for the others."""

import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
from benches import INSTRUCTIONS
from emulators.lines import Cable, Port
from emulators.opus import Opus
from emulators.scene import kernel


def run_suite(lab, cable, *options):
    """Plays the person. Returns each test's outcome, and what was asked."""
    words = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "--rounds=1", "--rig=bench.toml"]
    suite = Path(__file__).with_name("test_bench.py")
    asked = set()
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*words, suite, "--junitxml=report.xml", *options], text=True, **pipes) as process:
        for line in process.stderr:
            for step in (step for step, text in INSTRUCTIONS.items() if line.startswith(text)):
                asked.add(step)
                {"unplug": cable.unplug, "plug": cable.plug}.get(step, lambda step=step: lab.show(step))()
                print(file=process.stdin, flush=True)
    return [[child.tag for child in case] for case in ET.parse("report.xml").iter("testcase")], asked


def test_a_bench_passes_and_a_wrong_spectrum_or_a_lit_led_fails_it(lab, closing):
    cable = closing(Cable(closing(Port(Opus(lab.scene).serve)).number))
    address = rf"opus://{cable.target}?experiment=a&folder=C:\b"
    Path("bench.toml").write_text(
        f"[bench]\naddress = '{address}'\ncalibrate = ['--settle', 0]\n"
        "spectrum = 'known.csv'\nleds_off = 'test ! -e lit'\n"
    )

    def certify(factor):
        nm = np.arange(1000, 2600, 2)
        np.savetxt("known.csv", np.c_[nm, factor * kernel(nm)], delimiter=",", header="nm,R")

    certify(1)
    assert run_suite(lab, cable, "-k", "ctrl_c or replug") == ([[], []], {"white", "sample", "unplug", "plug"})
    certify(1.05)
    assert run_suite(lab, cable, "-k", "ctrl_c")[0] == [["failure"]]
    certify(1)
    Path("lit").touch()
    assert run_suite(lab, cable, "-k", "ctrl_c")[0] == [["failure"]]
