using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Albedo;

/// <summary>A list whose elements stay in native memory until they are asked for.</summary>
internal sealed class NativeList<T>(int count, Func<int, T> element) : IReadOnlyList<T>
{
    public int Count => count;

    public T this[int index] =>
        index >= 0 && index < count ? element(index) : throw new ArgumentOutOfRangeException(nameof(index));

    public IEnumerator<T> GetEnumerator() => Enumerable.Range(0, count).Select(element).GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

internal sealed unsafe partial class DoubleList
{
    internal static HandleRef Of(IReadOnlyList<double> values)
    {
        var array = values as double[] ?? [.. Runtime.NotNull(values)];
        var list = new DoubleList();
        fixed (double* first = array)
        {
            list.assign((long)first, array.Length);
        }
        return list.swigCPtr;
    }

    internal IReadOnlyList<double> View()
    {
        var first = (double*)address();
        return new NativeList<double>(count(), index =>
        {
            var value = first[index];
            GC.KeepAlive(this);
            return value;
        });
    }
}

internal sealed unsafe partial class ByteList
{
    internal static HandleRef Of(byte[] bytes)
    {
        fixed (byte* first = Runtime.NotNull(bytes))
        {
            var list = new ByteList();
            list.assign((long)first, bytes.Length);
            return list.swigCPtr;
        }
    }

    internal byte[] View()
    {
        var bytes = new ReadOnlySpan<byte>((byte*)address(), count()).ToArray();
        GC.KeepAlive(this);
        return bytes;
    }
}
