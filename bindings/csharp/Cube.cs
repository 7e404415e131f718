using System;

namespace Albedo;

public sealed partial class Cube : IDisposable
{
    private readonly object gate = new();
    private Memory<float>? array;

    /// <summary>Band after band, and row after row. It is no copy, and outlives the cube and its disposal.</summary>
    public ReadOnlySpan<float> Values => Memory.Span;

    /// <summary>The same as <see cref="Values"/>, for code that awaits.</summary>
    public ReadOnlyMemory<float> Memory
    {
        get
        {
            lock (gate)
            {
                return array ??= Copied();
            }
        }
    }

    /// <summary>Copies the values, which are band after band and row after row.</summary>
    public static Cube Of(CubeInfo info, ReadOnlySpan<float> values)
    {
        var cube = Zeros(info);
        var target = cube.array!.Value.Span;
        if (values.Length != target.Length)
        {
            throw new AlbedoException.Usage($"the cube needs {target.Length} values, not {values.Length}");
        }
        values.CopyTo(target);
        return cube;
    }

    /// <summary>The part of <see cref="Values"/> that is one band.</summary>
    public ReadOnlySpan<float> Band(int index) => index >= 0 && index < Bands
        ? Values.Slice(index * (int)Frame.Pixels, (int)Frame.Pixels)
        : throw new ArgumentOutOfRangeException(nameof(index));

    /// <summary>Lets go of the values. May be repeated.</summary>
    public void Dispose()
    {
        lock (gate)
        {
            Release();
            Lighten();
            array = null;
        }
    }

    internal Cube Over(Memory<float> values)
    {
        array = values;
        Lighten();
        return this;
    }

    // Only the one band of a class map is made outside managed memory.
    private unsafe float[] Copied() => new ReadOnlySpan<float>((float*)Address(), (int)(Bands * Frame.Pixels)).ToArray();
}
