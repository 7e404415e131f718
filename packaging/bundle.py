"""Makes a binding's native code independent of the build tree and of the system's libraries.

bundle.py BUILD WRAPPER LIBRARIES LICENCES rewrites the library WRAPPER in place, and fills the two folders.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import licences
from licences import Refused

HERE = Path(__file__).resolve().parent
LIBALBEDO = "libalbedo.so.0"
OPENMP = "libgomp.so.1"
# A process can hold only one of each of these, and every system has them.
FROM_SYSTEM = re.compile(r"(ld-linux[\w-]*|lib(c|dl|m|pthread|rt|gcc_s|stdc\+\+))\.so\.\d+")


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed(library: Path) -> list[str]:
    return [name for name in run("patchelf", "--print-needed", library).split() if not FROM_SYSTEM.fullmatch(name)]


def closure(library: Path, replacements: dict[str, Path]) -> dict[str, Path]:
    """All that a library needs, directly or not, by soname."""
    places = {name: Path(path) for name, path in re.findall(r"(\S+) => (/.*) \(0x", run("ldd", library))} | replacements
    found: dict[str, Path] = {}
    waiting = needed(library)
    while waiting:
        name = waiting.pop()
        if name not in places:
            raise Refused(f"{library} needs {name}, which is missing")
        if name not in found:
            found[name] = places[name]
            waiting += needed(places[name])
    return found


def private_names(libraries: dict[str, Path]) -> dict[str, str]:
    """The loader takes two libraries of one name for the same, so these names belong to just this set of files."""
    digest = hashlib.sha256()
    for _, file in sorted(libraries.items()):
        digest.update(file.read_bytes())
    mark = f"-albedo{digest.hexdigest()[:8]}.so"
    return {name: file.name.replace(".so", mark, 1) for name, file in libraries.items()}


def relink(library: Path, names: dict[str, str], folder: Path) -> None:
    """Makes a library take those of `names` from `folder`."""
    run("strip", "--strip-unneeded", library)
    # One change a call, since patchelf 0.14 can spoil a file when given several.
    run("patchelf", "--set-rpath", Path("$ORIGIN", os.path.relpath(folder, library.parent)), library)
    for name in needed(library):
        if name in names:
            run("patchelf", "--replace-needed", name, names[name], library)


def check_links(library: Path) -> None:
    report = subprocess.run(["ldd", "-r", library], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if report.returncode or re.search("not found|undefined symbol|no version information", report.stdout):
        raise Refused(f"the bundled {library.name} would not load:\n{report.stdout}")


def build_serial_openmp(folder: Path) -> Path:
    source, library = HERE / "serial_openmp.c", folder / "libserial-openmp.so"
    run("cc", "-O2", "-fPIC", "-shared", f"-Wl,--version-script={source.with_suffix('.map')}", source, "-o", library)
    return library


def bundle(build: Path, wrapper: Path, folder: Path, licence_folder: Path | None) -> None:
    """Without `licence_folder` only Albedo's own files are taken, which serves the machine that built them."""
    core = build / "lib" / LIBALBEDO
    with tempfile.TemporaryDirectory() as scratch:
        libraries = {LIBALBEDO: core}
        if licence_folder:
            own = libraries | {OPENMP: build_serial_openmp(Path(scratch))}
            libraries |= closure(core, own)
            libraries |= closure(wrapper, libraries)
            others = [file for name, file in libraries.items() if name not in own]
            licences.gather("libalbedo", others, licence_folder / "third-party")
            shutil.copyfile(HERE.parent / "LICENSE", licence_folder / "LICENSE")
        names = private_names(libraries)
        folder.mkdir(parents=True, exist_ok=True)
        for name, file in libraries.items():
            copy = shutil.copyfile(file, folder / names[name])
            relink(copy, names, folder)
            run("patchelf", "--set-soname", copy.name, copy)
    relink(wrapper, names, folder)
    check_links(folder / names[LIBALBEDO])

    # Plug-ins use the system's libraries, and are loaded only when they are asked for.
    for plugin in (build / "lib/albedo").glob("*.so"):
        (folder / "albedo").mkdir(exist_ok=True)
        relink(shutil.copyfile(plugin, folder / "albedo" / plugin.name), {}, folder)


if __name__ == "__main__":
    try:
        bundle(*map(Path, sys.argv[1:]))
    except Refused as refusal:
        sys.exit(str(refusal))
