"""A folder of photos to the features of three networks, beside timm. It needs `./dev backbones` first."""

import shutil
from pathlib import Path

from interfaces import everywhere
from timing import ROOT, Skipped, albedo, run, shared, sizes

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
FLOATS = 2 * (4.1 + 0.39 + 4.3) * 10**9  # For one picture, from the products that the networks' makers count.


def rows():
    networks = sorted(ROOT.glob("build/backbones/*.onnx"))
    if len(networks) != 3:
        raise Skipped("run ./dev backbones first")
    albedo("backbones", *networks)
    for suffix, count in sizes(2, 20, 200):
        Path("photos/wheat").mkdir(parents=True)
        photos = sorted(shared("data/images/rgb/wheat-4").glob("*/*.jpg"))
        for photo in photos[:: len(photos) // count][:count]:
            shutil.copy(photo, f"photos/wheat/{photo.parent.name}-{photo.name}")
        plain, tuned = (
            float(run(ROOT / "build/timm/bin/python", "-Bc", PEER.format(each), PYTHONPATH=f"{ROOT}/tests/networks"))
            for each in ("contiguous_format", "channels_last")
        )
        words = "features", "photos", 320, *(path.stem for path in networks)
        note = f"with channels last it takes {tuned:.1f} s"
        yield from everywhere(f"cnn_features{suffix}", *words, peer=plain, note=note, floats=count * FLOATS)
        shutil.rmtree("photos")
