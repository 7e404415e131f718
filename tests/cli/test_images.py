"""Photos, painted pixels, networks and lots."""

import base64
import json
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from spectra import rows_of

COLOURS = {"tan": (200, 160, 90), "rot & <grün>": (150, 60, 40)}


def write_png(path, pixels):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels.astype(np.uint8)).save(path)


def photo(colours, random):
    y, x = np.mgrid[:80, : 80 * len(colours)]
    pixels = np.full((*x.shape, 3), 255.0)
    for place, colour in enumerate(colours):
        inside = np.hypot((x - 40 - 80 * place) / random.uniform(22, 28), (y - 40) / random.uniform(14, 18)) < 1
        pixels[inside] = colour + random.normal(0, 4, 3) + random.normal(0, 3, (inside.sum(), 3))
    return pixels


def write_photos(folder):
    random = np.random.default_rng(1)
    for name, colour in COLOURS.items():
        for number in range(1, 21):
            write_png(f"{folder}/{name}/{number}.png", photo([colour], random))
    write_png("mixed.png", photo([*COLOURS.values(), COLOURS["tan"]], random))


def write_network(path, pool=8):
    """An ONNX file that averages 32 x 32 pixels in squares."""

    def field(number, value):
        if isinstance(value, int):
            return bytes([number << 3, value])
        data = value.encode() if isinstance(value, str) else value
        length = [len(data)] if len(data) < 128 else [len(data) % 128 + 128, len(data) // 128]
        return bytes([number << 3 | 2, *length]) + data

    def tensor(name, side):
        shape = b"".join(field(1, field(1, size)) for size in (1, 3, side, side))
        return field(1, name) + field(2, field(1, field(1, 1) + field(2, shape)))

    list_of_integers = b"\xa0\x01\x07"
    sizes = (field(5, field(1, name) + field(8, pool) * 2 + list_of_integers) for name in ("kernel_shape", "strides"))
    node = field(1, "picture") + field(2, "means") + field(4, "AveragePool") + b"".join(sizes)
    graph = (
        field(1, node) + field(2, "pool") + field(11, tensor("picture", 32)) + field(12, tensor("means", 32 // pool))
    )
    Path(path).write_bytes(field(1, 8) + field(7, graph) + field(8, field(2, 13)))


def test_areas_and_crops_of_a_photo(albedo):
    write_photos("photos")
    assert albedo("seeds", "mixed.png", "--out", "s.csv", "--scale", 0.1, "--crops", "crops")["seeds"] == 3
    assert all(4.3 < float(row["length_mm"]) < 5.7 for row in rows_of("s.csv"))
    albedo("seeds", "crops/c0001-s002.hdr", "--mask", "crops/c0001-s002-mask.png", "--out", "again.csv")
    assert float(rows_of("again.csv")[0]["area_mm2"]) == pytest.approx(float(rows_of("s.csv")[1]["area_mm2"]), rel=1e-3)
    albedo(
        "seeds", "mixed.png", "--out", "p.csv", "--polygon", "30,35,50,35,40,45", "--polygon", "110,35,130,35,120,45"
    )
    assert [float(row["1"]) for row in rows_of("p.csv")] == pytest.approx([200, 150], abs=12)
    assert "three or more" in albedo.error("seeds", "mixed.png", "--out", "q.csv", "--polygon", "1,2,3,4,5", status=2)
    assert albedo("picture", "mixed.png", "--out", "picture.png")["true_colour"]


def test_a_large_picture_of_a_photo_has_its_pixels(albedo):
    pixels = np.random.default_rng(1).integers(0, 256, (701, 903, 3))
    write_png("noise.png", pixels)
    albedo("picture", "noise.png", "--out", "picture.png")
    albedo("convert", "picture.png", "picture.hdr")
    assert (np.fromfile("picture.img", "<f4").reshape(3, 701, 903) == pixels.transpose(2, 0, 1)).all()
    # libpng forgives a wrong checksum of the joined strips, and zlib does not.
    rest, packed = Path("picture.png").read_bytes()[8:], b""
    while rest:
        end = 8 + int.from_bytes(rest[:4])
        packed += rest[8:end] if rest[4:8] == b"IDAT" else b""
        rest = rest[end + 4 :]
    assert len(zlib.decompress(packed)) == 701 * (1 + 3 * 903)


def test_painted_pixels_give_a_class_map(albedo):
    random = np.random.default_rng(1)
    cube, mask = random.normal(100, 4, (100, 120, 3)), np.zeros((100, 120, 3))
    cube[:, 70:, 0] += 60
    cube[0, :7] = 255
    mask[10:90, 10:16, 1] = mask[10:90, 100:106, 2] = 255
    write_png("cube.png", cube)
    write_png("mask.png", mask)
    painted = ("pixels", "cube.png", "--mask", "mask.png", "--out", "pixels.csv")
    assert "blue, green" in albedo.error(*painted, "--class", "fat=red")
    assert albedo(*painted, "--class", "fat=green", "--class", "meat=#0000FF")["labels"] == {"fat": 480, "meat": 480}
    for row in rows_of("pixels.csv"):
        assert [float(row[band]) for band in "123"] == pytest.approx(cube[int(row["y"]), int(row["x"])], abs=1)
    albedo("train", "pixels.csv", "--recipe", "lda", "--out", "model")
    result = albedo("map", "model", "cube.png", "--out", "map.hdr")
    assert result["classes"] == ["fat", "meat", "unknown", "invalid"]
    assert result["pixels"] == pytest.approx([6993, 5000, 0, 7], abs=250)
    indices = np.fromfile(next(path for path in Path().glob("map*") if path.suffix != ".hdr"), "<f4").reshape(100, 120)
    assert (indices[0, :7] == 3).all()
    assert not (indices[:, :70] == 1).any()
    albedo("map", "model", "cube.png", "--out", "map.png")


@pytest.mark.parametrize("backbone", [(), ("--backbone", "pool.onnx")])
def test_a_folder_for_each_class_trains_a_model(albedo, backbone):
    write_photos("photos")
    write_network("pool.onnx")
    Path("photos/tan/Thumbs.db").write_text("")
    model = albedo("train", "photos", "--recipe", "lda", "--out", "model", *backbone)
    assert (model["cv_accuracy"], model["training_rows"]) == (1, 40)
    assert "Thumbs.db" in model["notes"][0]
    assert albedo("evaluate", "model", "photos")["accuracy"] == 1
    albedo("seeds", "mixed.png", "--model", "model", "--out", "s.csv")
    assert [row["best"] for row in rows_of("s.csv")] == [*COLOURS, "tan"]


def test_a_network_sees_each_seed_at_one_scale_and_is_known_by_its_checksum(albedo, monkeypatch):
    write_photos("photos")
    write_network("pool.onnx", 4)
    albedo("features", "photos", "--backbone", "pool.onnx", "--window", 64, "--out", "f.csv")
    table = rows_of("f.csv")
    assert [row["tray"] for row in table[:20]] == [f"part-{1 + number // 4}" for number in range(20)]
    features = np.array([[float(row[key]) for key in row if key.startswith("cnn_")] for row in table])
    colours = 255 * (
        features.reshape(40, 3, 8, 8).T.transpose(0, 1, 3, 2) * [0.229, 0.224, 0.225] + [0.485, 0.456, 0.406]
    )
    assert abs(colours[0, 0]).max() < 0.01
    assert colours[4, 4, 20:].mean(axis=0) == pytest.approx(COLOURS["tan"], abs=4)

    albedo("train", "f.csv", "--recipe", "lda", "--out", "model")
    [backbone] = albedo("backbones")["backbones"]
    classify = ("seeds", "mixed.png", "--model", "model", "--out", "s.csv")
    assert "--scale" in albedo.error(*classify, "--scale", 0.1)
    monkeypatch.setenv("ALBEDO_HOME", "elsewhere")
    write_network("pool.onnx", 8)
    albedo("backbones", "pool.onnx")
    assert backbone["checksum"] in albedo.error(*classify)
    write_network("renamed.onnx", 4)
    albedo("backbones", "renamed.onnx")
    assert albedo(*classify)["seeds"] == 3

    Path("broken.onnx").write_bytes(Path("pool.onnx").read_bytes()[:50])
    assert "broken.onnx" in albedo.error("backbones", "broken.onnx")
    monkeypatch.setenv("ALBEDO_ONNXRUNTIME", "missing.so")
    assert "ONNX Runtime" in albedo.error(*classify, "--force")
    assert albedo("seeds", "mixed.png", "--out", "plain.csv")["seeds"] == 3


def write_samples(name, colours):
    random = np.random.default_rng(len(colours))
    spectra = {"pale": [0.2, 0.3, 0.5, 0.6, 0.6], "<b>dark": [0.1, 0.1, 0.2, 0.4, 0.6]}
    lines = [",".join(map(str, [colour, *spectra[colour] + random.normal(0, 0.01, 5)])) for colour in colours]
    Path(name).write_text("\n".join(["label,400,500,600,700,900", *lines]))
    return f"virtual:head?size=450&bands=440,500,550,600,660,850&touching=0.3&samples={name}"


def test_a_network_classifies_live_seeds(albedo):
    write_network("pool.onnx", 16)
    albedo("calibrate", write_samples("pale.csv", ["pale"] * 50), "--yes")
    for folder, colour in (("pale", "pale"), ("dark", "<b>dark")):
        known = write_samples("known.csv", [colour] * 50)
        albedo("measure", known, "--out", f"runs/{folder}", "--count", 2, "--meta", "farm=north")
    albedo("features", "runs", "--backbone", "pool.onnx", "--out", "features.csv")
    assert {row["farm"] for row in rows_of("features.csv")} == {"north"}
    albedo("train", "runs", "--backbone", "pool.onnx", "--recipe", "lda", "--out", "model")
    albedo("measure", write_samples("lot.csv", ["pale"] * 20 + ["<b>dark"] * 5), "--model", "model", "--out", "lot")
    albedo("seeds", "lot", "--out", "live.csv")
    assert all(row["best"] and row["label"].endswith(row["best"]) for row in rows_of("live.csv"))
    assert len({row["best"] for row in rows_of("live.csv")}) == 2
    albedo("predict", "model", "lot", "--out", "later.csv")
    assert [row["label"] for row in rows_of("later.csv")] == [row["predicted"] for row in rows_of("live.csv")]


def test_a_lot_is_measured_until_its_purity_is_decided_and_is_reported(albedo):
    known = write_samples("known.csv", ["pale", "<b>dark"] * 150)
    albedo("calibrate", known, "--yes")
    albedo("measure", known, "--out", "known", "--count", 12)
    albedo("train", "known", "--recipe", "lda", "--out", "model")
    lot = (write_samples("mix.csv", (["pale"] * 4 + ["<b>dark"]) * 200), "--model", "model", "--target", "pale")
    assert albedo("measure", *lot, "--until", "60%", "--out", "good")["lot"]["decision"] == "above"
    assert albedo("measure", *lot, "--until", 0.98, "--out", "bad", status=1)["lot"]["decision"] == "below"
    first = albedo("measure", *lot, "--until", 80, "--count", 2, "--out", "run", "--meta", "lot==1+1", status=1)
    assert first["lot"]["decision"] == "open"
    resumed = albedo("measure", *lot, "--until", 80, "--count", 8, "--out", "run", "--resume", status=1)
    assert resumed["lot"]["seeds"] == sum(resumed["labels"].values()) == 200

    result = albedo("report", "run", *lot[1:], "--out", "lot.html", "--out", "lot.csv", "--out", "lot.json")
    purity = result["purity"]["corrected"]
    assert purity["low"] < 0.8 < purity["high"] < purity["low"] + 0.2
    assert result == json.loads(Path("lot.json").read_text())
    assert [row["class"] for row in rows_of("lot.csv")] == ["<b>dark", "pale", "unknown"]
    assert float(rows_of("lot.csv")[1]["corrected_low"]) == pytest.approx(purity["low"], abs=1e-6)
    page = Path("lot.html").read_text()
    assert all(words in page for words in ("by count", "never saw", "simulated", "length_mm", "calibration", "=1+1"))
    assert "<b>" not in page
    pictures = [base64.b64decode(data, validate=True) for data in re.findall('base64,([^"]*)', page)]
    assert len(pictures) >= 24
    assert all(picture.endswith(b"IEND\xaeB`\x82") for picture in pictures)

    assert albedo("report", "run", "--target", "pale")["purity"]["corrected"]["value"] is None
    assert "twice" in albedo.error("report", "run", "./run", status=2)
    assert "give a model" in albedo.error("report", "known", status=2)
    assert "<b>dark, pale" in albedo.error("report", "run", "--model", "model", "--target", "Pale", status=2)


def test_a_photo_among_a_class_of_spectra_does_not_take_their_place(albedo):
    random = np.random.default_rng(0)
    for level, label in enumerate(["low", "high"]):
        write_png(f"lots/{label}/tray.png", np.full((40, 40, 3), 200))
        for number in range(6):
            np.savetxt("one.csv", [[1100, 1200, 1300, 1400], random.normal(level, 0.01, 4)], "%g", ",")
            albedo("convert", "one.csv", f"lots/{label}/{number}.jdx")
    assert albedo("train", "lots", "--recipe", "lda", "--out", "model")["cv_accuracy"] == 1


def test_a_run_without_captures_has_no_picture(albedo):
    albedo("calibrate", albedo.head, "--yes")
    albedo("measure", albedo.head, "--out", "run", "--trigger", "manual", status=1)
    assert "no captures" in albedo.error("picture", "run", "--out", "tray.png")
