using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Albedo;

public sealed partial class Model
{
    /// <summary>Trains on another thread.</summary>
    public static Task<Model> TrainAsync(
        Table table, TrainOptions? options = null, IProgress<double>? progress = null, CancellationToken cancellationToken = default) =>
        new Monitor().Watch(monitor => Train(table, (options ?? new()).Watched(monitor)), progress, null, cancellationToken);
}

public static partial class Sdk
{
    /// <summary>Reads the images on another thread.</summary>
    public static Task<Table> ReadImagesAsync(
        IReadOnlyList<string> paths, ImageOptions? options = null, IProgress<double>? progress = null, CancellationToken cancellationToken = default) =>
        new Monitor().Watch(monitor => ReadImages(paths, (options ?? new()).Watched(monitor)), progress, null, cancellationToken);

    /// <summary>Checks the driver on another thread.</summary>
    public static Task<IReadOnlyList<CheckResult>> CheckDriverAsync(
        string address, CheckOptions? options = null, IProgress<double>? progress = null, CancellationToken cancellationToken = default) =>
        new Monitor().Watch(monitor => CheckDriver(address, (options ?? new()).Watched(monitor)), progress, null, cancellationToken);
}
