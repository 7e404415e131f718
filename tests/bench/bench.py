"""Runs the benchmark, and then the same jobs in the peers' scripts."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

from files import time_files
from languages import time_languages

HERE = Path(__file__).resolve().parent
PEERS = HERE.parents[2] / "shared" / "peers"

# Left to itself, the peers' OpenBLAS picks the best kernels for the processor.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}


def run(*words):
    return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE, env=ENVIRONMENT).stdout or "{}")


def peer(script, *words):
    return run(sys.executable, "-B", PEERS / script, *words)


def duration(job):
    begun = time.perf_counter()
    job()
    return time.perf_counter() - begun


def discorpy_fit(path):
    """The steps of its own manual, with its defaults."""
    warnings.simplefilter("ignore")
    from discorpy.losa import loadersaver
    from discorpy.prep import preprocessing as prep
    from discorpy.proc import processing as proc

    dots = prep.binarization(prep.normalization_fft(loadersaver.load_image(str(path)), sigma=5))
    size, pitch = prep.calc_size_distance(dots)
    dots = prep.select_dots_based_ratio(prep.select_dots_based_size(dots, size))
    rows = prep.group_dots_hor_lines(dots, prep.calc_hor_slope(dots), pitch)
    columns = prep.group_dots_ver_lines(dots, prep.calc_ver_slope(dots), pitch)
    proc.calc_coef_backward(rows, columns, *proc.find_cod_coarse(rows, columns), 5)


def time_geometry(albedo):
    """Ours is the whole process, and the peer's is without starting Python."""
    ours, theirs = {}, {}
    for job, number in {"geometry_small": "05", "geometry": "01"}.items():
        path = PEERS.parent / f"data/images/dots/discorpy/dot_pattern_{number}.jpg"
        ours[job] = statistics.median(duration(partial(run, albedo, "geometry", path, "--json")) for _ in range(5))
        theirs[job] = min(duration(partial(discorpy_fit, path)) for _ in range(2))
    return ours, theirs


def svm_grid_accuracy(table):
    """The best on the peer's whole grid, which its script times but does not print."""
    sys.path.append(str(PEERS))
    import chemometrics as peer

    cells = peer.pd.read_csv(table)
    raw, labels = cells.iloc[:, 2:].to_numpy(), cells["label"]
    distances = peer.pairwise_distances(peer.preprocess(raw, raw.mean(axis=0)), metric="sqeuclidean")
    model = peer.SVC(kernel="precomputed", max_iter=peer.MAX_SOLVER_STEPS)
    search = peer.GridSearchCV(model, {"C": peer.DECADES}, cv=peer.PredefinedSplit(cells.index % 10), n_jobs=-1)
    return max(search.fit(peer.np.exp(-gamma * distances), labels).best_score_ for gamma in peer.DECADES)


def time_all(program):
    if not PEERS.exists():
        print(f"Skipped the peers and the models: {PEERS} is missing", file=sys.stderr)
        return run(program), {}
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "spectra.csv"
        peer("chemometrics.py", "--save", table)
        ours = run(program) | run(Path(program).with_name("bench_models"), table)
        accuracies = ours.pop("svm_grid_accuracy"), svm_grid_accuracy(table)
    print("Best accuracy of the SVM grid: {:.1%}, and the peer's {:.1%}".format(*accuracies), file=sys.stderr)
    full = peer("cube.py")
    small = peer("cube.py", "--bands", "5", "--side", "1001", "--seeds", "50")
    theirs = peer("chemometrics.py")
    theirs["svm_grid"] = theirs["svm_grid_tuned"]
    for job in ("cube", "seed_table"):
        theirs |= {job: full[f"{job}_tuned"], f"{job}_small": small[f"{job}_tuned"]}
    our_geometry, their_geometry = time_geometry(Path(program).with_name("albedo"))
    our_files, their_files = time_files(Path(program).with_name("albedo"))
    theirs = {job: theirs[job] for job in ours if job in theirs}
    return ours | our_geometry | our_files, theirs | their_geometry | their_files


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    ours, theirs = time_all(arguments.program)
    ours |= run(Path(arguments.program).with_name("throughput"))
    ours |= time_languages(Path(arguments.program).resolve().parents[1])
    if arguments.json:
        print(json.dumps(ours | {f"peer_{job}": seconds for job, seconds in theirs.items()}))
        return
    for job, seconds in ours.items():
        beside = f"   peer {1000 * theirs[job]:9.3f} ms   {theirs[job] / seconds:5.1f}x" if job in theirs else ""
        print(f"{job:20} {1000 * seconds:9.3f} ms{beside}")


if __name__ == "__main__":
    main()
