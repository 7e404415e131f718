#include "sdk/storage/calibration_store.hpp"

#include <algorithm>
#include <set>

#include "sdk/measurement/home.hpp"
#include "sdk/measurement/stamps.hpp"
#include "sdk/storage/calibration_file.hpp"
#include "sdk/storage/json_file.hpp"
#include "sdk/storage/numbered_files.hpp"

namespace albedo::storage {
namespace {

/// A serial comes from the device and a name from the user, and neither may lead out of its folder.
std::string file_name(const std::string& text) {
    std::string name = text.empty() ? "%" : "";
    for (const char letter : text) {
        const bool plain = (letter >= '0' && letter <= '9') || (letter >= 'A' && letter <= 'Z') ||
                           (letter >= 'a' && letter <= 'z') || letter == '-';
        name += plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
    return name;
}

Path folder_of(const std::string& serial) {
    return home() / "calibrations" / file_name(serial);
}

Path certificate_path(const std::string& serial, const std::string& id) {
    return folder_of(serial) / "certificates" / (file_name(id) + ".html");
}

std::set<Path> entries_of(const Path& folder, const Path& extension) {
    std::set<Path> paths;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored))
        if (entry.path().extension() == extension) paths.insert(entry.path());
    return paths;
}

/// The page appears only if `store` succeeds, and the disk has room for it by then.
void store_with_page(const Path& path, const std::string& page, const std::function<void()>& store) {
    make_folder(path.parent_path());
    AtomicFile file(path, true);
    file.write(page);
    store();
    file.commit();
}

void add_records(const Path& folder, std::vector<HistoryEntry>& records) {
    for (const auto& [number, path] : numbered_files(folder)) {
        const CalibrationInfo info = read_calibration_summary(path).info;
        records.push_back({"calibration", info.id, info.serial, info.time, "", true, info.figures});
    }
    for (const Path& path : entries_of(folder / "qualifications", ".json"))
        records.push_back(read_json(path, [](const Json& json) {
            HistoryEntry record{"qualification",  json.at("id"), json.at("serial"), json.at("time"), "",
                                json.at("passed")};
            for (const Json& test : json.at("tests"))
                if (test.at("value").is_number()) record.figures[test.at("name")] = test.at("value");
            return record;
        }));
}

LightSetup read_light_setup(const Path& path) {
    LightSetup setup = read_json(path, [](const Json& json) {
        LightSetup read{json.at("name")};
        read.axis = Axis{AxisUnit::nanometre, json.at("wavelengths_nm")};
        json.at("pulses_us").get_to(read.pulses_us);
        json.at("gains").get_to(read.gains);
        json.at("fill").get_to(read.fill);
        return read;
    });
    for (const auto* list : {&setup.pulses_us, &setup.gains, &setup.fill})
        if (list->size() != setup.axis.size() ||
            !std::ranges::all_of(*list, [](double value) { return value > 0 && value < 1e9; }))
            fail(ErrorCode::format,
                 "{} needs a number above 0 for each band in each list; tune the light again", path.string());
    return setup;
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

void store_calibration(Calibration& calibration, const std::string& page) {
    CalibrationInfo& info = calibration.info;
    const Path folder = folder_of(info.serial);
    info.certificate = certificate_path(info.serial, info.id).string();
    store_with_page(info.certificate, page, [&] {
        while (true) {
            const auto files = numbered_files(folder);
            info.path = numbered_file(folder, files.empty() ? 1 : files.rbegin()->first + 1).string();
            try {
                return write_calibration(calibration, info.path);
            } catch (const Error& error) {
                // Another program has taken that number meanwhile.
                if (error.code() != ErrorCode::exists) throw;
            }
        }
    });
}

void store_qualification(Qualification& qualification, const std::string& page) {
    Json json{{"id", qualification.id},
              {"serial", qualification.serial},
              {"time", qualification.time},
              {"passed", qualification.passed}};
    for (const TestResult& test : qualification.tests)
        json["tests"].push_back({{"name", test.name},
                                 {"value", test.value},
                                 {"min", test.min},
                                 {"max", test.max},
                                 {"detail", test.detail}});
    qualification.certificate = certificate_path(qualification.serial, qualification.id).string();
    store_with_page(qualification.certificate, page, [&] {
        write_json(folder_of(qualification.serial) / "qualifications" / (qualification.id + ".json"), json,
                   false);
    });
}

std::vector<HistoryEntry> stored_records(const std::string& serial) {
    std::vector<HistoryEntry> records;
    for (const Path& folder :
         serial.empty() ? entries_of(home() / "calibrations", "") : std::set{folder_of(serial)})
        if (std::error_code ignored; std::filesystem::is_directory(folder, ignored))
            add_records(folder, records);
    for (HistoryEntry& record : records) {
        record.date = iso_time(record.time);
        record.certificate = certificate_path(record.serial, record.id).string();
    }
    return records;
}

double axis_scale(const std::string& serial) {
    const Path path = folder_of(serial) / "axis.json";
    std::error_code ignored;
    return std::filesystem::exists(path, ignored)
               ? read_json(path, [](const Json& json) -> double { return json.at("scale"); })
               : 1;
}

void set_axis_scale(const std::string& serial, double scale) {
    write_json(folder_of(serial) / "axis.json", {{"scale", scale}}, true);
}

Path light_setup_path(const std::string& serial, const std::string& name) {
    if (name.empty() || name != trim(name) || name.size() > 64 || !is_utf8(name))
        fail(ErrorCode::usage,
             "a light setup needs a name of 1 to 64 bytes of UTF-8, without spaces around it");
    return folder_of(serial) / "light-setups" / (file_name(name) + ".json");
}

void store_light_setup(const std::string& serial, const LightSetup& setup, bool overwrite) {
    write_json(light_setup_path(serial, setup.name),
               {{"name", setup.name},
                {"wavelengths_nm", setup.axis.values},
                {"pulses_us", setup.pulses_us},
                {"gains", setup.gains},
                {"fill", setup.fill}},
               overwrite);
}

LightSetup find_light_setup(const std::string& serial, const std::string& name) {
    if (std::error_code ignored; !std::filesystem::exists(light_setup_path(serial, name), ignored))
        fail(ErrorCode::usage, "it has no light setup called {}; make or list them with albedo light-setup",
             name);
    return read_light_setup(light_setup_path(serial, name));
}

std::vector<LightSetup> light_setups(const std::string& serial) {
    const std::set<Path> paths = entries_of(folder_of(serial) / "light-setups", ".json");
    std::vector<LightSetup> setups(paths.size());
    std::ranges::transform(paths, setups.begin(), read_light_setup);
    return setups;
}

Calibration find_calibration(const std::string& serial, const Settings& settings) {
    const auto files = numbered_files(folder_of(serial));
    std::string reason = "it has no calibration";
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
        Calibration summary = read_calibration_summary(file->second);
        const std::string difference = first_difference(summary.settings, settings);
        summary.info.certificate = certificate_path(serial, summary.info.id).string();
        if (difference.empty()) return summary;
        if (file == files.rbegin()) reason = difference;
    }
    fail(ErrorCode::calibration, "{}; calibrate it first", reason);
}

}  // namespace albedo::storage
