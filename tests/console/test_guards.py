import gzip
import json
import re
import socket
from pathlib import Path

import pytest
from served import HEAD, OPENAPI

ROUTES = [(method.upper(), re.sub(r"\{\w+\}", "1", path)) for path, item in OPENAPI["paths"].items() for method in item]
PAGE = [("GET", "/"), ("GET", "/page/1/main.js")]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": None}, 401),
        ({"Authorization": "Bearer "}, 401),
        ({"Authorization": "Bearer " + "0" * 40}, 401),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "elsewhere.example"}, 403),
        ({"Host": "localhost.elsewhere.example", "Origin": "http://localhost.elsewhere.example"}, 403),
    ],
)
def test_every_route_refuses_strangers(console, headers, status):
    for method, path in ROUTES + PAGE:
        assert console.send(method, path, headers=headers)[0].status == status, path
    assert console.send("POST", "/api/instruments", json.dumps({"address": HEAD}), headers)[0].status == status
    assert console("GET", "state")["instruments"] == []


def test_the_token_must_be_whole_and_may_be_in_the_address(console):
    token, without = console.token, {"Authorization": None}
    for given, status in ((token, 200), (token[:-1], 401), (token * 2, 401), ("", 401)):
        for path in (f"/?token={given}", f"/api/state?token={given}", f"/page/{given}/main.js"):
            assert console.send("GET", path, headers=without)[0].status == status
    own = {"Host": f"localhost:{console.port}", "Origin": f"http://localhost:{console.port}"}
    reply, _ = console.send("GET", "/", headers=own)
    assert reply.status == 200
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
    assert "unsafe" not in reply.headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in reply.headers


def test_tokens_are_random_unless_a_file_gives_one(serve, albedo):
    assert serve().token != serve().token
    Path("token").write_text("a-fixed-token-for-the-lab\r\n")
    assert serve("--token-file", "token").token == "a-fixed-token-for-the-lab"
    for weak in ("", "short", "it has spaces in the middle", "<script>aaaaaaaaaaaaaaaa"):
        Path("token").write_text(weak)
        assert "16 to 256" in albedo.error("console", "--port", 0, "--token-file", "token", status=2)


def test_it_listens_on_one_loopback_address_unless_told_otherwise(serve, albedo):
    console = serve()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", console.port))
    assert "cannot listen" in albedo.error("console", "--port", console.port)

    other = serve("--host", "127.0.0.2", "--name", "Bench-3")
    for name, status in (("127.0.0.2", 200), ("bench-3:80", 200), ("bench-4", 403)):
        assert other.send("GET", "/api/state", headers={"Host": name}, host="127.0.0.2")[0].status == status


def test_nothing_outside_the_folder_is_read_or_written(console, albedo, tmp_path):
    at = console.calibrated()
    console.measure(at, "run")
    albedo("measure", HEAD, "--out", "outer")
    for name in ("outer.csv", "outer.toml", "outer.model"):
        Path(name).write_text("nm,R\n400,0.9\n900,0.9\n")
    Path("lab/linked").symlink_to(tmp_path / "outer")
    Path("lab/linked.csv").symlink_to(tmp_path / "outer.csv")
    Path("lab/linked.model").symlink_to(tmp_path / "outer.model")
    Path("lab/dangling.csv").symlink_to(tmp_path / "new.csv")
    Path("lab/run/labels.jsonl").symlink_to(tmp_path / "outer.csv")

    def everything():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = everything()
    for outer in ("../outer", str(tmp_path / "outer"), "..\\outer", "run/../../outer", "linked"):
        for path, content in [
            (f"{at}/measurement", {"run": outer, "resume": True, "count": 2}),
            (f"{at}/measurement", {"run": "new", "model": outer}),
            (f"{at}/procedure", {"plates": {"white": f"{outer}.csv"}}),
            (f"{at}/procedure", {"tiles": [f"{outer}.csv"]}),
            ("instruments", {"address": f"{HEAD}&samples={outer}.csv"}),
            ("instruments", {"address": f"{HEAD}& SAMPLES\u00a0={outer}.csv"}),
            ("training", {"model": outer, "runs": ["run"]}),
            ("training", {"model": "new", "runs": [outer]}),
        ]:
            assert "console's folder" in console("POST", path, content, 403)
    console("POST", f"{at}/procedure", {"kind": "qualification", "profile": "../outer.toml"}, 403)
    for address in ("../outer.toml", f"serial:{tmp_path}/outer.csv", f"serial:/dev/..{tmp_path}/outer.csv"):
        console("POST", "instruments", {"address": address}, 403)
    for path in ("runs/..", "runs/%2e%2e", "runs/linked", "runs/run/export/run.zip", "models/linked/file"):
        console("GET", path, status=403)
    for path in ("runs/..%2Fouter", "runs/../outer", "models/..%2Fouter/file", "../page/x/..%2F..%2Fouter.csv"):
        console("GET", path, status=404)
    console("POST", "runs/run/labels", {"seeds": ["c0001-s001"], "label": "a"}, 403)
    console("PUT", "files/dangling.csv", b"x", 403)
    console("PUT", "files/..%2Fnew.csv", b"x", 404)
    assert console("GET", "runs")["runs"] == []
    assert everything() == before


def test_an_oversized_body_is_refused_however_it_is_sent(console):
    def padded(size):
        return json.dumps({"address": HEAD}).encode().ljust(size)

    large = padded(2**20 + 1)
    for body, headers in (
        (large, {}),
        (iter([large]), {}),
        (gzip.compress(padded(2**26)), {"Content-Encoding": "gzip"}),
    ):
        assert console.send("POST", "/api/instruments", body, headers)[0].status == 413
    assert "64 MB" in console("PUT", "files/large.csv", bytes(2**26 + 1), 413)
    assert console("GET", "state")["instruments"] == []
    assert list(Path("lab").iterdir()) == []
    assert console.send("POST", "/api/instruments", padded(2**20))[0].status == 200
