"""Places to try a package in, from which neither the checkout nor its build can be seen."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["ALBEDO_BUILD"])
PACKAGES = Path(os.environ["ALBEDO_PACKAGES"])
EXAMPLES = SOURCE / "examples"
VERSION = re.search(r"\d[\d.]+", (SOURCE / "cmake/version.cmake").read_text())[0]
FROM_SYSTEM = {"libc", "libdl", "libm", "libpthread", "libgcc_s", "libstdc++"}


def run(*words, status=0, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout[-6000:] + done.stderr[-6000:]
    return done.stdout if status == 0 else done.stderr


def require(condition, reason):
    if not condition:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def package(pattern):
    (file,) = PACKAGES.glob(pattern)
    return file


def users_environment():
    return {name: value for name, value in os.environ.items() if not name.startswith(("ALBEDO", "LD_", "PYTHONPATH"))}


def hidden(*words, env=None, **options):
    """Runs a command with empty folders over the source and the build. The tools in build/ stay."""
    namespace = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]
    require(subprocess.run([*namespace, "true"]).returncode == 0, "this computer allows no mount namespace")
    folders = [BUILD, *(path for path in SOURCE.iterdir() if path.is_dir() and path.name != "build")]
    script = 'while [ "$1" != -- ]; do mount -t tmpfs none "$1"; shift; done; shift; exec "$@"'
    environment = users_environment() | {"ALBEDO_HOME": str(Path("home").resolve())} | (env or {})
    return run(*namespace, "sh", "-ec", script, "hide", *folders, "--", *words, env=environment, **options)


def snapshot(folder):
    """The URL of a new repository with the checkout's files as they are now."""
    for name in run("git", "-C", SOURCE, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (SOURCE / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--message=Snapshot")
    return folder.resolve().as_uri()


def seeds(output):
    """The id, length, class and confidence of each seed that classify_trays prints."""
    rows = re.findall(r"^(c\d+-s\d+) ([\d.]+) mm (\w+) ([\d.]+)$", output, re.MULTILINE)
    return [(name, float(length), label, float(confidence)) for name, length, label, confidence in rows]


def assert_main_job(output):
    """It must have found what the C++ example finds in the build tree."""
    expected = seeds(run(BUILD / "bin/classify_trays", env=os.environ | {"ALBEDO_HOME": str(Path("own").resolve())}))
    assert len(expected) > 20
    assert seeds(output) == [pytest.approx(seed, abs=0.011) for seed in expected]


def assert_stands_alone(folder):
    """Every library in an unpacked package finds all it needs there, and nothing names the checkout."""
    files = [file for file in folder.rglob("*") if file.is_file()]
    libraries = [file for file in files if ".so" in file.suffixes and file.name != "genicam.so"]
    assert len(libraries) > 10
    for library in libraries:
        for name, path in re.findall(r"(\S+) => (\S+)", run("ldd", library)):
            assert name.partition(".")[0] in FROM_SYSTEM or Path(path).resolve().is_relative_to(folder.resolve()), name
    assert_no_paths(files)
    names = {file.name for file in files}
    assert {"genicam.so", "LICENSE", "hdf5.txt", "libusb-1.0.txt", "xgboost.txt", "LGPL-2.1"} <= names


def assert_no_paths(files):
    for file in files:
        content = file.read_bytes()
        assert bytes(SOURCE) + b"/" not in content, file
        assert bytes(BUILD) not in content, file


class FreshRoot:
    """A minimal Debian 12, from the mirror that this computer's apt uses."""

    ENTER = """
        mount --rbind "$1" "$1" && cd "$1" && shift
        for tools in $LENT; do mkdir -p $tools && mount -o bind,ro /$tools $tools; done
        mount -t proc proc proc
        mount -t sysfs -o ro sysfs sys
        mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
        mount -t tmpfs tmpfs dev/shm
        pivot_root . . && umount --lazy . && cd /root
        bash -ec "$1" || exit
    """
    PATH = "/usr/local/bin:/usr/sbin:/usr/bin"

    # Where compilers are kept that are newer than Debian's.
    TOOLS = ("opt", "usr/local", "usr/lib/jvm")

    def __init__(self, path, with_compilers=False):
        require(os.geteuid() == 0, "debootstrap needs root")
        self.path, self.home = path, path / "root"
        targets = ["Origin: Debian", "Codename: bookworm", "Component: main"]
        mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", *targets).split()[0]
        run("debootstrap", "--variant=minbase", "bookworm", path, mirror)
        (path / "etc/hosts").write_text("127.0.0.1 localhost\n")
        (path / "etc/apt/apt.conf.d/proxy").write_text(run("apt-config", "dump", "Acquire::http", "Acquire::https"))
        (path / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")  # No package may start a service.
        (path / "usr/sbin/policy-rc.d").chmod(0o755)
        # The registries may be reached through a cache that only this computer's certificates vouch for.
        shutil.copy("/etc/ssl/certs/ca-certificates.crt", path / "etc/host.crt")
        self.lent = ()
        self.install("ca-certificates")
        if with_compilers:
            self.install("libc6-dev")
            self.lent = [folder for folder in self.TOOLS if Path("/", folder).exists()]
            shutil.copytree("/etc/ld.so.conf.d", path / "etc/ld.so.conf.d", dirs_exist_ok=True)
            self("ldconfig")

    def __call__(self, script):
        environment = {name: value for name, value in os.environ.items() if re.search("(?i)_proxy$|INDEX_URL$", name)}
        environment |= {"PATH": self.PATH, "HOME": "/root", "LANG": "C.UTF-8", "DEBIAN_FRONTEND": "noninteractive"}
        environment |= {"LENT": " ".join(self.lent)}
        environment |= dict.fromkeys(["SSL_CERT_FILE", "PIP_CERT", "MAMBA_SSL_VERIFY"], "/etc/host.crt")
        namespace = ["unshare", "--mount", "--pid", "--kill-child"]
        return run(*namespace, "bash", "-ec", self.ENTER, "enter", self.path, script, env=environment)

    def install(self, *packages):
        self(f"apt-get update -qq && apt-get install -y -qq --no-install-recommends {' '.join(packages)}")


def copy_consumer(folder):
    shutil.copytree(Path(__file__).with_name("consumer"), folder)
    shutil.copy(EXAMPLES / "classify_trays.cpp", folder)
