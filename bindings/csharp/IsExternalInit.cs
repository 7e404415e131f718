#if !NET
namespace System.Runtime.CompilerServices;

/// <summary>The compiler needs it for <c>init</c>, and .NET Standard lacks it.</summary>
internal static class IsExternalInit;
#endif
