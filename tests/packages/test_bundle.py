import shutil
from pathlib import Path

import bundle
import pytest
from licences import Refused
from outside import BUILD, assert_stands_alone, hidden, run


@pytest.mark.parametrize("booster", ["tree", "linear"])
def test_xgboost_fits_the_same_model_without_gccs_openmp(booster):
    Path("package").mkdir()
    program = Path(shutil.copy(BUILD / "bin/albedo", "package"))
    bundle.bundle(BUILD, program, Path("package/libraries"), Path("package/licences"))
    assert_stands_alone(Path("package"))

    rows = "".join(f"{'abc'[i % 3]},{i % 3 + i * 7 % 11 / 5},{i * 5 % 13},{i % 3 * i % 17}\n" for i in range(300))
    Path("rows.csv").write_text(f"label,400,500,600\n{rows}")
    Path("boost.toml").write_text(f"step = [{{use='xgboost', booster='{booster}', rounds=20}}]")
    for name, call, albedo in [("ours", hidden, program), ("system", run, BUILD / "bin/albedo")]:
        call(albedo, "train", "rows.csv", "--recipe", "boost.toml", "--out", f"{name}.model")
        call(albedo, "predict", f"{name}.model", "rows.csv", "--scores", "--out", f"{name}.csv")
    assert Path("ours.csv").read_text() == Path("system.csv").read_text()
    assert len({line.split(",", 1)[1] for line in Path("ours.csv").read_text().splitlines()}) > 20


def test_a_wrapper_that_links_a_library_under_the_gpl_is_refused():
    run("cc", "-shared", "-xc", "-", "-Wl,--no-as-needed", "-ltiff", "-o", "wrapper.so", input="")
    with pytest.raises(Refused):
        bundle.bundle(BUILD, Path("wrapper.so"), Path("libraries"), Path("licences"))
    assert not Path("libraries").exists()
