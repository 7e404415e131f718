#include "sdk/storage/calibration_store.hpp"

#include <algorithm>
#include <cstdlib>

#include "sdk/storage/calibration_file.hpp"
#include "sdk/storage/numbered_files.hpp"

namespace albedo::storage {
namespace {

Path home() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets one
        return Path(value ? value : "");
    };
    if (!variable("ALBEDO_HOME").empty()) return variable("ALBEDO_HOME");
    if (!variable("XDG_DATA_HOME").empty()) return variable("XDG_DATA_HOME") / "albedo";
    if (!variable("HOME").empty()) return variable("HOME") / ".local/share/albedo";
    fail(ErrorCode::file, "there is no folder to keep calibrations in; set ALBEDO_HOME");
}

/// The serial comes from the device, and must not lead out of the folder.
Path folder_of(const std::string& serial) {
    std::string name = serial.empty() ? "%" : "";
    for (const char letter : serial) {
        const bool plain = (letter >= '0' && letter <= '9') || (letter >= 'A' && letter <= 'Z') ||
                           (letter >= 'a' && letter <= 'z') || letter == '-';
        name += plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
    return home() / "calibrations" / name;
}

std::string settings_text(const Settings& settings) {
    std::string text;
    for (const auto& [name, value] : settings) text += fmt::format("{}: {}\n", name, value);
    return text;
}

}  // namespace

bool is_commissioned(const std::string& serial, const Settings& settings) {
    const Path path = folder_of(serial) / "commissioned.txt";
    std::error_code ignored;
    return std::filesystem::exists(path, ignored) && read_file(path) == settings_text(settings);
}

void set_commissioned(const std::string& serial, const Settings& settings, bool passed) {
    make_folder(folder_of(serial));
    write_file(folder_of(serial) / "commissioned.txt", passed ? settings_text(settings) : "", true);
}

void store_calibration(Calibration& calibration) {
    const Path folder = folder_of(calibration.info.serial);
    make_folder(folder);
    const auto files = numbered_files(folder);
    calibration.info.path = numbered_file(folder, files.empty() ? 1 : files.rbegin()->first + 1).string();
    write_calibration(calibration, calibration.info.path);
}

Calibration find_calibration(const std::string& serial, const Settings& settings) {
    const auto files = numbered_files(folder_of(serial));
    std::string reason = "it has no calibration";
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
        Calibration summary = read_calibration_summary(file->second);
        const std::string difference = first_difference(summary.settings, settings);
        if (difference.empty()) return summary;
        if (file == files.rbegin()) reason = difference;
    }
    fail(ErrorCode::calibration, "{}; calibrate it first", reason);
}

}  // namespace albedo::storage
