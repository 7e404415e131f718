using System;
using System.Threading;
using System.Threading.Tasks;

namespace Albedo;

internal sealed partial class Monitor
{
    /// <summary>How long a wait may overlook a cancellation.</summary>
    internal static readonly TimeSpan Glance = TimeSpan.FromMilliseconds(50);

    /// <summary>Runs the job on a thread of its own. A cancellation, or an exception from the progress, ends it.</summary>
    internal async Task<T> Watch<T>(Func<Monitor, T> job, IProgress<double>? progress, Action? end, CancellationToken token)
    {
        var outcome = Task.Factory.StartNew(() => job(this), token, TaskCreationOptions.LongRunning, TaskScheduler.Default);
        try
        {
            while (!await EndsSoon(outcome).ConfigureAwait(false))
            {
                token.ThrowIfCancellationRequested();
                progress?.Report(share());
            }
            var result = await outcome.ConfigureAwait(false);
            progress?.Report(1);
            return result;
        }
        finally
        {
            while (!outcome.IsCompleted)
            {
                cancel();
                end?.Invoke();
                await EndsSoon(outcome).ConfigureAwait(false);
            }
            // The job's own word that it was cancelled is of no further interest.
            _ = outcome.Exception;
        }
    }

    private static async Task<bool> EndsSoon(Task outcome) =>
        await Task.WhenAny(outcome, Task.Delay(Glance)).ConfigureAwait(false) == outcome;
}
