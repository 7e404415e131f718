"""Classifies every run of an archive again with a new model, on a Dask cluster.

Usage: reprocess_archive.py ARCHIVE MODEL OUT.csv [SCHEDULER]

Each worker needs albedo-sdk, and the archive at the same path. Without a scheduler, a local cluster is started.
"""

import sys
from pathlib import Path

import albedo
from distributed import Client


def reprocess(folder: Path, number: int, model: albedo.Model) -> albedo.Table:
    """Starts from the raw counts. Only the small table travels back."""
    with albedo.Run.open(folder).capture(number) as capture:
        return capture.classified(model).table()


def main(archive: str, model_file: str, out: str, scheduler: str | None = None) -> None:
    albedo.check_output(out, overwrite=False)
    runs = sorted(folder.resolve() for folder in Path(archive).iterdir() if albedo.Run.exists(folder))
    captures = [(run, number + 1) for run in runs for number in range(albedo.Run.open(run).info().captures)]
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with Client(scheduler, **({} if scheduler else local)) as client:
        model = client.scatter(albedo.Model.load(model_file), broadcast=True)
        tables = client.gather([client.submit(reprocess, run, number, model) for run, number in captures])
    albedo.write_table(albedo.Table.joined(tables), out)
    print(f"{len(captures)} captures of {len(runs)} runs")


if __name__ == "__main__":
    main(*sys.argv[1:])
