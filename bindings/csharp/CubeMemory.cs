using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Albedo;

/// <summary>Until it is disposed, the cubes that this thread's calls make lie in managed arrays.</summary>
internal sealed class CubeMemory : IDisposable
{
    // A cube that starts on a cache line is written faster.
    private const int CacheLine = 64;
    private const int Slack = CacheLine / sizeof(float);

    private static readonly Allocate Allocator = AllocatePinned;
    private static readonly Unpin Unpinner = pin => GCHandle.FromIntPtr(pin).Free();

    [ThreadStatic]
    private static CubeMemory? current;

    private readonly Dictionary<long, Memory<float>> arrays = [];

    internal CubeMemory()
    {
        current = this;
        Use(Allocator, Unpinner);
    }

    private delegate IntPtr Allocate(long count, out IntPtr pin);

    private delegate void Unpin(IntPtr pin);

    public void Dispose()
    {
        Use(null, null);
        current = null;
    }

    internal Cube Adopt(Cube cube) => arrays.TryGetValue(cube.Address(), out var values) ? cube.Over(values) : cube;

    private static IntPtr AllocatePinned(long count, out IntPtr pin)
    {
        pin = IntPtr.Zero;
        try
        {
#if NET
            var values = GC.AllocateUninitializedArray<float>(checked((int)count + Slack));
#else
            var values = new float[count + Slack];
#endif
            var handle = GCHandle.Alloc(values, GCHandleType.Pinned);
            var skipped = (int)(-handle.AddrOfPinnedObject().ToInt64() & (CacheLine - 1));
            var start = handle.AddrOfPinnedObject() + skipped;
            current!.arrays[start.ToInt64()] = values.AsMemory(skipped / sizeof(float), (int)count);
            pin = GCHandle.ToIntPtr(handle);
            return start;
        }
        catch (Exception error) when (error is OutOfMemoryException or OverflowException)
        {
            return IntPtr.Zero;
        }
    }

    [DllImport(Runtime.Library, EntryPoint = "albedo_use_cube_memory")]
    private static extern void Use(Allocate? allocate, Unpin? unpin);
}
