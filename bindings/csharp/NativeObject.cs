using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Albedo;

/// <summary>The proxy of a native object. The collector frees that, and knows its size.</summary>
public abstract class NativeObject
{
    /// <summary>In place of a lender, for an object that something else frees.</summary>
    private protected static readonly object Unowned = new();

    /// <summary>Smaller objects weigh about what their proxies do.</summary>
    private const long LeastWeight = 512;

    private readonly IntPtr pointer;
    private readonly object? lender;
    private long weight;

    /// <summary>An object that is part of another keeps that alive as its lender.</summary>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Usage", "CA1816", Justification = "A lent object frees nothing.")]
    private protected NativeObject(IntPtr pointer, object? lender)
    {
        this.pointer = pointer;
        this.lender = lender;
        if (lender != null || pointer == IntPtr.Zero)
        {
            GC.SuppressFinalize(this);
        }
        else if (Weight() is var bytes and > LeastWeight)
        {
            GC.AddMemoryPressure(weight = bytes);
        }
    }

    /// <summary>Frees the native object.</summary>
    ~NativeObject()
    {
        Free();
        Lighten();
    }

    // SWIG's proxies use this name.
    private protected HandleRef swigCPtr => new(this, pointer);

    internal static HandleRef Of(NativeObject value) => Runtime.NotNull(value).swigCPtr;

    private protected abstract long Weight();

    private protected abstract void Free();

    /// <summary>Says that the memory is gone, or that the collector counts it anyway.</summary>
    private protected void Lighten()
    {
        if (Interlocked.Exchange(ref weight, 0) is var bytes and > 0)
        {
            GC.RemoveMemoryPressure(bytes);
        }
    }
}
