"""The jobs of calls.cpp."""

import sys

import albedo
from albedo import Capture, Instrument, Model, read_cube, read_table
from timing import median_seconds

name, *words = sys.argv[1:]


def in_memory():
    if name in ("cube", "seed_table"):
        run = albedo.Run.open(words[0])
        trays = [run.capture(number + 1) for number in range(run.info().captures)]
        if name == "cube":
            return lambda: [tray.cube().values.size for tray in trays]
        return lambda: [tray.segmented().table() for tray in trays]
    if name not in ("predict_one", "predict_all"):
        return None
    model, table = Model.load(words[0]), read_table(words[1])
    values = table.spectra[0]
    return (lambda: model.predict(table)) if name == "predict_all" else lambda: model.predict_one(values).label


def opened(work):
    def job():
        with Instrument.open(words[0]) as instrument:
            work(instrument)

    return job


def measure(instrument):
    for _ in instrument.stream(count=int(words[1]), run="out/run", overwrite=True):
        pass


def report():
    lot = albedo.Lot(model=Model.load(words[0]))
    lot.add_file(words[1])
    lot.write_report("out/lot.html", True)


def transfer():
    Model.load(words[0]).transfer(*map(read_table, words[1:]), method="pds").model.save("out/model", True)


def write(table):
    albedo.write_table(table, "out/table.csv", True)


WHOLE_JOBS = {
    "calibrate": opened(lambda instrument: instrument.calibrate(lambda _: None)),
    "qualify": opened(lambda instrument: instrument.qualify(lambda _: None)),
    "light_setup": opened(lambda instrument: instrument.tune_light("bench", True)),
    "check_driver": lambda: albedo.check_driver(words[0]),
    "history": lambda: albedo.write_history_report(albedo.history(), "out/history.html", True),
    "measure": opened(measure),
    "report": report,
    "read_table": lambda: read_table(words[0]),
    "read_cube": lambda: read_cube(words[0]),
    "convert": lambda: albedo.convert(words[:1], words[1], overwrite=True),
    "spectrum": lambda: write(albedo.compute_single_beam(words[0]).table),
    "reflectance": lambda: albedo.write_reflectance(*words, "out/cube.hdr", True, references=albedo.References.LINE),
    "geometry": lambda: albedo.fit_geometry([read_cube(words[0])]),
    "seeds": lambda: write(Capture.of(read_cube(words[0])).table()),
    "picture": lambda: Capture.holding(read_cube(words[0])).write_picture("out/picture.png", True),
    "pixels": lambda: write(albedo.painted_pixels(*map(read_cube, words))),
    "map": lambda: albedo.ClassMap(Model.load(words[0]), read_cube(words[1])).write("out/map.png", True),
    "features": lambda: write(albedo.read_images(words[:1], window=float(words[1]), backbones=words[2:])),
    "train": lambda: Model.train(read_table(words[0]), recipe=words[1]).save("out/model", True),
    "predict": lambda: write(Model.load(words[0]).predict(read_table(words[1])).table()),
    "evaluate": lambda: Model.load(words[0]).evaluate(read_table(words[1]), "label"),
    "transfer": transfer,
}
print(median_seconds(in_memory() or WHOLE_JOBS[name]))
