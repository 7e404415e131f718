import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from outside import BUILD, SOURCE, VERSION, assert_main_job, assert_no_paths, copy_consumer, hidden, run


@pytest.fixture
def prefix():
    run("cmake", "--install", BUILD, "--prefix", Path("first").resolve())
    copy_consumer("consumer")
    return Path("first").rename("moved").resolve()


def configure(prefix, components, **options):
    words = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCOMPONENTS={components}"]
    return hidden("cmake", "-G", "Ninja", "-S", "consumer", "-B", "out", *words, **options)


def test_find_package_builds_the_main_job(prefix):
    configure(prefix, "sdk;predict;plugin")
    hidden("cmake", "--build", "out")
    assert_main_job(hidden("out/classify_trays"))
    assert "component camera is not installed" in configure(prefix, "camera", status=1)


def test_pkg_config_builds_a_program_that_catches_errors(prefix):
    def flags(name):
        return shlex.split(hidden("pkg-config", "--cflags", "--libs", name, env={"PKG_CONFIG_LIBDIR": pkgconfig}))

    pkgconfig = str(prefix / "lib/pkgconfig")
    Path("catch.cpp").write_text("""
        #include <cstdio>
        #include <albedo/error.hpp>
        #include <albedo/model.hpp>
        #include <albedo/version.hpp>
        int main() try {
            albedo::Model::load("missing.model");
        } catch (const albedo::Error& error) {
            std::printf("%s %d", albedo::version().c_str(), static_cast<int>(error.code()));
        }
    """)
    hidden("c++", "-std=c++20", "catch.cpp", *flags("albedo"), f"-Wl,-rpath,{prefix}/lib")
    assert hidden("./a.out") == f"{VERSION} 2"
    hidden("cc", "consumer/open_model.c", *flags("albedo-predict"))
    hidden("cc", "-fsyntax-only", "-xc", "-", *flags("albedo-plugin"), input="#include <albedo/plugin.h>")


def test_the_prediction_runtime_installs_and_works_alone(prefix):
    Path("rows.csv").write_text(
        "label,400,500\n" + "".join(f"{'ab'[i % 2]},{i % 2 + i / 99},{i % 7}\n" for i in range(30))
    )
    hidden(prefix / "bin/albedo", "train", "rows.csv", "--recipe", "lda", "--out", "rows.model")
    shutil.rmtree(prefix)
    run("cmake", "--install", BUILD / "classification/predict", "--prefix", prefix)
    assert not list(prefix.rglob("libalbedo.so*"))
    assert "component sdk is not installed" in configure(prefix, "sdk", status=1)
    configure(prefix, "predict")
    hidden("cmake", "--build", "out")
    assert hidden("out/open_model", "rows.model") == "2 classes\n"


def test_the_library_finds_its_plug_ins_and_names_no_folder_of_the_build(prefix):
    drivers = json.loads(hidden(prefix / "bin/albedo", "drivers", "--json"))["drivers"]
    assert "genicam" in [driver["name"] for driver in drivers if driver["loaded"]]
    assert_no_paths(file for file in prefix.rglob("*") if file.is_file())
    assert (prefix / "share/doc/albedo/LICENSE").read_text() == (SOURCE / "LICENSE").read_text()


def test_the_library_exports_only_its_namespace_and_loads_little():
    library = BUILD / "lib/libalbedo.so.0"
    symbols = run("nm", "--dynamic", "--defined-only", "--extern-only", "--demangle", "-j", library).splitlines()
    assert [symbol for symbol in symbols if "albedo::" not in symbol] == ["ALBEDO_0"]
    assert not re.search("hdf5|opencv|blas|lapack|gfortran|curl|GL|X11|tiff|jbig", run("ldd", library))


@pytest.mark.parametrize("file", ["bin/albedo", "lib/libalbedo.so.0"])
def test_no_library_is_looked_for_in_the_working_folder(file):
    for path in re.findall(r"PATH +(.*)", run("objdump", "-p", BUILD / file)):
        assert all(folder.startswith(("/", "$ORIGIN")) for folder in path.split(":"))
