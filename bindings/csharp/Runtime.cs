using System;
using System.Runtime.InteropServices;

namespace Albedo;

/// <summary>What the generated proxies call on the way in and out.</summary>
internal static class Runtime
{
    internal const string Library = "albedo_csharp";

    private static readonly Raise Raiser = (code, message) =>
        SdkPINVOKE.SWIGPendingException.Set(AlbedoException.Of(code, Text(message)));

    private delegate void Raise(int code, IntPtr message);

    internal static bool Start()
    {
        SetRaise(Raiser);
        AppDomain.CurrentDomain.ProcessExit += (_, _) => CloseBeforeExit();
        AppDomain.CurrentDomain.UnhandledException += (_, _) => CloseBeforeExit();
        return true;
    }

    internal static string Text(IntPtr utf8) => Marshal.PtrToStringUTF8(utf8)!;

    internal static T NotNull<T>(T value) where T : class => value ?? throw new ArgumentNullException(nameof(value));

    internal static string Checked(string text) => NotNull(text).Contains('\0', StringComparison.Ordinal)
        ? throw new AlbedoException.Usage("text cannot hold a zero character")
        : text;

    internal static int Checked<T>(T value) where T : Enum => Enum.IsDefined(typeof(T), value)
        ? (int)(object)value
        : throw new AlbedoException.Usage($"{value} is no {typeof(T).Name}");

    private static void CloseBeforeExit()
    {
        try
        {
            Sdk.CloseAll();
        }
        catch (AlbedoException error)
        {
            Console.Error.WriteLine($"albedo: {error.Message}");
        }
    }

    [DllImport(Library, EntryPoint = "albedo_set_raise")]
    private static extern void SetRaise(Raise raise);
}
