"""Fills the wheel, for hatchling.

`pip install` compiles Albedo for the libraries of the computer that it runs on. packaging/build names a finished build
in ALBEDO_BUNDLE, and gets a wheel that carries them.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).parent))
from bundle import bundle


def compile_binding(source: Path, build: Path) -> None:
    settings = ["CMAKE_BUILD_TYPE=Release", "ALBEDO_BINDINGS=python", "ALBEDO_TOOLS=OFF"]
    options = [f"-D{setting}" for setting in [*settings, f"Python3_EXECUTABLE={sys.executable}"]]
    options += shlex.split(os.environ.get("CMAKE_ARGS", ""))
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    subprocess.run(["cmake", "-G", "Ninja", "-S", source, "-B", build, *options], check=True)
    subprocess.run(["cmake", "--build", build, "--parallel", jobs], check=True)


class WheelHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("Albedo has no editable install; put build/release/bindings/python on PYTHONPATH")
        finished = os.environ.get("ALBEDO_BUNDLE")
        build = Path(finished or Path(self.root, "build/wheel"))
        if not finished:
            compile_binding(Path(self.root), build)

        self.stage = tempfile.TemporaryDirectory()
        package, terms = Path(self.stage.name, "albedo"), Path(self.stage.name, "licences")
        extension = "_native.abi3.so"
        built = build / "bindings/python/albedo"
        shutil.copytree(built, package, ignore=shutil.ignore_patterns("__pycache__", "*.so"))
        shutil.copy(built / extension, package)
        bundle(build, package / extension, package / "libraries", terms if finished else None)

        system = f"manylinux_{platform.libc_ver()[1].replace('.', '_')}" if finished else "linux"
        build_data["tag"] = f"cp314-abi3-{system}_{platform.machine()}"
        build_data["pure_python"] = False
        build_data["force_include"][str(package)] = "albedo"
        if finished:
            build_data["force_include"][str(terms / "third-party")] = "albedo/libraries/third-party"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.stage.cleanup()
