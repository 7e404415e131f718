using System.Diagnostics;
using Albedo;

var tray = Run.Open(args[0]).Capture(1);
var model = Model.Load(args[1]);
var table = Sdk.ReadTable(args[2]);
var values = table.Spectrum(0).ToArray();
var cube = tray.Cube();
Console.WriteLine(string.Join(
    ' ',
    MedianSeconds(() => tray.Cube(cube), 1),
    MedianSeconds(() => _ = tray.Within(new Region()).Table, 1),
    MedianSeconds(() => _ = model.PredictOne(values).Label, 20_000),
    MedianSeconds(() => model.Predict(table), 50),
    MedianSeconds(() => Sdk.ReadTable(args[2]), 1),
    MedianSeconds(() => Model.Train(table, new TrainOptions { Recipe = "pls-da" }), 1),
    MedianSeconds(() => _ = tray.Cube().Memory, 1)));

static double MedianSeconds(Action job, int calls) => Enumerable.Range(0, 6).Select(_ =>
{
    var watch = Stopwatch.StartNew();
    for (var call = 0; call < calls; call++)
    {
        job();
    }
    return watch.Elapsed.TotalSeconds / calls;
}).ToList().Skip(1).Order().ElementAt(2);
