// The albedo command: its output and its exit status.
#include <cstdio>

#include "command_line.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

constexpr int failure = 1;
constexpr int wrong_usage = 2;

int report_failure(albedo::ErrorCode code, const std::string& message, bool as_json) {
    say("albedo: " + message);
    if (as_json) print({failure_json(code, message)}, true);
    return code == albedo::ErrorCode::usage ? wrong_usage : failure;
}

int run(std::span<char*> words) {
    const bool as_json = std::ranges::contains(words, std::string_view("--json"));
    CommandLine line;
    try {
        line.app.parse(static_cast<int>(words.size()), words.data());
        const Result result = line.chosen(line.with);
        if (!result.json.is_null()) print(result, as_json);
        return result.passed ? 0 : failure;
    } catch (const CLI::Success& help) {
        return line.app.exit(help);
    } catch (const CLI::ParseError& error) {
        return report_failure(albedo::ErrorCode::usage, std::string(error.what()) + "; see --help", as_json);
    } catch (const albedo::Error& error) {
        return report_failure(error.code(), error.what(), as_json);
    } catch (const std::bad_alloc&) {
        return report_failure(albedo::ErrorCode::file, "the data does not fit in memory", as_json);
    } catch (const std::exception& error) {
        return report_failure(albedo::ErrorCode::file, error.what(), as_json);
    }
}

}  // namespace

void print(const Result& result, bool as_json) {
    say_notes(result.notes);
    clear_progress();
    std::puts((as_json ? text_of(result.json) : printable(result.text)).c_str());
    std::fflush(stdout);
}

}  // namespace cli

int main(int count, char** words) try {
    return cli::run({words, static_cast<std::size_t>(count)});
} catch (...) {
    // Even the report of a failure has failed.
    return cli::failure;
}
