// Runs the case that is named. ../cases.py and ../java/Cases.java have the same ones.
using System.Reflection;
using System.Runtime.CompilerServices;
using Albedo;

var flags = BindingFlags.Static | BindingFlags.Public | BindingFlags.IgnoreCase;
await (typeof(Cases).GetMethod(args[0].Replace("_", ""), flags)!.Invoke(null, null) as Task ?? Task.CompletedTask);

internal sealed class Listener(Action<double> hear) : IProgress<double>
{
    public void Report(double value) => hear(value);
}

internal static class Cases
{
    private const string Small = "virtual:head?size=200&bands=3";

    public static void SeedBits()
    {
        var head = Calibrated("virtual:head?size=400&bands=5");
        var model = Model.Train(Measure(head, 6), new() { Recipe = "lda" });
        var fields = new Dictionary<string, string> { ["lot"] = "Grün 🌱" };
        foreach (var tray in head.Stream(new() { Count = 2, Model = model, Fields = fields }))
        {
            for (var row = 0; row < tray.Seeds.Count; row++)
            {
                var seed = tray.Seeds[row];
                double[] numbers = [seed.Length, seed.Confidence, seed.Centre.X, seed.Shape.BetaA, .. tray.Table.Spectrum(row)];
                var cells = tray.Table.Columns
                    .Where(column => column.Name is not ("time" or "calibration" or "tray"))
                    .Select(column => $"{column.Name}={column.Cells[row]}");
                var bits = numbers.Select(BitConverter.DoubleToInt64Bits);
                Console.WriteLine($"{seed.Id} {seed.Label} {string.Join(' ', bits)} {string.Join(' ', cells)}");
            }
        }
    }

    public static void ErrorsAreTyped()
    {
        var error = Thrown<AlbedoException.File>(() => Model.Load("Grün 🌱.model"));
        Check(error.Code == ErrorCode.File && (int)error.Code == 2 && error.Message.Contains("Grün 🌱.model"));
        Check((int)Thrown<AlbedoException.Calibration>(() => Head.Open(Small).Stream()).Code == 10);
    }

    public static void ValuesAreChecked()
    {
        var axis = new Axis(AxisUnit.Nanometre, [400, 500]);
        var table = new Table { Axis = axis, Spectra = [1, 2] };
        var uneven = new Table { Axis = axis, Spectra = [1, 2], Columns = [new Column("id", ["a", "b"])] };
        var info = new CubeInfo { Width = 2, Height = 2, Axis = axis };
        Check(table.Rows == 1 && Cube.Of(info, [0, 1, 2, 3, 4, 5, 6, 7]).Band(1)[2] == 6);
        Thrown<AlbedoException.Usage>(() => Sdk.WriteTable(uneven, "a.csv"));
        Thrown<AlbedoException.Usage>(() => uneven.Resampled(axis));
        Thrown<AlbedoException.Usage>(() => table.Spectrum(-1));
        Thrown<AlbedoException.Usage>(() => table.AsQuantity((Quantity)99));
        Thrown<AlbedoException.Usage>(() => Model.Load("a\0b"));
        Thrown<AlbedoException.Usage>(() => Cube.Of(info, new float[7]));
        Thrown<AlbedoException.Usage>(() => _ = new StreamOptions { Count = -1 });
        Thrown<OutOfMemoryException>(() => Cube.Of(new() { Width = 1 << 20, Height = 1 << 20, Axis = axis }, []));
        Thrown<ArgumentNullException>(() => Sdk.WriteTable(null!, "a.csv"));
        Thrown<ArgumentNullException>(() => Model.Load(null!));
        Thrown<ArgumentNullException>(() => _ = new Table { Spectra = null! });
        Thrown<ArgumentNullException>(() => Table.Joined([table, null!]));
        Thrown<ArgumentOutOfRangeException>(() => _ = uneven.Columns[1]);
        Thrown<ArgumentOutOfRangeException>(() => _ = table.Spectra[2]);
    }

    public static async Task ExceptionsFromCallbacksComeBack()
    {
        var own = new ArithmeticException();
        var failing = new Listener(_ => throw own);
        var head = Head.Open(Small);
        Check(own == Thrown<Exception>(() => head.Calibrate(_ => throw own)));
        Check(own == Thrown<Exception>(() => Await(head.CalibrateAsync(_ => throw own))));
        Check(own == Thrown<Exception>(() => Await(head.CalibrateAsync(_ => Task.CompletedTask, progress: failing))));
        Thrown<AlbedoException.Calibration>(() => head.Calibration());
        var shares = new List<double>();
        await head.CalibrateAsync(_ => Task.CompletedTask, progress: new Listener(shares.Add));
        Check(shares[^1] == 1);
        Check(own == Thrown<Exception>(() => Await(Model.TrainAsync(Measure(head, 20), progress: failing))));
        Check((await head.QualifyAsync(_ => Task.CompletedTask)).Tests.Count > 0);
    }

    public static void WaitsCanBeCancelled()
    {
        var head = Calibrated(Small);
        var known = Measure(head, 100);

        async Task Streaming(Trigger trigger, CancellationToken token)
        {
            await foreach (var tray in head.Stream(new() { Count = 0, Trigger = trigger }).WithCancellation(token))
            {
                tray.Dispose();
            }
        }

        async Task Training(CancellationToken token)
        {
            while (true)
            {
                await Model.TrainAsync(known, cancellationToken: token);
            }
        }

        Func<CancellationToken, Task>[] waits =
            [token => Streaming(Trigger.Manual, token), token => Streaming(Trigger.Free, token), Training];
        foreach (var wait in waits)
        {
            using var source = new CancellationTokenSource(300);
            Thrown<OperationCanceledException>(() => Await(wait(source.Token)));
        }
        Check(Measure(head, 1).Rows > 0);
    }

    public static void UseAfterCloseIsRefused()
    {
        var simulator = Simulator.Listen(Small);
        var head = Calibrated(simulator.Address);
        var stream = head.Stream();
        var tray = stream.Next();
        var cube = tray.Cube();
        var seeds = tray.Seeds;
        var values = cube.Values;
        var copy = values.ToArray();
        foreach (var each in new IDisposable[] { cube, tray, stream, head, simulator, cube, tray, stream, head, simulator })
        {
            each.Dispose();
            Collect();
        }
        Action[] uses =
        [
            () => _ = tray.Table, () => tray.Cube(), () => _ = cube.Info, () => _ = cube.Memory, () => stream.Next(),
            () => Sdk.FitGeometry([cube]),
        ];
        Array.ForEach(uses, use => Thrown<AlbedoException.Usage>(use));
        Thrown<AlbedoException.Disconnected>(() => head.Stream());
        Check(seeds[0].Outline.Count > 0 && values.SequenceEqual(copy));
    }

    public static void ClosingWhileOthersWorkIsSafe()
    {
        Calibrated(Small).Close();
        ThreadPool.SetMinThreads(8, 8);
        for (var pause = 0; pause < 20; pause++)
        {
            var head = Head.Open(Small);
            var stream = head.Stream(new() { Count = 0 });
            var tray = stream.Next();
            var reading = Task.Run(() => Drain(stream));
            var computing = Task.Run(() => Thrown<AlbedoException.Usage>(() => Compute(tray)));
            Thread.Sleep(pause);
            Parallel.Invoke(head.Dispose, stream.Dispose, tray.Dispose, Collect);
            Task.WaitAll(reading, computing);
        }
    }

    public static void ChildrenOutliveCollectedParents()
    {
        // A method of their own, so that no temporary keeps the parents.
        [MethodImpl(MethodImplOptions.NoInlining)]
        static Point PointOf(CaptureStream stream) => stream.Next().Seeds[0].Outline[1];

        [MethodImpl(MethodImplOptions.NoInlining)]
        static ReadOnlySpan<float> ViewOf(CaptureStream stream) => stream.Next().Cube().Band(1)[2000..];

        var stream = Calibrated(Small).Stream(new() { Count = 9 });
        Collect();
        var point = PointOf(stream);
        var view = ViewOf(stream);
        var (before, copy) = (point.X, view.ToArray());
        foreach (var tray in stream)
        {
            tray.Cube().Dispose();
            Check(tray.Seeds.Count > 0);
            Collect();
        }
        Check(before > 0 && point.X == before && view.SequenceEqual(copy));
    }

    public static void HeldCubesDoNotStarveAcquisition()
    {
        var held = new List<(Capture Tray, ReadOnlyMemory<float> Values)>();
        foreach (var tray in Calibrated(Small).Stream(new() { Count = 100 }))
        {
            held.Add((tray, tray.Cube().Memory));
        }
        Check(held.Count == 100);
        var reused = held[0].Tray.Cube();
        var view = reused.Values;
        foreach (var (tray, values) in held)
        {
            tray.Cube(into: reused);
            Check(values.Span.SequenceEqual(view));
        }
        var other = Cube.Of(new() { Width = 1, Height = 1, Axis = reused.Info.Axis }, [0, 0, 0]);
        Thrown<AlbedoException.Mismatch>(() => held[0].Tray.Cube(other));
    }

    public static void DroppedCubesAreCollected()
    {
        var tray = Calibrated("virtual:head?size=1000&bands=5").Stream().Next();
        var before = Megabytes();
        for (var round = 0; round < 300; round++)
        {
            Check(tray.Cube().Values.Length == 5_000_000 && Megabytes() < before + 1000);
        }
    }

    public static void MemoryStaysFlat()
    {
        var peaks = new double[4];
        foreach (var tray in Calibrated("virtual:head?size=128&bands=2").Stream(new() { Count = 10_000 }))
        {
            Check(tray.Table.Rows == tray.Seeds.Count && !tray.Cube().Values.IsEmpty);
            var quarter = (tray.Info.Number - 1) / 2500;
            peaks[quarter] = Math.Max(peaks[quarter], Megabytes());
        }
        Console.WriteLine(string.Join(' ', peaks));
        Check(peaks[3] < Math.Max(peaks[0], peaks[1]) + 100);
    }

    public static void ExitWithADeviceOpen()
    {
        var stream = Calibrated(Small).Stream(new() { Count = 0, Run = "run" });
        var tray = stream.Next();
        _ = Task.Run(() => Drain(stream));
        _ = Task.Run(() => Compute(tray));
        Environment.Exit(3);
    }

    private static void Drain(CaptureStream stream)
    {
        foreach (var tray in stream)
        {
            tray.Dispose();
        }
    }

    private static void Compute(Capture tray)
    {
        while (true)
        {
            Check(tray.Cube().Values.Length == 120_000);
        }
    }

    private static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string text = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException(text);
        }
    }

    private static T Thrown<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new InvalidOperationException($"no {typeof(T)}");
    }

    private static void Await(Task task) => task.GetAwaiter().GetResult();

    private static Instrument Calibrated(string address)
    {
        var head = Head.Open(address);
        head.Calibrate(_ => { });
        return head;
    }

    private static Table Measure(Instrument head, long count)
    {
        var tables = new List<Table>();
        foreach (var tray in head.Stream(new() { Count = count }))
        {
            tables.Add(tray.Table);
        }
        return Table.Joined(tables);
    }

    private static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
    }

    private static double Megabytes() => Environment.WorkingSet / 1e6;
}
