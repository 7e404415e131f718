#include <filesystem>

#include <fmt/core.h>

#include "command_line.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

using albedo::Error;
using albedo::ErrorCode;

/// An operator gets to put right what was wrong, and to repeat that step alone.
void step_through(albedo::Procedure& procedure, bool unattended) {
    while (!procedure.done()) {
        const albedo::Prompt prompt = procedure.prompt();
        const bool ask = prompt.needs_operator && !unattended;
        if (!ask) say(prompt.text);
        if (ask && !wait_for_enter(prompt.text))
            throw Error(ErrorCode::cancelled, "it was not finished; without an operator, use --yes");
        try {
            procedure.proceed();
        } catch (const Error& error) {
            if (unattended || error.code() != ErrorCode::calibration) throw;
            say(error.what());
            if (!ask && !wait_for_enter("Put that right.")) throw;
        }
    }
}

albedo::CalibrationOptions calibration_options(const Arguments& arguments) {
    if (!arguments.report.empty()) albedo::check_output(arguments.report, arguments.force);
    albedo::CalibrationOptions options = arguments.calibration;
    options.certificates = certificates_of(arguments);
    for (const std::string& tile : arguments.tiles) options.tiles.push_back(albedo::read_certificate(tile));
    options.progress = progress_bar("Measuring");
    return options;
}

void add_certificate(Result& result, const std::string& stored, const std::string& copy) {
    if (!copy.empty())
        std::filesystem::copy_file(stored, copy, std::filesystem::copy_options::overwrite_existing);
    result.json["certificate"] = copy.empty() ? stored : copy;
    result.text += "\nThe certificate is " + (copy.empty() ? stored : copy);
}

void references_options(CommandLine& line, CLI::App& to) {
    line.device(to);
    to.add_flag("--yes", line.with.yes, "Do not wait for the operator");
    line.report(to, "Copy the HTML certificate here");
    line.certificates(to);
    albedo::CalibrationOptions& options = line.with.calibration;
    to.add_flag("--fresh", options.fresh,
                "The plates or the light have changed: do not compare with the last calibration");
    to.add_option("--settle", options.settle_s, "Seconds to watch a real instrument for drift")
        ->capture_default_str();
    to.add_option("--dot-pitch", line.with.dot_pitch_mm,
                  "Head: the distance between the plate's dots, in mm");
    to.add_flag("--accept-marks", options.accept_marks,
                "Head: marks on the white stay put when it is turned, so they are in the optics");
    to.add_option("--frames", options.frames, "Head: frames to average")->capture_default_str();
    to.add_option("--scans", options.scans, "Spectrometer: scans to average")->capture_default_str();
    to.add_option("--apodisation", options.apodisation, "Spectrometer: the window")->capture_default_str();
    to.add_option("--phase", options.phase, "Spectrometer: mertz or magnitude")->capture_default_str();
    to.add_option("--zero-filling", options.zero_filling, "Spectrometer: 1, 2, 4, 8 or 16")
        ->capture_default_str();
}

}  // namespace

albedo::Certificates certificates_of(const Arguments& arguments) {
    albedo::Certificates certificates;
    if (!arguments.certificates.empty()) certificates = albedo::read_certificates(arguments.certificates);
    if (!arguments.white_certificate.empty())
        certificates.white = albedo::read_certificate(arguments.white_certificate);
    if (!arguments.dark_certificate.empty())
        certificates.dark = albedo::read_certificate(arguments.dark_certificate);
    if (arguments.dot_pitch_mm) certificates.dot_pitch_mm = *arguments.dot_pitch_mm;
    return certificates;
}

Result calibrate(const Arguments& arguments) {
    catch_interrupts();
    const albedo::CalibrationOptions options = calibration_options(arguments);
    albedo::Instrument instrument = albedo::Instrument::open(arguments.address, arguments.open);
    albedo::Procedure procedure = instrument.begin_calibration(options);
    step_through(procedure, arguments.yes);

    Result result = describe_calibration(procedure.result(), instrument.info());
    add_certificate(result, procedure.result().certificate, arguments.report);
    return result;
}

Result qualify(const Arguments& arguments) {
    if (arguments.print_profile) return {{{"profile", albedo::default_profile()}}, albedo::default_profile()};
    if (arguments.address.empty()) throw Error(ErrorCode::usage, "give the instrument's address; see --help");
    catch_interrupts();
    const albedo::QualificationOptions options{calibration_options(arguments), arguments.profile,
                                               arguments.correct_axis};
    albedo::Instrument instrument = albedo::Instrument::open(arguments.address, arguments.open);
    albedo::Procedure procedure = instrument.begin_qualification(options);
    step_through(procedure, arguments.yes);

    const albedo::Qualification record = procedure.qualification();
    Result result = describe_qualification(record, instrument.info());
    if (options.correct_axis) result.text += " Its axis is corrected from the next calibration on.";
    add_certificate(result, record.certificate, arguments.report);
    return result;
}

Result light_setup(const Arguments& arguments) {
    albedo::Instrument head = albedo::Head::open(arguments.address, arguments.open);
    if (arguments.name) {
        if (!arguments.yes && !head.info().simulated &&
            !wait_for_enter("Put a tray with the brightest of these seeds under the head."))
            throw Error(ErrorCode::cancelled, "it was not finished; without an operator, use --yes");
        const albedo::LightSetup setup = head.tune_light(*arguments.name, arguments.force);
        if (std::ranges::min(setup.fill) < 0.7)
            say("Note: some bands have the longest strobe that was calibrated. Unless that is the LED's "
                "limit, calibrate with more --frames, or with a lighter dark plate.");
        return describe_light_setup(setup);
    }
    Result all{{{"light_setups", Json::array()}}};
    for (const albedo::LightSetup& setup : head.light_setups()) {
        const Result one = describe_light_setup(setup);
        all.json["light_setups"].push_back(one.json);
        all.text += one.text + '\n';
    }
    all.text += "Make one with --name.";
    return all;
}

Result history(const Arguments& arguments) {
    std::vector<albedo::HistoryEntry> records = albedo::history(arguments.address);
    if (records.empty() && (arguments.address.contains(':') || arguments.address.ends_with(".toml")))
        records = albedo::history(albedo::Instrument::open(arguments.address).info().serial);
    if (!arguments.report.empty()) albedo::write_history_report(records, arguments.report, arguments.force);
    return describe_history(records);
}

Result geometry(const Arguments& arguments) {
    if (!arguments.report.empty()) albedo::check_output(arguments.report, arguments.force);
    std::vector<albedo::Cube> images;
    std::ranges::transform(arguments.inputs, std::back_inserter(images), albedo::read_cube);
    const albedo::GeometryFit fit = albedo::fit_geometry(images);
    if (!arguments.report.empty()) albedo::write_geometry_report(fit, arguments.report, arguments.force);
    Result result{
        {{"dots", fit.dots},
         {"outliers", fit.outliers},
         {"coverage", fit.coverage},
         {"pitch_px", fit.pitch_px},
         {"rotation_degrees", fit.rotation_degrees},
         {"centre", {fit.centre.x, fit.centre.y}},
         {"distortion_percent", fit.distortion_percent},
         {"rms_before_px", fit.rms_before_px},
         {"rms_after_px", fit.rms_after_px},
         {"line_rms_before_px", fit.line_rms_before_px},
         {"line_rms_after_px", fit.line_rms_after_px},
         {"registration_before_px", fit.registration_before_px},
         {"registration_after_px", fit.registration_after_px}},
        fmt::format("{} dots, {:.2f} px apart; {} more were left out. The distortion is {:+.2f}% about "
                    "{:.0f}, {:.0f}.\n"
                    "RMS error {:.3f} px before and {:.3f} after; from straight lines {:.3f} before and "
                    "{:.3f} after.",
                    fit.dots, fit.pitch_px, fit.outliers, fit.distortion_percent, fit.centre.x, fit.centre.y,
                    fit.rms_before_px, fit.rms_after_px, fit.line_rms_before_px, fit.line_rms_after_px)};
    for (const albedo::BandGeometry& band : fit.bands) {
        result.json["bands"].push_back({{"dots", band.dots},
                                        {"shift_px", {band.shift.x, band.shift.y}},
                                        {"scale", band.scale},
                                        {"registration_before_px", band.registration_before_px},
                                        {"registration_after_px", band.registration_after_px}});
        if (fit.bands.size() > 1)
            result.text += fmt::format(
                "\nBand {}: shift {:+.2f}, {:+.2f} px, scale {:.5f}; {:.3f} px off the middle band before "
                "and {:.3f} after.",
                result.json["bands"].size(), band.shift.x, band.shift.y, band.scale,
                band.registration_before_px, band.registration_after_px);
    }
    return result;
}

void declare_calibration_commands(CommandLine& line) {
    CLI::App& lead = line.command("calibrate", calibrate, "Lead through the references");
    references_options(line, lead);
    lead.add_option("--valid-hours", line.with.calibration.valid_hours,
                    "By default 24 for a head, and 4 for a spectrometer");
    lead.add_option("--tile", line.with.tiles,
                    "Head: a coloured tile's spectrum, to verify the bands; may be repeated")
        ->allow_extra_args(false);

    CLI::App& test = line.command("qualify", qualify, "Test the instrument's performance");
    references_options(line, test);
    test.get_option("address")->required(false);
    test.add_option("--profile", line.with.profile, "A TOML file of limits");
    test.add_flag("--print-profile", line.with.print_profile, "Print the default profile, to edit");
    test.add_flag("--correct-axis", line.with.correct_axis,
                  "Spectrometer: correct its axis from the next calibration on");

    CLI::App& tune = line.command("light-setup", light_setup,
                                  "Tune a head's strobe times to a kind of sample, or list its setups");
    line.device(tune);
    tune.add_option("--name", line.with.name, "What to save it as");
    tune.add_flag("--yes", line.with.yes, "Do not wait for the operator");
    tune.add_flag("--force", line.with.force, "Overwrite it if it exists");

    CLI::App& past = line.command("history", history, "Show calibrations and qualifications over time");
    past.add_option("instrument", line.with.address, "A serial number or an address; by default all");
    line.report(past, "An HTML page with plots of the drift");

    CLI::App& lens = line.command("geometry", geometry, "Fit images of a dotted plate, one for each band");
    lens.add_option("image", line.with.inputs)->required();
    line.report(lens, "An HTML page with the residuals");
}

}  // namespace cli
