// Calibrates a head, trains a model on trays of known seeds, and classifies a new tray.
using Albedo;

var known = new List<Table>();
using (var head = Head.Open("virtual:head?size=512"))
{
    head.Calibrate(prompt => Console.WriteLine(prompt.Text));
    await foreach (var tray in head.Stream(new StreamOptions { Count = 6 }))
    {
        known.Add(tray.Table);
    }
}
var model = await Model.TrainAsync(Table.Joined(known), new TrainOptions { Label = "label", Recipe = "lda" });

// The calibration is stored, so it serves whoever opens the head next.
using (var head = Head.Open("virtual:head?size=512&seed=2"))
{
    await foreach (var tray in head.Stream(new StreamOptions { Count = 1, Model = model }))
    {
        foreach (var seed in tray.Seeds)
        {
            Console.WriteLine(FormattableString.Invariant($"{seed.Id} {seed.Length:F2} mm {seed.Label} {seed.Confidence:F2}"));
        }
    }
}
