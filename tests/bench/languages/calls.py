import statistics
import sys
import timeit

import albedo


def median_seconds(job, calls=1):
    return statistics.median(timeit.repeat(job, number=calls, repeat=6)[1:]) / calls


tray = albedo.Run.open(sys.argv[1]).capture(1)
model = albedo.Model.load(sys.argv[2])
table = albedo.read_table(sys.argv[3])
values = table.spectra[0]
print(
    median_seconds(lambda: tray.cube().values),
    median_seconds(lambda: tray.within(albedo.Region()).table()),
    median_seconds(lambda: model.predict_one(values).label, 20_000),
    median_seconds(lambda: model.predict(table), 50),
    median_seconds(lambda: albedo.read_table(sys.argv[3])),
    median_seconds(lambda: albedo.Model.train(table, recipe="pls-da")),
)
