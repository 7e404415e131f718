import csv
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        assert "nan" not in str(attributes).replace("repeatability", "")

    def handle_data(self, data):
        self.text += data


def check_page(path, plots, words):
    page = Page(path)
    assert page.tags.count("svg") >= plots
    assert words in page.text
    assert not {"script", "link", "img", "b"} & set(page.tags)
    assert not {"src", "href"} & page.attributes


@pytest.mark.parametrize("address", ["virtual:head?size=200&bands=3", "virtual:ftnir?seed=1"])
def test_each_record_has_a_page_that_stands_alone_and_the_history_shows_drift(albedo, address):
    Path("plates.toml").write_text('white.serial = "<b>W&1"')
    first = albedo("calibrate", address, "--certificates", "plates.toml", "--report", "first.html")
    check_page("first.html", 2, "<b>W&1")
    assert "--force" in albedo.error("calibrate", address, "--report", "first.html")
    albedo("calibrate", address + "&white=0.95")
    record = albedo("qualify", address, "--yes", "--report", "qualification.html")
    assert record["passed"]
    assert {test["status"] for test in record["tests"]} == {"passed"}
    check_page("qualification.html", 4, "This instrument is simulated.")

    records = albedo("history", address, "--report", "history.html")["records"]
    assert records == albedo("history", first["serial"])["records"] == albedo("history")["records"]
    assert [each["kind"] for each in records] == ["calibration", "calibration", "qualification"]
    assert records[1]["white_drift_percent"] == pytest.approx(-5, abs=0.2)
    assert all(Path(each["certificate"]).exists() for each in records)
    check_page("history.html", 3, first["id"])


def test_an_edited_profile_fails_an_instrument(albedo):
    profile = albedo("qualify", "--print-profile")["profile"]
    Path("mine.toml").write_text(profile.replace("dark_noise_percent = { max = 0.2 }", "dark_noise_percent.max = 0.01"))
    tests = albedo("qualify", albedo.head, "--profile", "mine.toml", status=1)["tests"]
    assert [test["name"] for test in tests if not test["passed"]] == ["dark_noise_percent"]


def test_an_operator_puts_a_mistake_right_and_only_that_step_is_repeated(albedo):
    address = albedo.head + "&mistake=dark:white"
    with albedo.start("calibrate", address) as process:
        messages = process.communicate("\n", timeout=60)[1]
    assert process.returncode == 0
    assert [messages.count(f"own {plate} reference") for plate in ("white", "dark", "dotted")] == [1, 2, 1]
    assert "this is the white" in albedo.error("calibrate", address, "--yes")


def test_a_light_setup_is_saved_listed_and_used(albedo):
    assert "calibrate it first" in albedo.error("light-setup", albedo.head, "--name", "dunkle Körner")
    albedo("calibrate", albedo.head)
    setup = albedo("light-setup", albedo.head, "--name", "dunkle Körner")
    assert albedo("light-setup", albedo.head)["light_setups"] == [setup]
    assert albedo("measure", albedo.head, "--out", "run", "--light-setup", "dunkle Körner")["seeds"] == 4
    assert albedo("measure", albedo.head, "--out", "run", "--count", 2, "--resume")["seeds"] == 8


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.png", "L"),
        ("a.png", "RGB"),
        ("a.png", "I;16"),
        ("a.JPG", "RGB"),
        ("a.tif", "I;16"),
        ("a.tiff", "F"),
        ("a.tif", "RGB"),
    ],
)
def test_geometry_reads_images_as_other_programs_save_them(albedo, name, kind):
    y, x = np.mgrid[:200, :260]
    pixels = np.clip(np.hypot(x % 20 - 9.7, y % 20 - 10.2) - 3.5, 0.1, 1) * (60000 if kind == "I;16" else 240)
    image = Image.fromarray(pixels.astype({"I;16": "u2", "F": "f4"}.get(kind, "u1")))
    (image.convert("RGB") if kind == "RGB" else image).save(name)
    fit = albedo("geometry", name, "--report", "fit.html")
    assert (fit["dots"], len(fit["bands"])) == (130, 1)
    assert fit["pitch_px"] == pytest.approx(20, abs=0.01)
    check_page("fit.html", 1, "130 used")
    assert albedo("info", name)["blocks"][0]["sum"] == pytest.approx(
        np.asarray(Image.open(name), float).sum(), rel=1e-6
    )

    Path(name).write_bytes(Path(name).read_bytes()[: Path(name).stat().st_size // 2])
    assert name in albedo.error("geometry", name)


def test_a_png_keeps_its_stored_values_whatever_its_gamma_palette_or_alpha(albedo):
    linear = PngImagePlugin.PngInfo()
    linear.add(b"gAMA", (100_000).to_bytes(4))
    grey = Image.new("L", (5, 4), 50)
    for image, colours in ((grey, 1), (grey.convert("P"), 3), (Image.new("RGBA", (5, 4), (50, 50, 50, 9)), 3)):
        image.save("a.png", pnginfo=linear)
        assert albedo("info", "a.png")["blocks"][0]["sum"] == 1000 * colours


def test_clipped_pixels_of_an_image_give_no_reflectance(albedo):
    for name, level in {"raw": 100, "white": 200, "dark": 10}.items():
        image = Image.new("L", (5, 4), level)
        image.putpixel((1, 1), 255 if name == "raw" else level)
        image.save(f"{name}.tif")
    assert (
        albedo("reflectance", "raw.tif", "--white", "white.tif", "--dark", "dark.tif", "--out", "r.h5")["invalid"] == 1
    )


def test_a_regression_is_trained_transferred_and_applied(albedo):
    random = np.random.default_rng(1)
    nm, oil = np.arange(1000, 1400, 10), random.uniform(2, 6, 40)
    spectra = np.outer(oil, np.exp(-(((nm - 1200) / 50) ** 2))) / 20 + random.normal(0, 1e-4, (40, 40))

    def save(name, values, rows):
        with open(name, "w", newline="") as file:
            csv.writer(file).writerows([["id", "oil", *nm], *([f"k{row}", oil[row], *values[row]] for row in rows)])

    save("a.csv", spectra, range(40))
    save("b.csv", spectra + nm / 1e4, range(40))
    assert (
        albedo("train", "a.csv", "--value", "oil", "--recipe", "pls", "--test", "every:4", "--out", "a.model")["rmsep"]
        < 0.01
    )
    rows = [row - 1 for row in albedo("transfer", "--from", "a.csv", "--choose", 5)["rows"]]
    assert {oil.argmin(), oil.argmax()} < set(rows)
    save("few-a.csv", spectra, rows)
    save("few-b.csv", spectra + nm / 1e4, rows)
    assert (
        albedo("transfer", "a.model", "--from", "few-a.csv", "--to", "few-b.csv", "--out", "b.model")["method"]
        == "offset"
    )
    assert albedo("evaluate", "a.model", "b.csv", "--value", "oil")["rmsep"] > 1
    albedo("predict", "b.model", "b.csv", "--out", "oil.csv")
    with open("oil.csv", newline="") as file:
        np.testing.assert_allclose([float(row["value"]) for row in csv.DictReader(file)], oil, atol=0.02)
