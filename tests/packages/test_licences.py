import re
from pathlib import Path

import licences
import pytest
from bundle import FROM_SYSTEM
from licences import Refused, Source
from outside import BUILD, run

LIBRARIES = Path("/usr/lib", run("cc", "-print-multiarch").strip())


def source(*paragraphs, name="sample"):
    terms = "".join(f"\nFiles: {files}\nCopyright: Someone\nLicense: {licence}\n" for files, licence in paragraphs)
    Path("copyright").write_text(f"Format: 1.0\n{terms}")
    return Source(name, "1", Path("copyright"))


@pytest.mark.parametrize("licence", ["Expat", "apache-2.0 AND Zlib", "GPL-2+ or Expat", "GPL-2 or MIT, and Zlib"])
def test_allowed_terms_pass(licence):
    licences.check(source(("*", licence), ("debian/*", "GPL-3")), shared=False)


@pytest.mark.parametrize(
    "licence", ["GPL-2+", "AGPL-3", "Expat and GPL-2", "MIT or Zlib, and GPL-2", "GPL-3 with GCC exception", "Own", ""]
)
def test_other_terms_are_refused_even_on_one_file(licence):
    with pytest.raises(Refused, match=r"sample may not be bundled.*src/one\.c"):
        licences.check(source(("*", "Expat"), ("debian/rules\n src/one.c", licence)), shared=True)


def test_the_lgpl_must_stay_shared():
    licences.check(source(("*", "LGPL-2.1+")), shared=True)
    with pytest.raises(Refused, match="compiled in"):
        licences.check(source(("*", "LGPL-2.1+")), shared=False)


def test_files_are_left_out_only_for_their_own_source():
    terms = [("*", "Expat"), ("src/udev/udevd.c", "GPL-2+")]
    licences.check(source(*terms, name="systemd"), shared=True)
    with pytest.raises(Refused):
        licences.check(source(*terms), shared=True)


def test_unknown_terms_are_refused():
    with pytest.raises(Refused, match="states no licence"):
        licences.check(source(), shared=True)
    Path("text").write_text("Now under the GPL.")
    with pytest.raises(Refused, match="free text"):
        licences.check(Source("libzip", "1", Path("text")), shared=True)
    with pytest.raises(Refused, match="no Debian package"):
        licences.source_of_file(Path("text"))


@pytest.mark.parametrize("library", ["libjbig.so.0", "libgomp.so.1"])
def test_real_libraries_under_the_gpl_are_refused(library):
    with pytest.raises(Refused, match=r"GPL|free text"):
        licences.gather("libalbedo", [LIBRARIES / library], Path("terms"))
    assert not Path("terms").exists()


def loaded_by(file):
    found = re.findall(r"(\S+) => (\S+)", run("ldd", file))
    return [Path(path) for name, path in found if not FROM_SYSTEM.fullmatch(name)]


def test_all_that_the_library_loads_may_be_bundled():
    others = [path for path in loaded_by(BUILD / "lib/libalbedo.so.0") if path.name != "libgomp.so.1"]
    licences.gather("libalbedo", others, Path("terms"))
    assert re.search("^xgboost 1", Path("terms/README.txt").read_text(), re.MULTILINE)
    assert "Lesser General Public License" in Path("terms/common-licenses/LGPL-2.1").read_text()


@pytest.mark.parametrize(
    ("own", "target"), [("libalbedo", "albedo_api"), ("libalbedo-predict", "albedo_runtime"), ("albedo", "albedo")]
)
def test_all_code_that_is_compiled_in_is_declared(own, target):
    link = run("ninja", "-C", BUILD, "-t", "commands", target).splitlines()
    words = next(line for line in reversed(link) if f" -o {'bin/' if own == 'albedo' else ''}" in line).split()
    objects = [word for word in words if word.endswith(".o")]
    headers = re.findall(r"usr/include/\S+", run("ninja", "-C", BUILD, "-t", "deps", *objects))
    files = {str(Path("/", header).resolve()) for header in headers}
    files |= {str(Path(word).resolve()) for word in words if word.startswith("/usr") and word.endswith(".a")}
    owners = {line.split(":")[0] for line in run("dpkg-query", "--search", *files).splitlines()}
    used = {licences.source_of_package(owner).name for owner in owners}

    declared = {licences.source_of_package(name).name for name in licences.POLICY["compiled_in"][own]}
    # The headers of these only declare what a shared library holds.
    linked = [Path(word) for word in words if re.fullmatch(r"/usr/.*\.so[\d.]*", word)]
    linked += [path for each in linked if "httplib" in each.name for path in loaded_by(each)]
    shared = {licences.source_of_file(path).name for path in linked}
    assert declared <= used
    assert used - declared - shared <= {"gcc-12", "glibc", "linux", "tiff"}
