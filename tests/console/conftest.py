import pytest
from command import Albedo
from served import Served


@pytest.fixture
def albedo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALBEDO_HOME", str(tmp_path / "home"))
    return Albedo()


@pytest.fixture
def serve(albedo):
    started = []
    yield lambda *options: started.append(Served(*options)) or started[-1]
    for each in started:
        if each.process.returncode is None:
            each.close()


@pytest.fixture
def console(serve):
    return serve()
