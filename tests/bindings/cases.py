"""Runs the case that is named. java/Cases.java and csharp/Cases.cs have the same ones."""

import contextlib
import gc
import os
import resource
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import albedo
import numpy as np
import pytest

HEAD = "virtual:head?size=200&bands=3"


def calibrated(address=HEAD):
    instrument = albedo.Instrument.open(address)
    instrument.calibrate(lambda prompt: None, scans=8)
    return instrument


def measure(instrument, count):
    return albedo.Table.joined(capture.table() for capture in instrument.stream(count=count))


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def seed_bits():
    head = calibrated("virtual:head?size=400&bands=5")
    model = albedo.Model.train(measure(head, 6), recipe="lda")
    for tray in head.stream(count=2, model=model, fields={"lot": "Grün 🌱"}):
        table = tray.table()
        for row, seed in enumerate(tray.seeds()):
            numbers = np.array([seed.length, seed.confidence, seed.centre.x, seed.shape.beta_a, *table.spectra[row]])
            cells = [
                f"{each.name}={each.cells[row]}"
                for each in table.columns
                if each.name not in ("time", "calibration", "tray")
            ]
            print(seed.id, seed.label, *numbers.view(np.int64), *cells)


def errors_are_typed():
    with pytest.raises(albedo.FileError, match=r"Grün 🌱\.model") as raised:
        albedo.Model.load("Grün 🌱.model")
    assert raised.value.code == albedo.ErrorCode.FILE == 2
    with pytest.raises(albedo.CalibrationError, match="calibrate"):
        albedo.Head.open(HEAD).stream()
    assert {kind.code for kind in albedo.Error.__subclasses__()} == set(albedo.ErrorCode)


def values_are_checked():
    axis = albedo.Axis("nanometre", [400, 500])
    for wrong in (
        lambda: albedo.Table([albedo.Column("id", ["a", "b"])], axis, spectra=[[1, 2]]),
        lambda: albedo.Table(axis=axis, spectra=[[1], [2]]),
        lambda: albedo.Table().spectrum(-1),
        lambda: albedo.Axis("furlong"),
        lambda: albedo.Model.load("a\0b"),
        lambda: albedo.Cube.of(albedo.CubeInfo(2, 2, axis), np.zeros(7)),
        lambda: albedo.Region(x=2**40),
    ):
        with pytest.raises(albedo.UsageError):
            wrong()
    for wrong in (
        lambda: albedo.write_table(None, "a.csv"),
        lambda: albedo.write_table(axis, "a.csv"),
        lambda: albedo.read_tables("a.csv"),
        lambda: albedo.Table.joined([None]),
        lambda: albedo.Head.open(HEAD, recrod="a"),
        lambda: albedo.Capture.seeds(None),
        lambda: albedo.Axis(values=[[1, 2], [3, 4]]),
        lambda: albedo.write_table(albedo.Table(), "a.csv", overwrite="no"),
        albedo.Seed,
    ):
        with pytest.raises(TypeError):
            wrong()
    with pytest.raises(AttributeError):
        axis.unit = "index"


def exceptions_from_callbacks_come_back():
    def fail(_):
        raise ZeroDivisionError

    head = albedo.Head.open(HEAD)
    with pytest.raises(ZeroDivisionError):
        head.calibrate(fail)
    with pytest.raises(ZeroDivisionError):
        head.calibrate(print, progress=fail)
    with pytest.raises(albedo.CalibrationError):
        head.calibration()
    shares = []
    head.calibrate(print, progress=shares.append)
    assert shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        albedo.Model.train(measure(head, 20), progress=fail)
    assert head.qualify(print).tests


def waits_can_be_cancelled():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    head = calibrated()
    known = measure(head, 100)
    with head.stream(trigger="manual") as stream:
        for wait in (lambda: next(stream), lambda: [albedo.Model.train(known) for _ in range(1000)]):
            # The timer runs only if the wait lets go of the GIL.
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            with pytest.raises(KeyboardInterrupt):
                wait()
        stream.trigger()
        assert next(stream).seeds()


def use_after_close_is_refused():
    with (
        albedo.Simulator.listen(HEAD) as simulator,
        calibrated(simulator.address()) as head,
        head.stream() as stream,
        next(stream) as tray,
        tray.cube() as cube,
    ):
        seeds, values, copy = tray.seeds(), cube.values, cube.values.copy()
    for closed in (cube, tray, stream, head, simulator):
        closed.close()
    gc.collect()
    for use in (
        tray.seeds,
        tray.cube,
        cube.info,
        stream.next,
        lambda: cube.values,
        lambda: albedo.fit_geometry([cube]),
    ):
        with pytest.raises(albedo.UsageError):
            use()
    with pytest.raises(albedo.DisconnectedError):
        head.stream()
    assert seeds[0].outline
    np.testing.assert_array_equal(values, copy)


def closing_while_others_work_is_safe():
    calibrated().close()

    def use(tray):
        with contextlib.suppress(albedo.UsageError):
            while True:
                assert tray.cube().values.shape == (3, 200, 200)
                assert tray.seeds()

    with ThreadPoolExecutor(5) as pool:
        for pause in range(20):
            head = albedo.Head.open(HEAD)
            stream = head.stream(count=0)
            tray = next(stream)
            jobs = [pool.submit(list, stream), pool.submit(use, tray)]
            time.sleep(pause / 1000)
            jobs += [pool.submit(each.close) for each in (head, stream, tray)]
            gc.collect()
            for job in jobs:
                job.result()


def children_outlive_collected_parents():
    stream = calibrated().stream(count=9)
    gc.collect()
    point, view = next(stream).seeds()[0].outline[1], next(stream).cube().values[1, 10:]
    before = point.x, view.copy()
    for tray in stream:
        tray.cube()
        gc.collect()
    assert point.x == before[0] > 0
    np.testing.assert_array_equal(view, before[1])


def held_cubes_do_not_starve_acquisition():
    held = [(tray, tray.cube().values) for tray in calibrated().stream(count=100)]
    assert len(held) == 100
    for tray, values in held:
        np.testing.assert_array_equal(values, tray.cube())


def dropped_cubes_are_collected():
    tray = next(calibrated("virtual:head?size=1000&bands=5").stream())
    before = megabytes()
    for _ in range(300):
        assert tray.cube().values.nbytes == 20e6
        assert megabytes() < before + 1000


def memory_stays_flat():
    floors = [np.inf] * 4
    for tray in calibrated("virtual:head?size=128&bands=2").stream(count=10_000):
        assert tray.table().rows() == len(tray.seeds()) < tray.cube().values.size
        quarter = (tray.info().number - 1) // 2500
        floors[quarter] = min(floors[quarter], megabytes())
    print(floors)
    assert floors[3] < floors[1] + 10


def exit_with_a_device_open():
    stream = calibrated().stream(count=0, run="run")
    tray = next(stream)
    threading.Thread(target=list, args=[stream], daemon=True).start()
    threading.Thread(target=lambda: any(tray.cube() is None for _ in range(10**9)), daemon=True).start()
    sys.exit(3)


globals()[sys.argv[1]]()
