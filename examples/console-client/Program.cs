// Measures a lot through a running console, after a calibration if it needs one, and saves its report.
using Albedo.Example;

if (args is not [var url, var address, var model, var lot, var captures] || !int.TryParse(captures, out var count) || count < 1)
{
    Console.Error.WriteLine("usage: console-client URL ADDRESS MODEL LOT CAPTURES");
    return 2;
}

using var albedo = new ConsoleClient(new Uri(url));
try
{
    var id = (await albedo.Post<Instrument>("instruments", new { address })).Id;
    var instrument = await albedo.Until(id, each => each.Connected || each.Problem != "");
    if (!instrument.Connected) throw new AlbedoException(instrument.Problem);
    if (instrument.Calibration?.State != "valid") await Calibrate(id);

    foreach (var share in (await Measure(id)).Classes) Console.WriteLine($"{share.Count} {share.Name}");
    await albedo.Download($"runs/{Uri.EscapeDataString(lot)}/export/report.html?model={Uri.EscapeDataString(model)}", $"{lot}.html");
    return 0;
}
catch (Exception error) when (error is AlbedoException or HttpRequestException or IOException)
{
    Console.Error.WriteLine(error.Message);
    return 1;
}

async Task Calibrate(int id)
{
    var procedure = (await albedo.Post<Instrument>($"instruments/{id}/procedure")).Procedure;
    while (procedure?.State == "waiting")
    {
        var prompt = procedure.Prompts[procedure.Step];
        if (procedure.Problem != "") Ask($"{procedure.Problem}.");
        else if (prompt.NeedsOperator) Ask(prompt.Text);
        await albedo.Post<Instrument>($"instruments/{id}/procedure/proceed");
        procedure = (await albedo.Until(id, each => each.Procedure?.State != "measuring")).Procedure;
    }
    if (procedure?.State != "done") throw new AlbedoException(procedure?.Problem ?? "the calibration was cancelled");
}

async Task<Lot> Measure(int id)
{
    await albedo.Post<Instrument>($"instruments/{id}/measurement", new { run = lot, model, count });
    bool AwaitsSample(Measurement now) => now is { State: "running", Manual: true, Capturing: false } && now.Newest < count;
    while (true)
    {
        var now = (await albedo.Until(id, each => each.Measurement!.State == "ended" || AwaitsSample(each.Measurement))).Measurement!;
        if (now.State == "ended")
            return now.Captures == count ? now.Lot! : throw new AlbedoException($"the run ended after {now.Captures} captures. {now.Failure}");
        Ask($"Put sample {now.Newest + 1} in place.");
        await albedo.Post<Instrument>($"instruments/{id}/measurement/trigger");
    }
}

static void Ask(string instruction)
{
    Console.Error.WriteLine($"{instruction} Then press Enter.");
    if (Console.ReadLine() is null) throw new AlbedoException("this needs an operator");
}
