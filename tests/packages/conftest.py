import sys

import pytest

pytest.register_assert_rewrite("outside")
from outside import SOURCE  # noqa: E402

sys.path.insert(0, str(SOURCE / "packaging"))


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
