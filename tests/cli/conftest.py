import pytest
from command import Albedo


@pytest.fixture
def albedo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALBEDO_HOME", str(tmp_path / "home"))
    return Albedo()
