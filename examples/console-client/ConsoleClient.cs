using System.Net.Http.Json;
using System.Text.Json;
using System.Web;

namespace Albedo.Example;

// The parts of the replies that this example reads. /api/openapi.json describes all of them.
public record State(int Version, Instrument[] Instruments);
public record Instrument(int Id, bool Connected, string Problem, Calibration? Calibration, Procedure? Procedure, Measurement? Measurement);
public record Calibration(string State);
public record Procedure(string State, int Step, Prompt[] Prompts, string Problem);
public record Prompt(string Text, bool NeedsOperator);
public record Measurement(string State, bool Manual, bool Capturing, int Newest, int Captures, Lot? Lot, string Failure);
public record Lot(ClassShare[] Classes);
public record ClassShare(string Name, int Count);

/// <summary>The message says what happened and what to do.</summary>
public class AlbedoException(string message) : Exception(message);

/// <summary>Talks to <c>albedo console</c>, on this computer or another.</summary>
public sealed class ConsoleClient : IDisposable
{
    static readonly JsonSerializerOptions Json = new() { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower };
    readonly HttpClient http;

    /// <param name="url">As the console printed it, with the token.</param>
    public ConsoleClient(Uri url)
    {
        // A report reads every tray of its run.
        http = new HttpClient { BaseAddress = new Uri(url, "api/"), Timeout = TimeSpan.FromMinutes(10) };
        http.DefaultRequestHeaders.Authorization = new("Bearer", HttpUtility.ParseQueryString(url.Query)["token"]);
    }

    public async Task<T> Post<T>(string path, object? content = null) =>
        await Read<T>(await http.PostAsJsonAsync(path, content ?? new { }, Json));

    /// <summary>Returns the instrument as soon as it is so. Each request waits for a change.</summary>
    public async Task<Instrument> Until(int id, Func<Instrument, bool> condition)
    {
        for (var version = 0; ;)
        {
            var state = await Read<State>(await http.GetAsync($"state?after={version}"));
            var instrument = state.Instruments.SingleOrDefault(each => each.Id == id)
                ?? throw new AlbedoException("the instrument has been disconnected");
            if (condition(instrument)) return instrument;
            version = state.Version;
        }
    }

    public async Task Download(string path, string file)
    {
        using var reply = await Checked(await http.GetAsync(path, HttpCompletionOption.ResponseHeadersRead));
        await using var target = new FileStream(file, FileMode.CreateNew);
        await reply.Content.CopyToAsync(target);
    }

    public void Dispose() => http.Dispose();

    static async Task<T> Read<T>(HttpResponseMessage reply)
    {
        using (reply) return (await (await Checked(reply)).Content.ReadFromJsonAsync<T>(Json))!;
    }

    static async Task<HttpResponseMessage> Checked(HttpResponseMessage reply)
    {
        if (reply.IsSuccessStatusCode) return reply;
        var failure = await reply.Content.ReadFromJsonAsync<JsonElement>();
        throw new AlbedoException(failure.GetProperty("error").GetProperty("message").ToString());
    }
}
