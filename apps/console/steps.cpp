#include "console/steps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace console {
namespace {

/// A number such as 99%, or a file in the folder.
albedo::Spectrum certificate(const std::string& source, const Folder& folder) {
    if (source.empty()) return albedo::Spectrum();
    const std::string number = source.substr(0, source.find_last_not_of("% ") + 1);
    if (number.find_first_not_of("0123456789.,") != std::string::npos)
        return albedo::read_certificate(folder.file(source, ".csv").string());
    number_in(number, "a reflectance, written with a decimal point,");
    return albedo::read_certificate(source);
}

albedo::Standard grey_standard(const Json& json, const Folder& folder) {
    const Members given(json, {"serial", "position", "reflectance"});
    albedo::Spectrum spectrum = certificate(given.text("reflectance"), folder);
    if (spectrum.values.empty() || !(std::ranges::min(spectrum.values) > 0))
        throw Error(ErrorCode::usage, "a grey standard needs its reflectance, which is above 0");
    spectrum.values = convert_values(spectrum.values, spectrum.quantity, albedo::Quantity::reflectance);
    spectrum.quantity = albedo::Quantity::reflectance;
    return {.serial = given.text("serial"),
            .reflectance = spectrum,
            .position = given.number("position", -1) < 0 ? -1 : given.count("position")};
}

albedo::Standard wavelength_standard(const Json& json) {
    const Members given(json, {"serial", "position", "bands_nm", "band_fraction"});
    albedo::Standard standard{.serial = given.text("serial")};
    standard.position = given.number("position", -1) < 0 ? -1 : given.count("position");
    standard.band_fraction = given.number("band_fraction", standard.band_fraction);
    if (!(standard.band_fraction > 0 && standard.band_fraction <= 0.9))
        throw Error(ErrorCode::usage, "band_fraction lies above 0, and is 0.9 at most");
    standard.bands.unit = albedo::AxisUnit::nanometre;
    for (const Json& band : given.list("bands_nm")) {
        if (!band.is_number() || band < 100 || band >= 1e5)
            throw Error(ErrorCode::usage, "give the standard's bands in nm, such as 1261.2 and 1681.4");
        standard.bands.values.push_back(band);
    }
    std::ranges::sort(standard.bands.values);
    return standard;
}

albedo::Certificates certificates_of(const Json& json, const Folder& folder) {
    const Members plates(json, {"white", "dark", "dot_pitch_mm", "white_serial", "dark_serial", "dots_serial",
                                "wavelength", "greys"});
    albedo::Certificates all;
    all.white = certificate(plates.text("white"), folder);
    all.dark = certificate(plates.text("dark"), folder);
    all.dot_pitch_mm = plates.number("dot_pitch_mm");
    all.white_serial = plates.text("white_serial");
    all.dark_serial = plates.text("dark_serial");
    all.dots_serial = plates.text("dots_serial");
    all.wavelength = wavelength_standard(plates.object("wavelength"));
    for (const Json& grey : plates.list("greys")) all.greys.push_back(grey_standard(grey, folder));
    return all;
}

Json prompts_json(const std::vector<albedo::Prompt>& prompts) {
    Json all = Json::array();
    for (const albedo::Prompt& prompt : prompts)
        all.push_back({{"reference", std::array{"white", "dark", "dots", "tile", "standard"}.at(
                                         static_cast<std::size_t>(prompt.reference))},
                       {"text", prompt.text},
                       {"needs_operator", prompt.needs_operator}});
    return all;
}

}  // namespace

Steps::Steps(albedo::Instrument instrument, const Request& request, Workspace& workspace)
    : instrument_(std::move(instrument)),
      bulletin_(workspace.news,
                {{"state", "waiting"}, {"step", 0}, {"progress", 0}, {"problem", ""}, {"result", nullptr}}),
      procedure_(begin(request, workspace.folder)) {
    bulletin_.post({{"kind", qualifies_ ? "qualification" : "calibration"},
                    {"prompts", prompts_json(procedure_.prompts())}});
}

albedo::Procedure Steps::begin(const Request& request, Folder& folder) {
    const Members given = request.members({"kind", "plates", "tiles", "fresh", "accept_marks", "valid_hours",
                                           "settle_s", "profile", "correct_axis"});
    const std::string kind = given.text("kind", "calibration");
    qualifies_ = kind == "qualification";
    if (!qualifies_ && kind != "calibration")
        throw Error(ErrorCode::usage, "the kind is calibration or qualification");

    albedo::QualificationOptions options;
    albedo::CalibrationOptions& references = options.calibration;
    references.certificates = certificates_of(given.object("plates"), folder);
    for (const std::string& tile : given.texts("tiles"))
        references.tiles.push_back(certificate(tile, folder));
    references.fresh = given.flag("fresh");
    references.accept_marks = given.flag("accept_marks");
    references.valid_hours = given.number("valid_hours");
    references.settle_s = given.number("settle_s", references.settle_s);
    references.progress = [this](double share) {
        if (stop_.stop_requested()) throw Error(ErrorCode::cancelled, "it was cancelled");
        bulletin_.post({{"progress", std::floor(20 * share) / 20}});
    };
    if (!given.text("profile").empty())
        options.profile = folder.file(given.text("profile"), ".toml").string();
    options.correct_axis = given.flag("correct_axis");

    albedo::Procedure procedure =
        qualifies_ ? instrument_.begin_qualification(options) : instrument_.begin_calibration(references);
    folder.remember("plates", instrument_.info().serial, given.object("plates"));
    return procedure;
}

void Steps::proceed() {
    bulletin_.post({{"state", "measuring"}, {"progress", 0}, {"problem", ""}});
    worker_ = std::jthread([this](const std::stop_token& stop) { measure(stop); });
}

void Steps::measure(const std::stop_token& stop) {
    stop_ = stop;
    Json outcome{{"state", "waiting"}};
    try {
        const std::stop_callback cancel(stop, [&] { instrument_.cancel(); });
        do {
            procedure_.proceed();
            bulletin_.post({{"step", ++step_}, {"progress", 0}});
        } while (!procedure_.done() && !procedure_.prompt().needs_operator && !stop.stop_requested());
        if (procedure_.done()) {
            const albedo::InstrumentInfo info = instrument_.info();
            const cli::Result result = qualifies_
                                           ? cli::describe_qualification(procedure_.qualification(), info)
                                           : cli::describe_calibration(procedure_.result(), info);
            outcome = {{"state", "done"}, {"result", result.json}};
        }
    } catch (const std::exception& error) {
        outcome["problem"] = error.what();
    }
    bulletin_.post(outcome);
}

albedo::LiveView Steps::look(int band) {
    return procedure_.look(band);
}

void Steps::lose() {
    if (open())
        bulletin_.post(
            {{"state", "lost"}, {"problem", "the instrument was lost, so begin again once it is back"}});
}

}  // namespace console
