"""Times Albedo beside its peers. See docs/performance.md."""

import argparse
import importlib
import json
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor

from timing import SIZES, Skipped

GROUPS = [
    "limits",
    "trays",
    "live",
    "scans",
    "models",
    "instruments",
    "images",
    "tables",
    "files",
    "geometry",
    "networks",
]


def show(row):
    beside = f"peer {1000 * row.peer:10.3f} ms {row.peer / row.ours:6.1f}x" if row.peer else ""
    distance = f"{row.ours / row.limit:8.1f} times the limit" if row.limit else ""
    print(f"{row.key:34} {1000 * row.ours:10.4f} ms   {beside:27} {distance:25} {row.note}", file=sys.stderr)


def rows_of(group):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["ALBEDO_HOME"] = f"{folder}/home"
        rows = []
        try:
            for row in importlib.import_module(group).rows():
                show(row)
                rows.append(row)
        except Skipped as reason:
            print(f"Skipped the rest of {group}: {reason}", file=sys.stderr)
        return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", choices=GROUPS)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--size", action="append", choices=SIZES)
    arguments = parser.parse_args()
    os.environ["BENCH_SIZES"] = " ".join(arguments.size or SIZES)
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        rows = [row for group in arguments.groups or GROUPS for row in pool.submit(rows_of, group).result()]
    if arguments.json:
        peers = {f"peer_{row.key}": row.peer for row in rows if row.peer}
        limits = {f"limit_{row.key}": row.limit for row in rows if row.limit}
        print(json.dumps({row.key: row.ours for row in rows} | peers | limits))


if __name__ == "__main__":
    main()
