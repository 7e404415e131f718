"""Other people's files, against the values that other readers found in them."""

from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pytest
from PIL import Image
from real_tables import DATA, need_real_data
from spectra import read_spectra, rows_of


@pytest.fixture(autouse=True)
def real_data():
    need_real_data()


def cube_of(albedo, path):
    albedo("convert", path, "cube.h5", "--force")
    with h5py.File("cube.h5") as file:
        data = file["entry/data"]
        return data[data.attrs["signal"]][...].astype(float), data[data.attrs["axes"][0]][...]


@pytest.mark.parametrize("name", ["opus", "spa", "spc", "jcamp"])
def test_every_block_of_every_spectrum_has_the_expected_values(albedo, name):
    folder = DATA / "spectra/formats" / name
    for row in rows_of(folder / "expected.csv"):
        albedo("convert", folder / row["file"], "out.csv", "--block", row["block"], "--force")
        x, (y,), _ = read_spectra("out.csv")
        (block,) = (each for each in albedo("info", folder / row["file"])["blocks"] if each["name"] == row["block"])
        assert block["points"] == len(y) == int(row["points"]), row
        found = {"first_x": x[0], "last_x": x[-1], "first_y": y[0], "last_y": y[-1]}
        found |= {"sum_y": block["sum"], "sum_abs_y": np.abs(y).sum()}
        assert found == pytest.approx({key: float(row[key]) for key in found}, rel=2e-7), row


@pytest.mark.parametrize(
    ("name", "quantity", "unit"),
    [
        ("opus/MMP_2107_Test1.001", "absorbance", "1/cm"),
        ("opus/peach_juice.0", "reflectance", "1/cm"),
        ("opus/background.0", "counts", "1/cm"),
        ("spa/ftir_polyethylene_reflectance_adjustment_not_working.spa", "percent", "1/cm"),
        ("spc/Ft-ir.spc", "percent_transmittance", "1/cm"),
        ("spc/nir.spc", "kubelka_munk", "nm"),
        ("spc/DOERNER.spc", "unstated", "index"),
        ("jcamp/BRUKER1.JCM", "percent_transmittance", "1/cm"),
        ("jcamp/sqzdupd1.jdx", "transmittance", "1/cm"),
        ("jcamp/blckpac1.jdx", "absorbance", "nm"),
        ("jcamp/o01.jdx", "unstated", "index"),
    ],
)
def test_unit_and_quantity_travel_with_a_spectrum(albedo, name, quantity, unit):
    source = DATA / "spectra/formats" / name
    for target in ("out.csv", "out.jdx", "out.h5"):
        albedo("convert", source, target)
        info = albedo("info", target)
        assert (info["quantity"], info["axis_unit"]) == (quantity, unit)


def test_a_block_of_opus_has_its_own_parameters(albedo):
    info = albedo("info", DATA / "spectra/formats/opus/brukeropus_file.0")
    blocks = {block["name"]: block["parameters"] for block in info["blocks"]}
    assert list(blocks) == ["AB", "ScSm", "ScRf", "IgSm", "IgRf", "PhSm"]
    assert (info["parameters"]["GFW"], blocks["IgRf"]["GFW"], blocks["IgSm"]["CSF"]) == ("25", "1", "0.04")


def test_interferograms_give_the_vendors_spectra(albedo):
    for case in rows_of(DATA / "spectra/interferograms/agreement.csv"):
        folder = DATA / "spectra/interferograms" / case["case"]
        source = DATA / "spectra" / rows_of(folder / "parameters.csv")[0]["value"]
        block = ["--block", "IgRf"] if case["case"].endswith("reference") else []
        albedo("spectrum", source, "--out", "beam.csv", "--force", *block)
        x, (y,), _ = read_spectra("beam.csv")
        vendor = np.loadtxt(folder / "vendor_spectrum.csv", delimiter=",", skiprows=1)
        assert x == pytest.approx(vendor[:, 0], abs=1e-3)
        error = np.linalg.norm(y - vendor[:, 1]) / np.linalg.norm(vendor[:, 1])
        print(f"{case['case']}: {error:.2e}")
        assert error < 1.1 * float(case["rel_rms"]), case


def test_the_window_of_an_omnic_ratio_is_found_and_a_contradicted_transform_is_refused(albedo):
    folder = DATA / "spectra/formats"
    for name, window in {"2-BaSO4_0.SPA": "norton-beer-strong", "ftir_poly*": "happ-genzel"}.items():
        result = albedo("spectrum", next(folder.glob(f"spa/{name}")), "--out", "beam.csv", "--force")
        assert result["apodisation"] == window
        assert result["difference"] < 1e-3
    Path("other.0").write_bytes((folder / "opus/brukeropus_file.0").read_bytes().replace(b"B3\0\0", b"BX\0\0"))
    assert "differs by" in albedo.error("spectrum", "other.0", "--out", "no.csv")
    assert "no interferogram" in albedo.error("spectrum", folder / "spa/sample1.spa", "--out", "no.csv", status=2)


def test_envi_cubes_have_the_expected_values(albedo):
    folder = DATA / "images/envi"
    for row in rows_of(folder / "expected.csv"):
        for name in (row["header"], row["data"]):
            cube, _ = cube_of(albedo, folder / name)
            assert cube.shape == (int(row["bands"]), int(row["lines"]), int(row["samples"]))
            probe = cube[int(row["probe_band"]), int(row["probe_line"]), int(row["probe_sample"])]
            found = {"min": cube.min(), "max": cube.max(), "sum": cube.sum(), "probe_value": probe}
            found |= {"first": cube.flat[0], "last": cube.flat[-1]}
            assert found == pytest.approx({key: float(row[key]) for key in found}, rel=2e-7), row
    for header in (folder / "headers-only").iterdir():
        assert ("ESRI" if header.stem == "arcgis" else "no data file") in albedo.error("info", header)


def test_hips_images_have_the_expected_values(albedo):
    folder = DATA / "images/cubes/hips"
    rows = rows_of(folder / "expected.csv")
    cubes = {name: cube_of(albedo, folder / name) for name in {row["file"] for row in rows}}
    for row in rows:
        cube, wavelengths = cubes[row["file"]]
        assert cube.shape == (int(row["bands"]), int(row["rows"]), int(row["cols"]))
        band = cube[int(row["band"])]
        found = {"min": band.min(), "max": band.max(), "mean": band.mean(), "first": band[0, 0], "last": band[-1, -1]}
        found |= {
            "centre": band[band.shape[0] // 2, band.shape[1] // 2],
            "wavelength_nm": wavelengths[int(row["band"])],
        }
        assert found == pytest.approx({key: float(row[key]) for key in found}, rel=2e-6), row
    info = albedo("info", folder / "calibratedImage.hips")
    assert (info["quantity"], info["axis_unit"], info["mm_per_pixel"]) == ("percent", "nm", 0.04)


def test_every_table_loads_unedited(albedo):
    tables = [*DATA.glob("spectra/[cr]*/*/*.csv"), *DATA.glob("images/tables/*/*.csv")]
    assert len(tables) >= 16
    for path in tables:
        lines = [line for line in path.read_text("utf-8-sig").splitlines() if line.strip(",")]
        info = albedo("info", path)
        assert info["rows"] == len(lines) - 1, path
        assert info["points"] + len(info["columns"]) == lines[0].count("\t" if "\t" in lines[0] else ",") + 1, path


def test_workbooks_have_the_cells_that_openpyxl_finds_alone_and_as_a_folder(albedo):
    folder = DATA / "images/tables/grassland-seeds-videometer/exports"
    albedo("convert", folder, "all.csv")
    joined = rows_of("all.csv")
    assert len(joined) == 1195
    for path in folder.iterdir():
        names, *rows = openpyxl.load_workbook(path).active.values
        ours = [row for row in joined if row["file"] == path.name]
        assert albedo("info", path)["rows"] == len(ours) == len(rows)
        for row, cells in zip(ours, rows, strict=True):
            assert [row[n] if isinstance(c, str) else float(row[n]) for n, c in zip(names, cells, strict=True)] == list(
                cells
            )


def test_a_folder_of_bands_is_a_cube(albedo):
    folder = DATA / "images/cubes/salami/day01"
    cube, _ = cube_of(albedo, folder)
    assert np.array_equal(cube, [np.array(Image.open(path)) for path in sorted(folder.iterdir())])
