"""A folder of photos to the features of three networks, beside timm. It needs `./dev backbones` first."""

import shutil
from pathlib import Path

from timing import ROOT, Row, Skipped, albedo, command_seconds, run, shared

# Ours loads the networks too. The peer has them loaded, since it would ask the model hub about each.
PEER = """
import functools, pathlib, time, peer, timm, torch
timm.create_model = functools.cache(timm.create_model)
for name in peer.NETWORKS:
    timm.create_model(name, pretrained=True)
begun = time.perf_counter()
pictures = [peer.portrait(path, 320) for path in sorted(pathlib.Path("photos/wheat").iterdir())]
for name in peer.NETWORKS:
    peer.features(pictures, name, torch.{})
print(time.perf_counter() - begun)
"""


def rows():
    networks = sorted(ROOT.glob("build/backbones/*.onnx"))
    if len(networks) != 3:
        raise Skipped("run ./dev backbones first")
    albedo("backbones", *networks)
    Path("photos/wheat").mkdir(parents=True)
    for photo in sorted(shared("data/images/rgb/wheat-4").glob("*/*.jpg"))[::10]:
        shutil.copy(photo, f"photos/wheat/{photo.parent.name}-{photo.name}")
    chosen = [word for path in networks for word in ("--backbone", path.stem)]
    ours = command_seconds("features", "photos", *chosen, "--window", 320, "--out", "features.csv", "--force")
    plain, tuned = (
        float(run(ROOT / "build/timm/bin/python", "-Bc", PEER.format(each), PYTHONPATH=str(ROOT / "tests/networks")))
        for each in ("contiguous_format", "channels_last")
    )
    yield Row("cnn_features", ours, plain, f"with channels last it takes {tuned:.1f} s")
