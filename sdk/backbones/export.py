"""Exports published timm networks to ONNX: export.py FOLDER [NAME...]"""

import sys
from pathlib import Path

import timm
import torch

CHICKPEA_PAPER = ["resnet50.a1_in1k", "efficientnet_b0.ra_in1k", "densenet201.tv_in1k"]


def export(name: str, folder: Path) -> Path:
    network = timm.create_model(name, pretrained=True).eval()
    expected = network.pretrained_cfg
    # Albedo scales every network's input as ImageNet's usually is, so the graph converts from that.
    rescale = torch.nn.Conv2d(3, 3, 1, groups=3)
    mean, deviation = torch.tensor(expected["mean"]), torch.tensor(expected["std"])
    rescale.weight.data = (torch.tensor(timm.data.IMAGENET_DEFAULT_STD) / deviation).view(3, 1, 1, 1)
    rescale.bias.data = (torch.tensor(timm.data.IMAGENET_DEFAULT_MEAN) - mean) / deviation
    picture = torch.zeros(1, *expected["input_size"])
    program = torch.onnx.export(torch.nn.Sequential(rescale, network).eval(), (picture,), verbose=False)
    # These hold this machine's paths, which would give the same network another checksum elsewhere.
    for node in program.model.graph:
        node.metadata_props.clear()
    path = folder / f"{name.split('.')[0]}.onnx"
    program.save(path, external_data=False)
    return path


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    for each in sys.argv[2:] or CHICKPEA_PAPER:
        print(export(each, target))
