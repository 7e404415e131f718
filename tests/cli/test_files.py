"""What Albedo writes, in other programs, and what other programs write, in Albedo."""

import datetime
import gzip
import os
import resource
import shutil
import subprocess
import zipfile
from pathlib import Path

import h5py
import jcamp
import numpy as np
import openpyxl
import pytest
import spectral
import tifffile
from PIL import Image
from spectra import read_spectra

NM = [450.5, 550.0, 650.0, 900.0]


def random_cube(kind, shape=(4, 37, 53)):
    return (np.random.default_rng(1).random(shape) * 120 - (0 if np.dtype(kind).kind == "u" else 20)).astype(kind)


def save_envi(name, cube, interleave="bil", **options):
    metadata = {
        "wavelength": NM if len(cube) == len(NM) else list(range(400, 400 + len(cube))),
        "wavelength units": "nm",
    }
    spectral.envi.save_image(
        name, cube.transpose(1, 2, 0), interleave=interleave, metadata=metadata, force=True, **options
    )


def load_h5(name):
    with h5py.File(name) as file:
        data = file["entry/data"]
        return data[data.attrs["signal"]][...]


def as_read(albedo, path):
    albedo("convert", path, "read.h5", "--force")
    return load_h5("read.h5")


@pytest.mark.parametrize("kind", ["u1", "u2", "i2", "f4"])
@pytest.mark.parametrize("interleave", ["bsq", "bil", "bip"])
def test_a_cube_opens_with_the_same_values_in_h5py_spectral_python_and_tifffile(albedo, kind, interleave):
    cube = random_cube(kind)
    save_envi("in.hdr", cube, interleave, byteorder=int(interleave == "bip"))
    for name in ("out.h5", "out.hdr", "out.tif"):
        albedo("convert", "in.hdr", name)
        info = albedo("info", name)
        assert (info["axis_range"], info["axis_unit"]) == ([NM[0], NM[-1]], "nm")
        assert np.array_equal(as_read(albedo, name), cube)
    image = spectral.open_image("out.hdr")
    assert image.bands.centers == NM
    assert np.array_equal(image.open_memmap(interleave="bsq"), cube)
    assert np.array_equal(load_h5("out.h5"), cube)
    assert np.array_equal(tifffile.imread("out.tif"), cube)


@pytest.mark.parametrize("x", [np.linspace(9000.5, 4000.25, 301), np.array([365, 405, 430, 970.5])])
@pytest.mark.parametrize("count", [1, 3])
def test_spectra_open_with_the_same_values_in_the_jcamp_package(albedo, capsys, x, count):
    y = np.random.default_rng(2).normal(size=(count, len(x))) * np.logspace(-9, 9, len(x))
    np.savetxt("in.csv", [x, *y], delimiter=",")
    albedo("convert", "in.csv", "out.jdx", "--quantity", "absorbance")
    file = jcamp.readfile("out.jdx")
    blocks = file.get("children", [file])
    order = np.argsort(x)
    assert np.array_equal([block["y"] for block in blocks], y[:, order])
    assert blocks[-1]["x"] == pytest.approx(x[order], rel=1e-14)
    assert blocks[-1]["yunits"] == "ABSORBANCE"
    assert capsys.readouterr().out == "", "the package prints what it finds wrong"
    assert max(map(len, Path("out.jdx").read_text().splitlines())) <= 80


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("u1", {"compression": "zlib"}),
        ("u2", {"tile": (16, 32), "byteorder": ">"}),
        ("i2", {"bigtiff": True, "rowsperstrip": 5}),
        ("u2", {"planarconfig": "separate", "compression": "zlib", "predictor": True}),
        ("i4", {"planarconfig": "separate", "tile": (16, 16)}),
        ("f4", {"imagej": True}),
        ("f8", {"ome": True}),
    ],
)
def test_tiff_is_read_however_it_is_laid_out(albedo, kind, options):
    cube = random_cube(kind, (5, 37, 53))
    tifffile.imwrite("in.tif", cube, photometric="minisblack", **options)
    assert np.array_equal(as_read(albedo, "in.tif"), cube.astype("f4"))
    Path("cut.tif").write_bytes(Path("in.tif").read_bytes()[:-3000])
    assert "cut.tif" in albedo.error("info", "cut.tif")


@pytest.mark.parametrize(
    ("mode", "name", "options"),
    [
        ("RGBA", "a.tif", {"compression": "tiff_lzw"}),
        ("P", "a.tif", {}),
        ("1", "a.tif", {}),
        ("RGB", "a.tif", {"compression": "jpeg"}),
        ("P", "a.png", {}),
        ("RGBA", "a.png", {}),
        ("RGB", "a.jpg", {"progressive": True}),
    ],
)
def test_a_photo_has_the_values_that_pillow_finds(albedo, mode, name, options):
    Image.fromarray(random_cube("u1", (37, 53, 3)) * 2).convert(mode).save(name, **options)
    image = Image.open(name)
    expected = [np.array(image)] if mode == "1" else np.array(image.convert("RGB")).transpose(2, 0, 1)
    assert np.array_equal(as_read(albedo, name), expected)


def test_a_folder_of_bands_is_sorted_by_number_and_takes_wavelengths_from_the_names(albedo):
    cube = random_cube("u2", (3, 9, 7)) * 500
    for pattern, numbers, unit in [
        ("band{}.png", (2, 9, 10), "index"),
        ("IMG_0{}.png", (451, 452, 453), "index"),
        ("lot7_{}nm.tif", (450, 970, 1050), "nm"),
        ("lot7_{}.png", (450, 970, 1050), "nm"),
    ]:
        shutil.rmtree("bands", ignore_errors=True)
        Path("bands").mkdir()
        for number, band in zip(numbers, cube, strict=True):
            Image.fromarray(band).save("bands/" + pattern.format(number))
        assert np.array_equal(as_read(albedo, "bands"), cube)
        info = albedo("info", "bands")
        assert (info["axis_unit"], info["axis_range"]) == (unit, [450, 1050] if unit == "nm" else [1, 3])
    Image.fromarray(cube[0, :5]).save("bands/thumbnail.png")
    assert "thumbnail.png differs" in albedo.error("info", "bands")


def test_a_preview_shows_red_as_red_and_invalid_pixels_as_magenta(albedo):
    cube = np.zeros((4, 2, 2), "f4")
    cube[2], cube[1, 1, 1] = 0.5, np.nan
    save_envi("in.hdr", cube)
    albedo("convert", "in.hdr", "out.png")
    assert np.array(Image.open("out.png")).reshape(4, 3).tolist() == [[255, 0, 0]] * 3 + [[255, 0, 255]]


def test_a_cube_larger_than_the_memory_it_may_use_is_processed_in_pieces(albedo):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))

    def run(*words):
        # Each thread has a stack, and each of OpenBLAS's a large buffer.
        cores = sorted(os.sched_getaffinity(0))[:2]
        return albedo(*words, prefix=("taskset", "-c", ",".join(map(str, cores))), preexec_fn=limit_memory)

    bands, lines, samples = 100, 1003, 1000
    line = np.arange(bands * samples).reshape(bands, 1, samples) % 97
    cube = line.astype("u1") + (np.arange(lines) % 101).astype("u1")[:, None]
    save_envi("raw.hdr", cube)
    save_envi("white.hdr", np.full((bands, 2, samples), 250, "u1"))
    save_envi("dark.hdr", np.zeros((bands, 2, samples), "u1"))
    assert run("info", "raw.hdr")["blocks"][0]["sum"] == cube.sum()
    run("convert", "raw.hdr", "a.tif")
    run("convert", "a.tif", "a.h5")
    assert np.array_equal(load_h5("a.h5"), cube)
    run("reflectance", "raw.hdr", "--white", "white.hdr", "--dark", "dark.hdr", "--references", "line", "--out", "r.h5")
    assert np.allclose(load_h5("r.h5")[::9], cube[::9] / 250)
    assert "memory" in albedo.error("seeds", "raw.hdr", "--out", "seeds.csv", preexec_fn=limit_memory)


def test_a_workbook_keeps_its_text_dates_and_merged_labels(albedo):
    book = openpyxl.Workbook()
    book.active.append(["Measured by the lab"])
    sheet = book.create_sheet("Seeds")
    for row in (
        ["Lot 7"],
        [],
        ["id", "Label", "day", 520, "500", 510],
        ["007", "wheat", datetime.date(2024, 2, 1), 0.3, 0.1, 0.2],
        ["008", None, datetime.datetime(2024, 2, 2, 8, 30), 3, "1", 2],
    ):
        sheet.append(row)
    sheet.merge_cells("B4:B5")
    book.save("in.xlsx")
    albedo("convert", "in.xlsx", "out.csv")
    assert Path("out.csv").read_text() == (
        "id,Label,day,500,510,520\n007,wheat,2024-02-01,0.1,0.2,0.3\n008,wheat,2024-02-02 08:30:00,1,2,3\n"
    )
    book.copy_worksheet(sheet)
    book.save("two.xlsx")
    assert "Seeds, Seeds Copy" in albedo.error("convert", "two.xlsx", "two.csv", status=2)
    albedo("convert", "two.xlsx", "two.csv", "--block", "Seeds Copy")
    sheet["E5"] = "=1+1"
    book.save("formula.xlsx")
    assert "cell E5" in albedo.error("info", "formula.xlsx")


def test_a_folder_of_spectra_trains_and_its_labels_stay_text(albedo):
    random = np.random.default_rng(3)
    x = np.arange(1000, 1040, 2)
    labels = ["=1+1", "<b>"]
    for number in range(24):
        folder = Path("spectra", labels[number % 2])
        folder.mkdir(parents=True, exist_ok=True)
        y = 0.5 + number % 2 * np.sin(x / 9) / 5 + random.normal(0, 0.01, len(x))
        np.savetxt("one.csv", np.c_[x, y], delimiter=",")
        albedo("convert", "one.csv", folder / f"{number}.jdx", "--quantity", "absorbance")
    assert albedo("train", "spectra", "--label", "label", "--out", "m", "--recipe", "lda")["cv_accuracy"] == 1
    albedo("convert", "spectra", "all.csv")
    assert set(read_spectra("all.csv")[2]["label"]) == {"'=1+1", "<b>"}
    albedo("convert", "all.csv", "all.h5")
    with h5py.File("all.h5") as file:
        assert set(file["entry/data/columns/label"].asstr()) == set(labels)


def test_a_file_of_another_format_gets_a_message_that_says_so(albedo):
    np.save("a.npy", np.zeros(3))
    Image.new("L", (2, 2)).save("a.gif")
    with h5py.File("a.h5", "w") as file:
        file["x"] = [1]
    with zipfile.ZipFile("a.xlsx", "w") as archive:
        archive.writestr("content.xml", "<a/>")
    files = {
        "a.npy": (None, "NumPy"),
        "a.gif": (None, "GIF"),
        "a.h5": (None, "not written by Albedo"),
        "a.xlsx": (None, "no Excel workbook"),
        "a.csv": (b"%PDF-1.4\n1,2\n3,4\n", "PDF"),
        "a.xls": (b"\xd0\xcf\x11\xe0" + bytes(99), "old Excel"),
        "a.gz": (gzip.compress(b"a,b"), "gzip"),
        "a.spc": (b"x,y\n1,2\n", "no Galactic SPC"),
        "a.spa": (b"x,y\n1,2\n", "another format"),
        "a.0": (b"x,y\n1,2\n", "another format"),
        "a.jdx": (b"x,y\n1,2\n", "another format"),
        "a.hips": (b"x,y\n1,2\n", "another format"),
        "a.xyz": (b"abc", "format is not known"),
        "a.1": (b"", "empty"),
    }
    for name, (content, words) in files.items():
        if content is not None:
            Path(name).write_bytes(content)
        message = albedo.error("info", name)
        assert name in message
        assert words in message
    Image.new("L", (2, 2)).save("b.png", "JPEG")
    assert albedo("info", "b.png")["format"] == "JPEG"


def test_a_file_that_claims_more_than_it_holds_is_refused(albedo):
    save_envi("a.hdr", random_cube("u2"))
    albedo("convert", "a.hdr", "a.h5")
    with h5py.File("a.h5", "r+") as file:
        del file["entry/data/values"]
        file["entry/data"].create_dataset("values", (4, 10**6, 10**6), "f4", chunks=True)
    tifffile.imwrite("a.tif", random_cube("u2")[0])
    with tifffile.TiffFile("a.tif", mode="r+") as file:
        file.pages[0].tags["ImageWidth"].overwrite(60_000)
    Image.new("L", (8, 8)).save("a.jpg")
    Path("a.jpg").write_bytes(Path("a.jpg").read_bytes().replace(b"\x08\0\x08\0\x08", b"\x08\x50\0\x50\0"))
    Path("a.img.gz").write_bytes(gzip.compress(Path("a.img").read_bytes()))
    assert np.array_equal(as_read(albedo, "a.img.gz"), random_cube("u2"))
    Path("a.hdr").write_text(Path("a.hdr").read_text().replace("lines = 37", "lines = 2000000000"))
    for name in ("a.h5", "a.tif", "a.jpg", "a.img.gz"):
        assert "it claims" in albedo.error("info", name)


def test_results_are_the_same_in_a_german_locale(albedo, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    german = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    Path("in.csv").write_text("id;1000,5;1001,5;1002,5\na;0,25;1234,5;1e-3\n")
    albedo("convert", "in.csv", "out.jdx", env=german)
    albedo("convert", "out.jdx", "out.csv", env=german)
    assert Path("out.csv").read_text() == "id,1000.5,1001.5,1002.5\na,0.25,1234.5,0.001\n"


@pytest.mark.parametrize("fixed", [False, True])
def test_texts_in_hdf5_are_read_whether_their_length_is_fixed_or_not(albedo, fixed):
    def retyped(texts):
        return np.char.encode(np.array(texts, str), "utf-8") if fixed else np.array(texts, h5py.string_dtype("ascii"))

    def retype_attributes(_, node):
        for name, value in node.attrs.items():
            if np.asarray(value).dtype.kind in "OU":
                node.attrs[name] = retyped(value)

    Path("in.csv").write_text("label,quantity,500,510,520\nwheat,absorbance,1,2,3\nrye,absorbance,4,5,6\n")
    albedo("convert", "in.csv", "a.h5")
    with h5py.File("a.h5", "r+") as file:
        assert file.attrs["albedo_kind"] == "table"
        retype_attributes("/", file)
        file.visititems(retype_attributes)
        del file["entry/data/columns/label"]
        file["entry/data/columns/label"] = retyped(["wheat", "rye"])
        assert isinstance(file.attrs["albedo_kind"], bytes) == fixed
    albedo("convert", "a.h5", "out.csv")
    assert Path("out.csv").read_text() == Path("in.csv").read_text()


def test_a_few_wavelengths_with_thousands_separators_are_not_taken_for_names(albedo):
    Path("few.csv").write_text('id,"1,100","1,200","1,300"\na,0.25,0.5,0.75\n')
    assert "column 2 is headed '1,100'; write the number without thousands" in albedo.error("info", "few.csv")
