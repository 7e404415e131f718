#include "support/support.hpp"

#include <cmath>
#include <cstdlib>
#include <iostream>

// NOLINTBEGIN(concurrency-mt-unsafe): a test touches the environment before it starts any thread
namespace albedo::test {

Sandbox::Sandbox() {
    std::string pattern = (std::filesystem::temp_directory_path() / "albedo-test-XXXXXX").string();
    REQUIRE(mkdtemp(pattern.data()) != nullptr);
    root_ = pattern;
    setenv("ALBEDO_HOME", (root_ / "home").c_str(), 1);
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
}

std::string Sandbox::write(const std::string& name, std::string_view bytes) const {
    write_file(root_ / name, bytes, true);
    return *this / name;
}

Path source_file(const std::string& name) {
    return Path(ALBEDO_SOURCE) / name;
}

std::string shared_file(const std::string& name) {
    const Path data = Path(ALBEDO_SOURCE).parent_path() / "shared/data";
    if (!std::filesystem::exists(data)) {
        const char* ci = std::getenv("CI");
        if (ci && std::string(ci) == "true") FAIL("the real measurements are missing: " << data);
        std::cout << "Skipped: the real measurements are missing: " << data << '\n' << std::flush;
        std::_Exit(77);
    }
    return (data / name).string();
}

std::string failure(ErrorCode code, const std::function<void()>& job) {
    try {
        job();
    } catch (const Error& error) {
        INFO(error.what());
        CHECK(error.code() == code);
        return error.what();
    }
    FAIL_CHECK("no error was thrown");
    return "";
}

double rms_difference(std::span<const double> a, std::span<const double> b) {
    REQUIRE(a.size() == b.size());
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
    return std::sqrt(sum / static_cast<double>(a.size()));
}

Instrument calibrated(const std::string& address, const CalibrationOptions& options) {
    Instrument instrument = Instrument::open(address);
    instrument.calibrate({}, options);
    return instrument;
}

Table measure(Instrument instrument, const StreamOptions& options) {
    Table table;
    for (const Capture& capture : instrument.stream(options)) table.append(capture.table());
    return table;
}

}  // namespace albedo::test
// NOLINTEND(concurrency-mt-unsafe)
