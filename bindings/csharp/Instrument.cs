using System;
using System.Threading;
using System.Threading.Tasks;

namespace Albedo;

public sealed partial class Instrument : IDisposable
{
    /// <summary>Leads through the references. <paramref name="ask"/> returns when the one that it is told of is in place.</summary>
    public CalibrationInfo Calibrate(Action<Prompt> ask, CalibrationOptions? options = null) =>
        StepThrough(BeginCalibration(options ?? new()), ask).Result();

    /// <summary>Tests the instrument's performance, in steps as <see cref="Calibrate"/> does.</summary>
    public Qualification Qualify(Action<Prompt> ask, QualificationOptions? options = null) =>
        StepThrough(BeginQualification(options ?? new()), ask).Qualification();

    /// <summary>
    /// As <see cref="Calibrate"/>, with <paramref name="ask"/> in the caller's context and the steps on another thread.
    /// <paramref name="progress"/> is told the share of each step that is done.
    /// </summary>
    public async Task<CalibrationInfo> CalibrateAsync(
        Func<Prompt, Task> ask, CalibrationOptions? options = null, IProgress<double>? progress = null, CancellationToken cancellationToken = default) =>
        (await StepThrough(monitor => BeginCalibration((options ?? new()).Watched(monitor)), ask, progress, cancellationToken)
            .ConfigureAwait(false)).Result();

    /// <summary>As <see cref="Qualify"/>, in the manner of <see cref="CalibrateAsync"/>.</summary>
    public async Task<Qualification> QualifyAsync(
        Func<Prompt, Task> ask, QualificationOptions? options = null, IProgress<double>? progress = null, CancellationToken cancellationToken = default) =>
        (await StepThrough(monitor => BeginQualification((options ?? new()).Watched(monitor)), ask, progress, cancellationToken)
            .ConfigureAwait(false)).Qualification();

    /// <summary>The same as <see cref="Close"/>.</summary>
    public void Dispose() => Close();

    private static Procedure StepThrough(Procedure procedure, Action<Prompt> ask)
    {
        while (!procedure.Done)
        {
            Runtime.NotNull(ask)(procedure.Prompt);
            procedure.Proceed();
        }
        return procedure;
    }

    private async Task<Procedure> StepThrough(
        Func<Monitor, Procedure> begin, Func<Prompt, Task> ask, IProgress<double>? progress, CancellationToken token)
    {
        var monitor = new Monitor();
        var procedure = begin(monitor);
        while (!procedure.Done)
        {
            token.ThrowIfCancellationRequested();
            await Runtime.NotNull(ask)(procedure.Prompt).ConfigureAwait(true);
            await monitor.Watch(_ => { procedure.Proceed(); return procedure; }, progress, Cancel, token).ConfigureAwait(true);
        }
        return procedure;
    }
}

public sealed partial class Simulator : IDisposable
{
    /// <summary>The same as <see cref="Close"/>.</summary>
    public void Dispose() => Close();
}
