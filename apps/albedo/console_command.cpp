#include "command_line.hpp"
#include "console/console.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

struct ConsoleOptions {
    console::Access access;
    std::string folder = ".";
    std::string token_file;
};

Result serve(const Arguments& arguments, ConsoleOptions own) {
    catch_interrupts();
    own.access.token = own.token_file.empty() ? console::random_token() : console::read_token(own.token_file);
    const console::Console served(own.folder, own.access);
    print({{{"url", served.url()}, {"dir", served.folder()}}, served.url()}, arguments.json);
    say("Open that address in a browser. Runs and models are kept in " + served.folder().string() +
        ". Ctrl-C ends the console.");
    if (!own.access.host.starts_with("127.") && own.access.host != "::1" && own.access.host != "localhost")
        say("Note: other computers can reach it, and its traffic, with the token, is not encrypted.");
    wait_for_interrupt();
    return {};
}

}  // namespace

void declare_console_command(CommandLine& line) {
    auto& own = line.keep<ConsoleOptions>();
    CLI::App& command = line.command(
        "console", [&own](const Arguments& arguments) { return serve(arguments, own); },
        "Serve the browser console");
    command.add_option("--dir", own.folder, "The folder for runs and models")->capture_default_str();
    command.add_option("--port", own.access.port, "0 picks a free one")
        ->check(CLI::Range(0, 65535))
        ->capture_default_str();
    command
        .add_option("--host", own.access.host, "The address to listen on; 0.0.0.0 lets other computers in")
        ->check([](const std::string& host) { return host.empty() ? "it is empty" : ""; })
        ->capture_default_str();
    command
        .add_option("--name", own.access.names, "A name that clients call this computer by; may be repeated")
        ->allow_extra_args(false);
    command.add_option("--token-file", own.token_file,
                       "Take the token from this file, in place of a random one");
}

}  // namespace cli
