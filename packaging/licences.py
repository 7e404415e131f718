"""Checks third-party code against licences.toml, by its Debian copyright files, and gathers those files."""

import hashlib
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

POLICY = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
COMMON_LICENCES = Path("/usr/share/common-licenses")
INTRODUCTION = """\
Albedo is under the Apache License 2.0. This package also holds the software below, as Debian built it. The terms of
each are in the file of its name, and `apt-get source NAME=VERSION` fetches its source. A shared library among them may
be replaced with your own build, under the same file name.

"""
JPEG_CREDIT = "\nThis software is based in part on the work of the Independent JPEG Group.\n"


class Refused(Exception):
    """Something may not be packaged."""


@dataclass(frozen=True, order=True)
class Source:
    """A Debian source package."""

    name: str
    version: str
    copyright: Path


def _query(*words: str) -> str:
    return subprocess.run(["dpkg-query", *words], capture_output=True, text=True).stdout


def source_of_package(package: str) -> Source:
    fields = _query("--show", "--showformat=${source:Package} ${source:Version}\n", package).split()
    if not fields:
        raise Refused(f"the Debian package {package} is not installed")
    return Source(fields[0], fields[1], Path("/usr/share/doc", package.partition(":")[0], "copyright"))


def source_of_file(file: Path) -> Source:
    # dpkg knows some files of /usr/lib by their old place in /lib.
    path = str(file.resolve())
    owner = _query("--search", path, path.removeprefix("/usr")).partition(": ")[0]
    if not owner:
        raise Refused(f"{file} is from no Debian package, so its licence is unknown")
    return source_of_package(owner)


def _terms(source: Source) -> Iterator[tuple[str, str]]:
    """Each licence that covers a part of the library, with the first file that it covers."""
    text = source.copyright.read_text()
    if not text.startswith("Format:"):
        reading = POLICY["free_text"].get(source.name, {})
        if reading.get("sha256") != hashlib.sha256(source.copyright.read_bytes()).hexdigest():
            raise Refused(f"{source.copyright} is free text that is new or has changed; read it, and see licences.toml")
        yield reading["licence"], "*"
        return
    outside = ["debian/*", *POLICY["outside"].get(source.name, [])]
    for paragraph in re.split(r"\n\s*\n", text):
        files = re.search(r"^Files:(.*(?:\n[ \t].*)*)", paragraph, re.MULTILINE | re.IGNORECASE)
        licence = re.search(r"^License:(.*)", paragraph, re.MULTILINE | re.IGNORECASE)
        for file in files[1].split() if files else []:
            if not any(fnmatchcase(file, pattern) for pattern in outside):
                yield licence[1].strip() if licence else "no licence", file
                break


def _is_met(expression: str, allowed: set[str]) -> bool:
    """In a copyright file "and" binds closer than "or", unless a comma precedes it."""
    return all(
        any(set(choice.split(" and ")) <= allowed for choice in re.split(r",? or ", part))
        for part in expression.lower().split(", and ")
    )


def check(source: Source, *, shared: bool) -> None:
    allowed = {name.lower() for name in POLICY["allowed"] + (POLICY["allowed_if_shared"] if shared else [])}
    terms = list(_terms(source))
    if not terms:
        raise Refused(f"{source.copyright} states no licence")
    for licence, file in terms:
        if not _is_met(licence, allowed):
            use = "bundled" if shared else "compiled in"
            raise Refused(f"{source.name} may not be {use}: {source.copyright} puts {file} under {licence}")


def gather(own: str, shared: Iterable[Path], folder: Path) -> list[Source]:
    """Checks what is compiled into Albedo's file `own` and what ships beside it, and writes their terms to `folder`."""
    compiled_in = [source_of_package(package) for package in POLICY["compiled_in"][own]]
    beside = [source_of_file(library) for library in shared]
    for source in compiled_in:
        check(source, shared=False)
    for source in beside:
        check(source, shared=True)

    sources = sorted({source.name: source for source in compiled_in + beside}.values())
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        shutil.copyfile(source.copyright, folder / f"{source.name}.txt")
        # Debian's files only point to the long licences.
        for name in re.findall(rf"{COMMON_LICENCES}/([\w.-]*\w)", source.copyright.read_text()):
            if (COMMON_LICENCES / name).exists():
                (folder / COMMON_LICENCES.name).mkdir(exist_ok=True)
                shutil.copyfile(COMMON_LICENCES / name, folder / COMMON_LICENCES.name / name)
    listing = "".join(f"{source.name} {source.version}\n" for source in sources)
    credit = JPEG_CREDIT if any(source.name == "libjpeg-turbo" for source in sources) else ""
    (folder / "README.txt").write_text(INTRODUCTION + listing + credit)
    return sources


if __name__ == "__main__":
    # For debian/rules: OWN FOLDER. Prints the value of Built-Using.
    try:
        print(", ".join(f"{each.name} (= {each.version})" for each in gather(sys.argv[1], [], Path(sys.argv[2]))))
    except Refused as refusal:
        sys.exit(str(refusal))
