"""Other makers' protocols have no checksums, so the cable is pulled at seeded bytes."""

import random
from pathlib import Path

import numpy as np
from emulators.lines import Cable, Port
from emulators.neospectra import NeoSpectra
from emulators.opus import Opus
from emulators.scene import kernel


def check_cuts(lab, address, cable, places):
    lab.attend("calibrate", address, "--scans", 8)
    lab.show("sample")
    for place in places:
        cable.unplug_after(place)
        words = ("measure", address, "--out", "run", "--force", "--trigger", "free", "--scans", 1)
        lab(*words)
        assert cable.bytes_left is None, "the cable was not pulled"
        _, per_cm, absorbance = lab.table()
        np.testing.assert_allclose(10 ** -absorbance[0], kernel(1e7 / per_cm), atol=3e-3)


def test_neospectra(lab, closing):
    closing(NeoSpectra(lab.scene))
    closing(Cable(5000, 6000))
    places = random.Random(1).sample(range(20, 65_000), 6)
    check_cuts(lab, "neospectra://127.0.0.1:6000?scan_ms=10", closing(Cable(5001, 6001)), places)


def test_opus(lab, closing):
    cable = closing(Cable(closing(Port(Opus(lab.scene).serve)).number))
    places = random.Random(1).sample(range(1000, 12_000), 12)
    check_cuts(lab, rf"opus://{cable.target}?experiment=a&folder=C:\b", cable, places)


def test_an_answer_of_opus_that_is_cut_within_its_last_number_is_never_used(lab, closing):
    opus = Opus(lab.scene)
    address = rf"opus://{closing(Port(opus.serve)).target}?experiment=a&folder=C:\b"
    lab.attend("calibrate", address)
    opus.data_cut_by = 8
    _, per_cm, absorbance = lab.seeds(address)
    np.testing.assert_allclose(10 ** -absorbance[0], kernel(1e7 / per_cm), atol=1e-3)
    assert "cut short" in Path("run/journal.jsonl").read_text()
