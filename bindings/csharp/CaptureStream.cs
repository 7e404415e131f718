using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Threading;
using System.Threading.Tasks;

namespace Albedo;

[SuppressMessage("Naming", "CA1711", Justification = "It is called a stream in every language.")]
public sealed partial class CaptureStream : IDisposable, IAsyncEnumerable<Capture>
{
    /// <summary>For <c>await foreach</c>. The end of the loop closes the stream.</summary>
    public async IAsyncEnumerator<Capture> GetAsyncEnumerator(CancellationToken cancellationToken = default)
    {
        try
        {
            while (await Task.Run(() => Await(cancellationToken), cancellationToken).ConfigureAwait(false))
            {
                yield return Next();
            }
        }
        finally
        {
            await Task.Run(Close, CancellationToken.None).ConfigureAwait(false);
        }
    }

    /// <summary>For <c>foreach</c>. The end of the loop closes the stream.</summary>
    public IEnumerator<Capture> GetEnumerator()
    {
        using (this)
        {
            while (Await(CancellationToken.None))
            {
                yield return Next();
            }
        }
    }

    /// <summary>The same as <see cref="Close"/>, so it throws if a capture could not be stored.</summary>
    public void Dispose() => Close();

    private bool Await(CancellationToken cancellationToken)
    {
        while (!Ready(Monitor.Glance.TotalSeconds))
        {
            cancellationToken.ThrowIfCancellationRequested();
        }
        return HasNext();
    }
}
