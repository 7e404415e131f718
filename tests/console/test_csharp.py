"""The example client, built without any package, against a console."""

import os
import shutil
import subprocess
from pathlib import Path

from served import HEAD, ROOT


def test_the_example_calibrates_measures_and_saves_the_report(console, tmp_path):
    dotnet = shutil.which("dotnet", path=f"{ROOT}/build/dotnet/lib/dotnet:{os.environ['PATH']}")
    assert dotnet, "install the .NET SDK 8"
    quiet = os.environ | {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_CLI_HOME": str(tmp_path)}
    shutil.copytree(ROOT / "examples/console-client", "client", ignore=shutil.ignore_patterns("bin", "obj"))
    subprocess.run([dotnet, "build", "client", "--disable-build-servers", "-o", "built"], env=quiet, check=True)

    def client(*words, typed=""):
        return subprocess.run(
            [dotnet, "built/console-client.dll", *words], input=typed, text=True, capture_output=True, timeout=120
        )

    console.measure(console.calibrated(), "taught", count=6)
    console.train("seeds", "taught")
    done = client(console.url, f"{HEAD}&unit=2&class=olive&mistake=white:dark", "seeds", "lot 7", "2", typed="\n")
    assert done.returncode == 0, done.stderr
    assert "check that the white plate is in place" in done.stderr
    counts = {name: int(count) for count, name in map(str.split, done.stdout.splitlines())}
    assert sum(counts.values()) == console("GET", "runs/lot%207")["seeds"]
    assert max(counts, key=counts.get) == "olive"
    assert "Lot report" in Path("lot 7.html").read_text()

    refused = client(console.url[:-1], HEAD, "seeds", "lot 8", "1")
    assert refused.returncode == 1
    assert "needs the console's token" in refused.stderr
