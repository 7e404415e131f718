import base64
import csv
import io
import json
import socket
import zipfile
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from openapi_spec_validator import validate
from PIL import Image
from served import HEAD, OPENAPI


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_openapi_file_is_valid_and_has_just_the_routes_that_are_served(console):
    validate(OPENAPI)
    described = [f"{method.upper()} {path}" for path, item in OPENAPI["paths"].items() for method in item]
    assert sorted(console("GET", "")["routes"]) == sorted(described)
    assert console("GET", "openapi.json") == OPENAPI


def test_every_route_does_its_job_and_answers_as_described(console, albedo):
    for path in ("", "openapi.json", "devices"):
        console("GET", path)
    at = console.connect(f"{HEAD}&mistake=white:dots&white=0.95")
    assert console("GET", at)["calibration"]["state"] == "missing"
    assert "calibrate it first" in console("POST", f"{at}/measurement", {"run": "early"}, 409)

    console("PUT", "files/white.csv", b"nm,reflectance\n400,0.95\n600,0.95\n700,0.95\n900,0.95\n")
    console("POST", f"{at}/procedure", {"plates": {"white": "white.csv", "white_serial": "W-17"}})
    assert "finish or cancel" in console("POST", f"{at}/measurement", {"run": "early"}, 409)
    assert "this is the dotted plate" in console.proceed(at)["problem"]
    view = console("POST", f"{at}/procedure/look?band=1")["view"]
    assert (view["band"], len(view["bands_nm"])) == (1, 7)
    assert view["sharpness"] > 0.3
    result = console.proceed(at)["result"]
    assert result["reference_basis"] == "certified"
    assert console("POST", f"{at}/procedure/look")["view"] is None
    assert b"W-17" in console("GET", f"history/VH-0001/{result['id']}")
    console("POST", f"{at}/procedure", {"kind": "qualification", "plates": {"white": "95%"}})
    assert console.proceed(at)["result"]["tests"]
    console("DELETE", f"{at}/procedure")
    assert [each["kind"] for each in console("GET", "history/VH-0001")["records"]] == ["calibration", "qualification"]
    assert len(console("POST", f"{at}/light-setups", {"name": "dark seeds"})["bands"]) == 7
    assert console("GET", at)["light_setups"] == ["dark seeds"]

    taught = console.measure(at, "taught", count=6, fields={"operator": "=1+1"})
    assert [(run["name"], run["kind"], run["seeds"]) for run in console("GET", "runs")["runs"]] == [
        ("taught", "head", taught["seeds"])
    ]
    seeds = console("GET", "runs/taught/seeds")["seeds"]
    amber = [seed["id"] for seed in seeds if seed["label"] == "amber"]
    console("POST", "runs/taught/labels", {"seeds": amber, "label": "gold"})
    assert {"name": "gold", "count": len(amber)} in console("GET", "runs/taught/labels")["classes"]
    assert "amber" not in {seed["label"] for seed in console("GET", "runs/taught/captures/newest")["seeds"]}

    console("DELETE", "training")
    assert console.train("first", "taught")["state"] == "done"
    model = console("GET", "models/first")
    assert model["classes"] == ["gold", "olive", "russet"]
    assert model["confusion"] == albedo("info", "lab/first.model")["confusion"]
    assert b"confusion matrix" in console("GET", "models/first/report")
    console("PUT", "files/copy.model", console("GET", "models/first/file"))
    assert [each["name"] for each in console("GET", "models")["models"]] == ["copy", "first"]

    judged = {"model": "copy", "target": "gold", "limit": 0.9}
    console("POST", f"{at}/measurement", {"run": "lot #1", "trigger": "manual", "count": 0, **judged})
    for number in (1, 2):
        console("POST", f"{at}/measurement/trigger")
        console.instrument(lambda each, number=number: each["measurement"]["captures"] == number)
    assert "stop it first" in console("DELETE", at, status=409)
    console("DELETE", f"{at}/measurement")
    live = console.ended()["lot"]
    run, query = f"runs/{quote('lot #1')}", "model=copy&target=gold&limit=0.9"
    assert console("GET", run)["state"] == "complete"
    by_command = albedo("report", "lab/lot #1", "--model", "lab/first.model", "--target", "gold")
    assert live["classes"] == console("GET", f"{run}/lot?{query}")["classes"] == by_command["classes"]
    assert b"Purity is below 90%" in console("GET", f"{run}/export/report.html?{query}")

    tray = console("GET", f"{run}/captures/1?side=200&band=6")
    picture = Image.open(io.BytesIO(base64.b64decode(tray["image"]["picture"]["jpeg"])))
    seed = tray["seeds"][0]
    assert picture.size == (200, 200)
    assert picture.getpixel((seed["x"] // 2, seed["y"] // 2))[0] > picture.getpixel((1, 1))[0] + 40
    own = console("GET", f"{run}/captures/1/spectrum?seed={seed['id']}")["values"]
    newest = console("GET", f"{run}/captures/newest")["seeds"][0]["id"]
    assert len(console("GET", f"{run}/captures/newest/spectrum?seed={newest}")["values"]) == len(own)
    middle = console("GET", f"{run}/captures/1/spectrum?region={seed['x'] - 4:.0f},{seed['y'] - 4:.0f},9,9")
    np.testing.assert_allclose(middle["values"], own, atol=0.01)
    assert [float(rows_of(console("GET", f"{run}/export/seeds.csv"))[0][nm]) for nm in ("420", "850")] == pytest.approx(
        [own[0], own[-1]], rel=1e-5
    )
    assert rows_of(console("GET", "runs/taught/export/seeds.csv"))[0]["operator"] == "'=1+1"
    Path("cube.h5").write_bytes(console("GET", f"{run}/captures/2/export/cube.h5"))
    assert albedo("info", "cube.h5")["width"] == 400
    zipfile.ZipFile(io.BytesIO(console("GET", "runs/taught/export/run.zip"))).extractall("elsewhere")
    assert albedo("train", "elsewhere/taught", "--out", "again.model")["confusion"] == model["confusion"]

    console("DELETE", at)
    assert console("GET", "state")["instruments"] == []
    assert console.succeeded == {each["operationId"] for item in OPENAPI["paths"].values() for each in item.values()}
    console.close()
    assert not list(Path("lab").glob(".*"))


def test_wrong_requests_are_explained_and_change_nothing(console):
    at = console.calibrated()
    console.measure(at, "run")
    before = sorted(Path("lab").rglob("*"))
    start = f"{at}/measurement"
    for method, path, content, status, words in [
        ("POST", "instruments", {"address": "virtual:toaster"}, 400, "virtual:head"),
        ("POST", "instruments", {"address": ""}, 400, "give an address"),
        ("POST", "instruments", b"{", 400, "not JSON"),
        ("POST", "instruments", b"[" * 100_000, 400, "nested"),
        ("GET", "instruments/7", None, 404, "no instrument 7"),
        ("POST", f"{at}/procedure", {"plates": {"white": "0,99"}}, 400, "decimal point"),
        ("POST", f"{at}/procedure", {"plates": {"white": "w.csv"}}, 404, "w.csv"),
        ("POST", f"{at}/procedure/proceed", None, 409, "no step"),
        ("POST", f"{start}/trigger", None, 409, "nothing is being measured"),
        ("POST", start, {"run": "run"}, 409, "is taken"),
        ("POST", start, {"run": "new", "cuont": 3}, 400, "no member 'cuont'"),
        ("POST", start, {"run": "new", "count": -1}, 400, "whole number"),
        ("POST", start, {"run": "new", "count": "3"}, 400, "must be a number"),
        ("POST", start, {"run": "new", "model": "none"}, 404, "none.model"),
        ("POST", start, {"run": "new", "target": "amber"}, 400, "needs a model"),
        ("GET", "runs/run/captures/2", None, 400, "has 1 captures"),
        ("GET", "runs/run/captures/1?side=100&band=7", None, 400, "no band 7"),
        ("GET", "runs/run/captures/1/spectrum?region=0,0,401,1", None, 400, "does not lie within"),
        ("GET", "runs/run/export/seeds.exe", None, 404, "seeds.csv"),
        ("POST", "runs/run/labels", {"seeds": ["c0001-s001", "c0002-s001"], "label": "a"}, 400, "no seed 'c0002-s001'"),
        ("POST", "runs/run/labels", {"seeds": ["c0001-s001"], "label": "unknown"}, 400, "another name"),
        ("POST", "runs/run/labels", {"seeds": ["c0001-s001"], "label": "a\nb"}, 400, "line breaks"),
        ("PUT", "files/page.html", b"<p>", 400, ".csv"),
        ("PUT", "files/broken.model", b"no model", 409, "broken.model"),
    ]:
        assert words in console(method, path, content, status), path
    assert sorted(Path("lab").rglob("*")) == before

    console("PUT", "files/w.csv", b"1")
    console("PUT", "files/w.csv", b"1")
    assert "another w.csv" in console("PUT", "files/w.csv", b"2", 409)
    console.measure(at, "one class", label="a")
    assert "two are needed" in console.train("poor", "one class")["failure"]
    assert console("GET", "models")["models"] == []


def test_a_restart_keeps_instruments_plates_and_labels_and_stores_what_was_captured(serve, albedo):
    first = serve()
    at = first.calibrated(plates={"dot_pitch_mm": 2.5})
    first("POST", f"{at}/measurement", {"run": "run", "count": 100_000})
    seen = first.instrument(lambda each: each["measurement"]["captures"] >= 2)["measurement"]["captures"]
    first("POST", "runs/run/labels", {"seeds": ["c0001-s002"], "label": "kept"})
    first.close()

    second = serve()
    instrument = second.instrument(lambda each: each["connected"])
    assert (instrument["address"], instrument["plates"]) == (HEAD, {"dot_pitch_mm": 2.5})
    run = second("GET", "runs/run")
    assert run["state"] == "interrupted"
    assert run["captures"] >= seen
    assert second("GET", "runs/run/captures/1")["seeds"][1]["label"] == "kept"
    resumed = second.measure(at, "run", resume=True, count=run["captures"] + 1)
    assert resumed["seeds"] == albedo("info", "lab/run")["seeds"] > run["seeds"]


def test_a_calibration_shows_as_due_and_as_expired(console):
    console.calibrated(HEAD)
    for celsius, state in ((27, "valid"), (28.5, "due"), (30, "expired")):
        assert console("GET", console.connect(f"{HEAD}&temperature={celsius}"))["calibration"]["state"] == state
    console.calibrated(f"{HEAD}&unit=2", valid_hours=0.0005)
    assert (
        "expired at"
        in console.instrument(lambda each: each["calibration"]["state"] == "expired")["calibration"]["reason"]
    )


def test_clients_that_have_stopped_reading_do_not_hold_up_a_run(console):
    at = console.calibrated()
    console.measure(at, "earlier", count=4)
    console("POST", f"{at}/measurement", {"run": "run", "count": 30})
    console.instrument(lambda each: each["measurement"]["newest"] > 0)
    stalled = []
    for path in ["runs/earlier/export/run.zip", "runs/run/captures/newest?side=400", "state?after=1"] * 3:
        client = socket.socket()
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        client.connect(("127.0.0.1", console.port))
        client.sendall(
            f"GET /api/{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {console.token}\r\n\r\n".encode()
        )
        stalled.append(client)
    assert console.ended()["captures"] == 30
    assert json.loads(Path("lab/run/journal.jsonl").read_text().splitlines()[-1])["detail"] == ""
    for client in stalled:
        assert client.recv(12) == b"HTTP/1.1 200"
        client.close()


def test_a_lot_stops_by_itself_once_it_is_decided(console):
    at = console.calibrated()
    console.measure(at, "taught", count=12)
    console.train("model", "taught")
    judged = {"model": "model", "target": "amber", "limit": 0.9, "stop_when_decided": True}
    assert console.measure(at, "lot", count=0, **judged)["lot"]["decision"] == "below"
