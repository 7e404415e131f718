// The jobs of calls.cpp.
using System.Diagnostics;
using Albedo;

var words = args[1..];
_ = Sdk.Version(); // Loads the library.
Console.WriteLine(FormattableString.Invariant($"{MedianSeconds(Job(args[0]))}"));

// As in timing.hpp.
static double MedianSeconds(Action job)
{
    var times = new List<double>();
    for (var whole = Stopwatch.StartNew(); times.Count < 6 && whole.Elapsed.TotalSeconds < 2;)
    {
        var round = Stopwatch.StartNew();
        var calls = 0;
        for (; round.ElapsedMilliseconds < 50; calls++)
        {
            job();
        }
        times.Add(round.Elapsed.TotalSeconds / calls);
    }
    var warm = times.Skip(times.Count > 1 ? 1 : 0).Order().ToList();
    return (warm[(warm.Count - 1) / 2] + warm[warm.Count / 2]) / 2;
}

Action Job(string name)
{
    Cube? earlier = null;
    return name switch
    {
        "cube" => EachTray(tray => tray.Cube(earlier ??= tray.Cube())),
        "fresh_cube" => EachTray(tray => _ = tray.Cube().Memory),
        "seed_table" => EachTray(tray => _ = tray.Segmented().Table),
        "predict_one" or "predict_all" => Prediction(name, Load(), Read(1)),
        "calibrate" => Opened(instrument => instrument.Calibrate(_ => { })),
        "qualify" => Opened(instrument => instrument.Qualify(_ => { })),
        "light_setup" => Opened(instrument => instrument.TuneLight("bench", true)),
        "check_driver" => () => Sdk.CheckDriver(words[0]),
        "history" => () => Sdk.WriteHistoryReport(Sdk.History(), "out/history.html", true),
        "measure" => Opened(Measure),
        "report" => Report,
        "read_table" => () => Read(0),
        "read_cube" => () => Sdk.ReadCube(words[0]).Dispose(),
        "convert" => () => Sdk.Convert(words[..1], words[1], new() { Overwrite = true }),
        "spectrum" => () => Write(Sdk.ComputeSingleBeam(words[0]).Table),
        "reflectance" => () => Sdk.WriteReflectance(words[0], words[1], words[2], "out/cube.hdr", true, new() { References = References.Line }),
        "geometry" => () => Sdk.FitGeometry([Sdk.ReadCube(words[0])]),
        "seeds" => () => Write(Capture.Of(Sdk.ReadCube(words[0])).Table),
        "picture" => () => Capture.Holding(Sdk.ReadCube(words[0])).WritePicture("out/picture.png", true),
        "pixels" => () => Write(Sdk.PaintedPixels(Sdk.ReadCube(words[0]), Sdk.ReadCube(words[1]))),
        "map" => () => new ClassMap(Load(), Sdk.ReadCube(words[1])).Write("out/map.png", true),
        "features" => () => Write(Sdk.ReadImages(words[..1], new() { Window = Number(1), Backbones = words[2..] })),
        "train" => () => Model.Train(Read(0), new() { Recipe = words[1] }).Save("out/model", true),
        "predict" => () => Write(Load().Predict(Read(1)).Table()),
        "evaluate" => () => Load().Evaluate(Read(1), "label"),
        "transfer" => () => Load().Transfer(Read(1), Read(2), new() { Method = "pds" }).Model.Save("out/model", true),
        _ => throw new ArgumentException(name),
    };
}

Action EachTray(Action<Capture> work)
{
    var run = Run.Open(words[0]);
    var trays = Enumerable.Range(1, (int)run.Info.Captures).Select(number => run.Capture(number)).ToList();
    return () => trays.ForEach(work);
}

static Action Prediction(string name, Model model, Table table)
{
    var values = table.Spectrum(0).ToArray();
    return name == "predict_all" ? () => model.Predict(table) : () => _ = model.PredictOne(values).Label;
}

Action Opened(Action<Instrument> work) => () =>
{
    using var instrument = Instrument.Open(words[0]);
    work(instrument);
};

void Measure(Instrument instrument)
{
    using var captures = instrument.Stream(new() { Count = Number(1), Run = "out/run", Overwrite = true });
    foreach (var capture in captures)
    {
        capture.Dispose();
    }
}

void Report()
{
    var lot = new Lot(new() { Model = Load() });
    lot.AddFile(words[1]);
    lot.WriteReport("out/lot.html", true);
}

int Number(int word) => int.Parse(words[word], System.Globalization.CultureInfo.InvariantCulture);
Model Load() => Model.Load(words[0]);
Table Read(int word) => Sdk.ReadTable(words[word]);
static void Write(Table table) => Sdk.WriteTable(table, "out/table.csv", true);
