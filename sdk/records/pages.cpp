#include "sdk/records/pages.hpp"

#include <cmath>

#include "albedo/geometry.hpp"
#include "albedo/version.hpp"
#include "core/files.hpp"
#include "core/statistics.hpp"
#include "report/plots.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo {
namespace records {
namespace {

using report::Document;
using report::Row;
using report::Series;

std::string number(double value, std::string_view unit = "") {
    return std::isnan(value) ? "" : fmt::format("{:.4g}{}", value, unit);
}

std::string plate(const std::string& serial, const Spectrum& certificate, std::string_view otherwise) {
    const std::string name = serial.empty() ? "" : serial + ", ";
    if (certificate.values.empty()) return name + fmt::format("not certified: counts as {}", otherwise);
    return name + (certificate.values.size() == 1 ? "certified with one value"
                                                  : "certified at " + certificate.axis.describe());
}

void add_instrument(Document& page, const InstrumentInfo& instrument, const Calibration& calibration,
                    std::vector<Row> rows) {
    if (instrument.simulated) page.paragraph("This instrument is simulated.");
    const Certificates& plates = calibration.options.certificates;
    std::vector<std::string> standards(plates.greys.size());
    std::ranges::transform(plates.greys, standards.begin(), &Standard::serial);
    standards.push_back(plates.wavelength.serial);
    std::erase(standards, "");
    rows.insert(rows.begin(), {Row{"Instrument", instrument.model}, Row{"Serial number", instrument.serial},
                               Row{"Firmware", instrument.firmware}});
    rows.insert(rows.end(),
                {Row{"Temperature", number(calibration.info.temperature_celsius, " °C")},
                 Row{"White", plate(plates.white_serial, plates.white, "1")},
                 Row{"Dark", calibration.head() ? plate(plates.dark_serial, plates.dark, "0") : ""},
                 Row{"Marks on the white", calibration.options.accept_marks ? "not looked for" : ""},
                 Row{"Dotted plate", plates.dots_serial}, Row{"Standards", join(standards)},
                 Row{"Software", "Albedo " + version()}});
    page.facts(rows);
}

void add_geometry(Document& page, const GeometryFit& fit, const Axis& axis) {
    const auto change = [](double before, double after) {
        return fmt::format("{:.3f} px before, {:.3f} px after", before, after);
    };
    page.facts(
        {Row{"Dots", fmt::format("{} used, {} left out; they span {:.0f}% of the view", fit.dots,
                                 fit.outliers, 100 * fit.coverage)},
         Row{"Grid", fmt::format("{:.2f} px apart, turned by {:.2f}°", fit.pitch_px, fit.rotation_degrees)},
         Row{"Distortion", fmt::format("{:+.2f}% about x = {:.0f}, y = {:.0f}", fit.distortion_percent,
                                       fit.centre.x, fit.centre.y)},
         Row{"RMS error of held-out dots", change(fit.rms_before_px, fit.rms_after_px)},
         Row{"RMS distance from straight lines", change(fit.line_rms_before_px, fit.line_rms_after_px)},
         Row{"Registration of the worst band",
             fit.bands.size() > 1 ? change(fit.registration_before_px, fit.registration_after_px) : ""}});
    page.figure(report::residual_plot(fit), "The error at each dot, by a fit that left it out.");
    if (fit.bands.size() < 2) return;
    std::vector<Series> lines{Series{"shift x"}, Series{"shift y"}, Series{"scale, at the edge"}};
    for (std::size_t band = 0; band < fit.bands.size(); ++band) {
        for (Series& line : lines)
            line.x.push_back(axis.size() > 0 ? axis.values[band] : static_cast<double>(band + 1));
        lines[0].y.push_back(fit.bands[band].shift.x);
        lines[1].y.push_back(fit.bands[band].shift.y);
        lines[2].y.push_back((fit.bands[band].scale - 1) * fit.width / 2);
    }
    page.figure(report::line_plot(axis.size() > 0 ? "Wavelength (nm)" : "Band", "Pixels", lines),
                "Each band against the middle one.");
}

void add_head(Document& page, const HeadCalibration& head, const CalibrationInfo& info) {
    page.heading("Light and sensor");
    page.facts({Row{"Frames",
                    fmt::format("{} x {} pixels of {:.4g} mm", head.width, head.height, info.mm_per_pixel)},
                Row{"Bands", head.axis.describe()},
                Row{"Defective pixels, mended", std::to_string(info.mended)},
                Row{"Invalid pixels, over all bands", std::to_string(info.invalid)},
                Row{"Flare", number(100 * info.figures.at("flare"), "% of the white")}});
    Series levels{"", head.axis.values};
    Series pulses{"", head.axis.values};
    std::vector<Series> responses;
    for (const BandCalibration& band : head.bands) {
        const auto white_us = static_cast<double>(band.strobe.pulse.count());
        levels.y.push_back(100 * quantile(white_map(head, band).values, 1) / band.flat_field.saturation);
        pulses.y.push_back(white_us);
        Series& response = responses.emplace_back();
        for (std::size_t i = 0; i < band.response.gains.size(); ++i) {
            response.x.push_back(band.response.pulses_us[i] / white_us);
            response.y.push_back(100 * (band.response.gains[i] / response.x.back() - 1));
        }
    }
    const std::size_t middle = head.bands.size() / 2;
    const WhiteMap map = white_map(head, head.bands[middle]);
    page.figure(report::line_plot("Wavelength (nm)", "Percent of the range", {levels}),
                "The white's signal where it is brightest.");
    page.figure(report::heat_map(map.values, map.columns, "counts"),
                fmt::format("The white at {:g} nm.", head.axis.values[middle]));
    page.figure(report::line_plot("Wavelength (nm)", "Microseconds", {pulses}),
                "Each band's strobe time for the white.");
    page.figure(report::line_plot("Multiple of that strobe time", "Departure from linear (%)", responses),
                "The response to strobe time, from the shortest wavelength (blue) to the longest.");
    page.heading("Geometry");
    if (head.geometry.dots == 0) return page.paragraph("It was kept from the calibration before this one.");
    add_geometry(page, head.geometry, head.axis);
}

void add_spectrometer(Document& page, const Calibration& calibration) {
    const Axis axis = calibration.axis();
    const calibration::ScanCorrection* interferometer = calibration.interferometer();
    const CalibrationOptions& options = calibration.options;
    page.heading("References");
    page.facts({Row{"Axis", axis.describe()},
                Row{"Axis correction", calibration.axis_scale == 1
                                           ? "none"
                                           : fmt::format("{:+.0f} ppm", 1e6 * (calibration.axis_scale - 1))},
                Row{"Scans", std::to_string(options.scans)},
                Row{"Transform", interferometer ? fmt::format("{}, {}, zero filling {}", options.apodisation,
                                                              options.phase, options.zero_filling)
                                                : ""},
                Row{"Invalid points", std::to_string(calibration.info.invalid)}});
    const std::string along = report::axis_label(axis.unit);
    Series white{"", axis.values, calibration.white_spectrum()};
    const double highest = quantile(white.y, 1);
    for (double& value : white.y) value /= highest;
    page.figure(report::line_plot(along, "Share of the highest", {white}),
                "The white's spectrum, less the dark.");
    if (!interferometer)
        return page.figure(
            report::line_plot(along, "Counts", {Series{"", axis.values, calibration.spectra()->dark}}),
            "The dark.");
    const calibration::ScanReferences& references = interferometer->references();
    std::vector<Series> bursts;
    for (const std::vector<double>& scan : references.white) {
        Series& burst = bursts.emplace_back(Series{fmt::format("direction {}", bursts.size() + 1)});
        const std::size_t centre = calibration::find_burst(scan);
        for (std::size_t i = centre - std::min<std::size_t>(centre, 40);
             i < std::min(centre + 40, scan.size()); ++i) {
            burst.x.push_back(static_cast<double>(i) - static_cast<double>(centre));
            burst.y.push_back(100 * scan[i] / references.format.full_scale);
        }
    }
    page.figure(report::line_plot("Points from the centre burst", "Percent of full scale", bursts),
                "The white's centre burst.");
}

std::string limits_of(const TestResult& test) {
    if (std::isnan(test.min)) return std::isnan(test.max) ? "" : "≤ " + number(test.max);
    return std::isnan(test.max) ? "≥ " + number(test.min) : number(test.min) + " to " + number(test.max);
}

}  // namespace

WhiteMap white_map(const HeadCalibration& head, const BandCalibration& band) {
    const int cell = std::max(std::max(head.width, head.height) / 32, 1);
    const int step = (cell + 7) / 8;
    const auto& field = band.flat_field;
    WhiteMap map{{}, std::max(head.width / cell, 1)};
    for (int row = 0; row < std::max(head.height / cell, 1); ++row)
        for (int column = 0; column < map.columns; ++column) {
            std::vector<double> signals;
            for (int y = row * cell; y < std::min((row + 1) * cell, head.height); y += step)
                for (int x = column * cell; x < std::min((column + 1) * cell, head.width); x += step)
                    if (const std::size_t i = static_cast<std::size_t>(y) * head.width + x;
                        field.white[i] > field.dark[i])
                        signals.push_back((field.white[i] - field.dark[i]) * field.counts_per_step);
            map.values.push_back(mean(signals));
        }
    return map;
}

std::string calibration_page(const Calibration& calibration, const InstrumentInfo& instrument) {
    const CalibrationInfo& info = calibration.info;
    Document page("Calibration of " + instrument.serial);
    page.verdict(true, "Passed. Valid until " + iso_time(info.expires) +
                           (std::isnan(info.temperature_celsius)
                                ? "."
                                : fmt::format(", or a change of {:g} K.", calibration.tolerance_kelvin)));
    add_instrument(page, instrument, calibration,
                   {Row{"Calibration", info.id}, Row{"Taken", iso_time(info.time)},
                    Row{"Reflectance", info.reference_basis}});
    if (const HeadCalibration* head = calibration.head())
        add_head(page, *head, info);
    else
        add_spectrometer(page, calibration);
    return page.html();
}

std::string qualification_page(const Qualification& qualification, const Calibration& references,
                               const InstrumentInfo& instrument, const std::vector<Figure>& figures,
                               const std::string& profile, const std::string& correction) {
    const auto count = [&](CheckStatus status) {
        return std::ranges::count(qualification.tests, status, &TestResult::status);
    };
    Document page("Qualification of " + instrument.serial);
    page.verdict(
        qualification.passed,
        fmt::format("{}: {} tests passed, {} failed, {} skipped.", qualification.passed ? "Passed" : "Failed",
                    count(CheckStatus::passed), count(CheckStatus::failed), count(CheckStatus::skipped)));
    add_instrument(page, instrument, references,
                   {Row{"Qualification", qualification.id}, Row{"Taken", iso_time(qualification.time)},
                    Row{"Profile", profile.empty() ? "Albedo's default" : Path(profile).filename().string()},
                    Row{"Axis correction", correction}});
    page.heading("Tests");
    std::vector<Row> rows(qualification.tests.size());
    std::ranges::transform(qualification.tests, rows.begin(), [](const TestResult& test) {
        return Row{test.name, number(test.value), limits_of(test),
                   std::array{"passed", "failed", "skipped"}.at(static_cast<std::size_t>(test.status)),
                   test.detail};
    });
    page.table({"Test", "Value", "Limits", "Result", ""}, rows);
    page.paragraph("These are the profile's limits. They show no compliance with any standard.");
    for (const Figure& figure : figures) page.figure(figure.plot, figure.caption);
    return page.html();
}

}  // namespace records

void write_geometry_report(const GeometryFit& fit, const std::string& path, bool overwrite) {
    if (fit.residuals.empty()) fail(ErrorCode::usage, "the fit has no dots");
    report::Document page("Geometry of a dotted plate");
    records::add_geometry(page, fit, Axis());
    write_file(path, page.html(), overwrite);
}

}  // namespace albedo
