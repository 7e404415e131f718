import json
import shutil
from pathlib import Path

from outside import PACKAGES, FreshRoot, assert_main_job, assert_no_paths, copy_consumer, run

# zsh completes only at a terminal. This types a command into one, with two tabs, and has it printed.
COMPLETE_IN_ZSH = r"""
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell 'autoload compinit; compinit -D; PS1=; print READ$((1))'
zpty -r shell seen '*READ1*'
zpty -w shell $'albedo meas\t--trigger ma\t\C-aprint GOT$((1)) \C-e END$((1))'
zpty -r shell seen '*END1*'
print -r -- ${seen##*GOT1}
"""


def test_lintian_has_no_warning_and_no_file_names_the_build():
    run("lintian", "--fail-on", "error,warning", *PACKAGES.glob("*.deb"))
    for deb in PACKAGES.glob("*.deb"):
        run("dpkg-deb", "--extract", deb, "all")
    assert_no_paths(file for file in Path("all").rglob("*") if file.is_file())


def test_they_install_and_do_the_main_job_in_a_fresh_root(tmp_path):
    root = FreshRoot(tmp_path / "root")
    for deb in PACKAGES.glob("*.deb"):
        shutil.copy(deb, root.home)

    def loaded_drivers():
        return [driver["name"] for driver in json.loads(root("albedo drivers --json"))["drivers"] if driver["loaded"]]

    root.install("./albedo_*.deb", "./libalbedo0_*.deb")
    demo = json.loads(root("albedo demo --out demo --size 800 --json"))
    assert min(demo["head"]["accuracy"], demo["ftnir"]["accuracy"]) > 0.95
    assert "genicam" not in loaded_drivers()
    assert (root.path / "usr/share/doc/libalbedo0/third-party/hdf5.txt.gz").exists()

    root.install("./*.deb", "bash-completion", "cmake", "g++", "make", "man-db", "pkgconf", "zsh")
    assert "genicam" in loaded_drivers()
    assert "uaccess" in (root.path / "usr/lib/udev/rules.d/70-albedo.rules").read_text()
    assert "albedo calibrate" in root("man albedo")
    assert "_albedo" in root(
        ". /usr/share/bash-completion/bash_completion; __load_completion albedo; complete -p albedo"
    )
    (root.home / "complete.zsh").write_text(COMPLETE_IN_ZSH)
    assert "albedo measure --trigger manual" in root("timeout 300 zsh complete.zsh")

    copy_consumer(root.home / "consumer")
    root("cmake -S consumer -B out '-DCOMPONENTS=sdk;predict;plugin' && cmake --build out")
    assert_main_job(root("out/classify_trays"))
    assert_main_job(
        root("g++ -std=c++20 consumer/*.cpp $(pkg-config --cflags --libs albedo) && ALBEDO_HOME=other ./a.out")
    )

    root("apt-get purge -y -qq 'albedo*' 'libalbedo*'")
    assert root("find /usr /etc -name '*albedo*'") == ""
