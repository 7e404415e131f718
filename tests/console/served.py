"""A running console, and a client that holds every exchange with it against the OpenAPI file."""

import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from jsonschema import Draft202012Validator

ROOT = Path(__file__).resolve().parents[2]
OPENAPI = json.loads((ROOT / "apps/console/openapi.json").read_text())
HEAD = "virtual:head?size=400&bands=420,470,520,570,620,660,850"


def closed(schema):
    """So that a member which the file does not describe fails too."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return ({"additionalProperties": False} if "properties" in schema else {}) | {
        name: closed(value) for name, value in schema.items()
    }


COMPONENTS = closed(OPENAPI["components"])


def check_fit(value, schema):
    Draft202012Validator(closed(schema) | {"components": COMPONENTS}).validate(value)


def operation_of(method, path):
    for template, item in OPENAPI["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path) and method.lower() in item:
            return item[method.lower()]
    return None


class Served:
    def __init__(self, *options, folder="lab"):
        words = [os.environ["ALBEDO"], "console", "--port", "0", "--dir", folder, "--json", *options]
        self.process = subprocess.Popen(words, stdout=subprocess.PIPE, text=True)
        self.url = json.loads(self.process.stdout.readline())["url"]
        self.port = urlsplit(self.url).port
        (self.token,) = parse_qs(urlsplit(self.url).query)["token"]
        self.succeeded = set()

    def close(self):
        self.process.send_signal(signal.SIGINT)
        try:
            assert self.process.wait(60) == 0
        finally:
            self.process.kill()
            self.process.stdout.close()

    def send(self, method, path, body=None, headers=None, host="127.0.0.1"):
        """Returns the reply and its content. A header of None is left out."""
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        connection = http.client.HTTPConnection(host, self.port, timeout=120)
        try:
            connection.request(method, path, body, {name: value for name, value in headers.items() if value})
            reply = connection.getresponse()
            return reply, reply.read()
        finally:
            connection.close()

    def __call__(self, method, path, content=None, status=200):
        """Returns the reply's JSON, its bytes if it is a file, or the message of an expected failure."""
        is_json = isinstance(content, dict)
        reply, body = self.send(method, f"/api/{path}", json.dumps(content) if is_json else content)
        assert reply.status == status, body
        if status != 200:
            check_fit(json.loads(body), {"$ref": "#/components/schemas/Failure"})
            return json.loads(body)["error"]["message"]

        address = urlsplit(f"/api/{path}")
        operation = operation_of(method, address.path)
        parameters = [
            COMPONENTS["parameters"][each["$ref"].split("/")[-1]] if "$ref" in each else each
            for each in operation.get("parameters", [])
        ]
        assert parse_qs(address.query).keys() <= {each["name"] for each in parameters if each["in"] == "query"}
        if is_json:
            check_fit(content, operation["requestBody"]["content"]["application/json"]["schema"])
        described = operation["responses"]["200"]["content"][reply.headers.get_content_type()]
        self.succeeded.add(operation["operationId"])
        if "schema" not in described:
            return body
        check_fit(json.loads(body), described["schema"])
        return json.loads(body)

    def until(self, condition):
        state, deadline = self("GET", "state"), time.monotonic() + 120
        while not condition(state):
            assert time.monotonic() < deadline, state
            state = self("GET", f"state?after={state['version']}")
        return state

    def instrument(self, condition):
        """The last one that was connected, as soon as it is so."""
        return self.until(lambda state: condition(state["instruments"][-1]))["instruments"][-1]

    def connect(self, address):
        """Returns the path of its routes."""
        return f"instruments/{self('POST', 'instruments', {'address': address})['id']}"

    def proceed(self, at):
        self("POST", f"{at}/procedure/proceed")
        return self.instrument(lambda each: each["procedure"]["state"] != "measuring")["procedure"]

    def calibrated(self, address=HEAD, **options):
        at = self.connect(address)
        self("POST", f"{at}/procedure", options)
        assert self.proceed(at)["state"] == "done"
        self("DELETE", f"{at}/procedure")
        return at

    def ended(self):
        return self.instrument(lambda each: each["measurement"]["state"] == "ended")["measurement"]

    def measure(self, at, run, **options):
        self("POST", f"{at}/measurement", {"run": run, **options})
        measurement = self.ended()
        assert measurement["failure"] == ""
        return measurement

    def train(self, model, *runs):
        self("POST", "training", {"model": model, "runs": list(runs)})
        return self.until(lambda state: state["training"]["state"] != "running")["training"]


def launch_chromium(playwright):
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    path = shutil.which("chromium")
    assert path, "install Debian's chromium"
    return playwright.chromium.launch(executable_path=path, args=[*quiet, "--disable-sync", "--no-first-run"])
