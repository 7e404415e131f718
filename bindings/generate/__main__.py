"""Writes what SWIG cannot: each language's names, comments, properties and type hints.

Usage: generate API.xml LANGUAGE FOLDER
"""

import sys
from pathlib import Path

from . import csharp, java, python
from .api import read_api

description, language, folder = sys.argv[1:]
write = {"csharp": csharp.files, "java": java.files, "python": python.files}[language]
for name, lines in write(read_api(Path(description))).items():
    path = Path(folder, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n")
