// The libFuzzer target for the parser that ALBEDO_PARSER names. Without that, it writes each parser's healthy
// input into a folder of its name, as a corpus to start from.
#include <cstdint>
#include <cstdlib>

#include "albedo/error.hpp"
#include "core/files.hpp"
#include "parsers/file_targets.hpp"

// NOLINTBEGIN(readability-identifier-naming, concurrency-mt-unsafe): libFuzzer's names, before any thread
namespace {

albedo::test::ParserTarget chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
    const char* name = std::getenv("ALBEDO_PARSER");
    for (const auto& target : albedo::test::parser_targets()) {
        if (name && target.name == name) chosen = target;
        if (name) continue;
        albedo::make_folder(target.name);
        albedo::write_file(target.name + "/healthy", target.healthy, true);
    }
    if (!chosen.run) std::exit(name ? 2 : 0);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    try {
        chosen.run({reinterpret_cast<const char*>(bytes), size});
    } catch (const albedo::Error&) {
        // A refusal is a right answer.
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming, concurrency-mt-unsafe)
