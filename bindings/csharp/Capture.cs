using System;

namespace Albedo;

public sealed partial class Capture : IDisposable
{
    /// <summary>
    /// Computes the cube anew in the memory of an earlier one, whose spans then show it. It saves the time that fresh
    /// memory takes.
    /// </summary>
    public void Cube(Cube into) => Fill(into);

    /// <summary>Lets go of the raw data now. What was taken from the capture stays. May be repeated.</summary>
    public void Dispose()
    {
        Release();
        Lighten();
    }
}
