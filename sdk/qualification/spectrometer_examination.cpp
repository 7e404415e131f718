// A spectrometer's axis, linearity and noise, on the user's standards.
#include <cmath>

#include "calibration/performance.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "report/plots.hpp"
#include "sdk/measurement/certificates.hpp"
#include "sdk/qualification/examination.hpp"

namespace albedo::qualification {
namespace {

using Values = std::vector<double>;
using Spectra = std::vector<Values>;
using report::Series;

constexpr double brightest_low_flux = 0.15;
constexpr std::size_t least_greys = 3;

Values mean_of(const Spectra& spectra) {
    Values result(spectra.front().size());
    for (const Values& spectrum : spectra)
        for (std::size_t i = 0; i < result.size(); ++i)
            result[i] += spectrum[i] / static_cast<double>(spectra.size());
    return result;
}

/// The one furthest from `ideal`, or NaN if any is.
double worst_of(const Values& values, double ideal = 0) {
    return count_nan(values) > 0
               ? not_a_number
               : std::ranges::max(values, {}, [&](double value) { return std::abs(value - ideal); });
}

/// Judges the absorbance spectra of the white and of the standards.
class Judge {
public:
    Judge(const Profile& profile, const Calibration& calibration)
        : profile_(profile),
          calibration_(calibration),
          axis_(calibration.axis()),
          nm_(axis_.in(AxisUnit::nanometre).values) {}

    void skip(std::initializer_list<std::string> names, const std::string& reason) {
        for (const std::string& name : names) findings.tests.push_back(profile_.skip(name, reason));
    }

    void wavelengths(const Standard& standard, const Spectra& spectra) {
        const Values certified_nm =
            standard.bands.size() == 0 ? Values() : standard.bands.in(AxisUnit::nanometre).values;
        Series errors;
        Values spreads;
        double product = 0;
        double square = 0;
        for (const double nm : certified_nm) {
            if (nm < 1.01 * std::ranges::min(nm_) || nm > std::ranges::max(nm_) / 1.01) continue;
            const double expected = Axis{AxisUnit::nanometre, {nm}}.in(axis_.unit).values.front();
            Axis found{axis_.unit};
            for (const Values& spectrum : spectra)
                found.values.push_back(
                    calibration::band_position(axis_, spectrum, expected, standard.band_fraction));
            product += mean(found.values) * expected;
            square += std::pow(mean(found.values), 2);
            const Values found_nm = found.in(AxisUnit::nanometre).values;
            errors.x.push_back(nm);
            errors.y.push_back(mean(found_nm) - nm);
            spreads.push_back(deviation(found_nm));
        }
        if (spreads.empty())
            return skip({"wavelength_error_nm", "wavelength_repeatability_nm", "axis_scale_error_ppm"},
                        "needs a wavelength standard with a band in range");
        const std::size_t lost = count_nan(errors.y);
        add("wavelength_error_nm", std::abs(worst_of(errors.y)),
            lost > 0 ? fmt::format("{} of {} bands were not found", lost, spreads.size())
                     : fmt::format("worst of {} bands", spreads.size()));
        add("wavelength_repeatability_nm", worst_of(spreads));
        add("axis_scale_error_ppm", 1e6 * (square / product - 1),
            fmt::format("after a correction of {:+.0f} ppm", 1e6 * (calibration_.axis_scale - 1)));
        findings.axis_scale = calibration_.axis_scale * product / square;
        plot("Absorbance", {Series{"", nm_, mean_of(spectra)}}, "The wavelength standard.");
        plot("Error (nm)", {errors}, "Each band's position less the certified one.");
    }

    void linearity(const std::vector<Standard>& greys, const std::vector<Spectra>& spectra) {
        Values slopes;
        Values intercepts;
        std::vector<Series> lines;
        for (const double nm : profile_.numbers("linearity_nm")) {
            if (greys.size() < least_greys || nm < std::ranges::min(nm_) || nm > std::ranges::max(nm_))
                continue;
            const auto point =
                std::ranges::min_element(nm_, {}, [&](double each) { return std::abs(each - nm); }) -
                nm_.begin();
            Series& line = lines.emplace_back(Series{fmt::format("{:g} nm", nm)});
            for (std::size_t grey = 0; grey < greys.size(); ++grey) {
                line.x.push_back(-std::log10(
                    tile_reflectance(greys[grey].reflectance, Axis{AxisUnit::nanometre, {nm_[point]}})
                        .front()));
                line.y.push_back(mean_of(spectra[grey])[point]);
            }
            const auto [slope, intercept] = calibration::fit_line(line.x, line.y);
            slopes.push_back(slope);
            intercepts.push_back(intercept);
            std::ranges::transform(line.y, line.x, line.y.begin(), std::minus());
        }
        if (lines.empty())
            return skip({"linearity_slope", "linearity_intercept"},
                        "needs three grey standards, and a wavelength in range");
        add("linearity_slope", worst_of(slopes, 1), fmt::format("worst of {} wavelengths", lines.size()));
        add("linearity_intercept", worst_of(intercepts));
        findings.figures.push_back(
            {report::line_plot("Certified absorbance", "Measured less certified", lines),
             "Photometric linearity."});
    }

    void noise(const std::string& flux, const Spectra& spectra) {
        Series segments{flux + " flux"};
        const double width = profile_.number("segment_nm");
        for (int index = 0;
             !spectra.empty() && profile_.number("from_nm") + width * index < profile_.number("to_nm");
             ++index) {
            const double from = profile_.number("from_nm") + width * index;
            if (std::ranges::count_if(nm_, [&](double nm) { return nm >= from && nm < from + width; }) < 5)
                continue;
            segments.x.push_back(from + width / 2);
            segments.y.push_back(1000 * calibration::noise_between(nm_, spectra, from, from + width));
        }
        if (segments.x.empty())
            return skip(
                {flux + "_flux_mean_noise_mau", flux + "_flux_worst_noise_mau"},
                spectra.empty() ? "needs a grey standard of 15% or less" : "no segment has five points");
        add(flux + "_flux_mean_noise_mau", mean(segments.y),
            fmt::format("RMS in {} segments", segments.x.size()));
        add(flux + "_flux_worst_noise_mau", worst_of(segments.y));
        plot("RMS noise (mAU)", {segments}, fmt::format("Noise at {} flux.", flux));
    }

    void hundred_percent_line(const Spectra& whites) {
        const Values certified = plate_reflectance(calibration_.options.certificates, axis_).white;
        Values line = mean_of(whites);
        Values errors;
        for (std::size_t i = 0; i < line.size(); ++i) {
            line[i] = 100 * std::pow(10, -line[i]) / certified[i];
            if (nm_[i] >= profile_.number("from_nm") && nm_[i] <= profile_.number("to_nm"))
                errors.push_back(line[i] - 100);
        }
        if (errors.empty())
            return skip({"hundred_percent_line_percent"}, "the profile's range holds no point");
        add("hundred_percent_line_percent", std::abs(worst_of(errors)));
        plot("Percent", {Series{"", nm_, line}}, "The 100% line: the white against its own reference.");
    }

    Findings findings;

private:
    void add(const std::string& name, double value, const std::string& detail = "") {
        findings.tests.push_back(profile_.judge(name, value, detail));
    }

    void plot(const std::string& quantity, const std::vector<Series>& series, const std::string& caption) {
        findings.figures.push_back({report::line_plot("Wavelength (nm)", quantity, series), caption});
    }

    const Profile& profile_;
    const Calibration& calibration_;
    Axis axis_;
    Values nm_;
};

class SpectrometerExamination final : public Examination {
public:
    SpectrometerExamination(const Connection& connection, Profile profile, Certificates certificates)
        : profile_(std::move(profile)), has_changer_(connection.description().sample_changer) {
        if (connection.info().model == simulation::ftnir_model && certificates.greys.empty() &&
            certificates.wavelength.bands.size() == 0)
            certificates = parse_certificates(simulation::ftnir_standards(), "");
        standards_ = std::move(certificates.greys);
        greys_ = standards_.size();
        if (certificates.wavelength.bands.size() > 0) standards_.push_back(certificates.wavelength);
        scans_.resize(standards_.size());
    }

    std::vector<Prompt> prompts() const override {
        std::vector<Prompt> steps;
        for (const Standard& standard : standards_) {
            const std::string name = steps.size() < greys_ ? fmt::format("grey standard {}", steps.size() + 1)
                                                           : "the wavelength standard";
            const std::string serial = standard.serial.empty() ? "" : " (" + standard.serial + ")";
            steps.push_back({Reference::standard,
                             is_in_changer(standard) ? fmt::format("The changer presents {}{}.", name, serial)
                                                     : fmt::format("Put {}{} on the window.", name, serial),
                             !is_in_changer(standard)});
        }
        return steps;
    }

    void on_white(const Connection::Lease& lease) override { white_scans_ = take(lease); }

    void on_standard(std::size_t index, const Connection::Lease& lease) override {
        const Standard& standard = standards_.at(index);
        lease.rig().device().present(
            drivers::Target::sample,
            is_in_changer(standard) ? static_cast<std::uint32_t>(standard.position) : 0,
            acquisition::Rig::reply_deadline(lease.cancellation().get_token()));
        scans_[index] = take(lease);
    }

    Findings finish(const Connection::Lease& /*lease*/,
                    const std::shared_ptr<const Calibration>& calibration) override {
        const auto absorbance = [&](const std::vector<calibration::Scans>& repeats) {
            Spectra spectra(repeats.size());
            std::ranges::transform(repeats, spectra.begin(), [&](const calibration::Scans& scans) {
                return convert_values(calibration->reflectance(scans).values, Quantity::reflectance,
                                      Quantity::absorbance);
            });
            return spectra;
        };
        std::vector<Spectra> spectra(scans_.size());
        std::ranges::transform(scans_, spectra.begin(), absorbance);
        const Spectra whites = absorbance(white_scans_);
        Spectra darkest;
        for (std::size_t grey = 0; grey < greys_; ++grey)
            if (const Spectrum& known = standards_[grey].reflectance;
                darkest.empty() &&
                mean(known.values) <= brightest_low_flux * (known.quantity == Quantity::percent ? 100 : 1))
                darkest = spectra[grey];

        Judge judge(profile_, *calibration);
        const bool has_wavelengths = standards_.size() > greys_;
        judge.wavelengths(has_wavelengths ? standards_.back() : Standard(),
                          has_wavelengths ? spectra.back() : Spectra());
        judge.linearity({standards_.data(), standards_.data() + greys_}, spectra);
        judge.noise("high", whites);
        judge.noise("low", darkest);
        judge.hundred_percent_line(whites);
        return std::move(judge.findings);
    }

private:
    bool is_in_changer(const Standard& standard) const { return has_changer_ && standard.position >= 0; }

    std::vector<calibration::Scans> take(const Connection::Lease& lease) const {
        std::vector<calibration::Scans> repeats(static_cast<std::size_t>(profile_.number("repeats")));
        for (calibration::Scans& scans : repeats)
            scans = acquisition::reference_scans(lease.rig(),
                                                 {.scans = static_cast<int>(profile_.number("scans"))},
                                                 lease.cancellation().get_token());
        return repeats;
    }

    Profile profile_;
    bool has_changer_;
    std::vector<Standard> standards_;  ///< The grey ones first.
    std::size_t greys_ = 0;
    std::vector<calibration::Scans> white_scans_;
    std::vector<std::vector<calibration::Scans>> scans_;
};

}  // namespace

std::unique_ptr<Examination> examine_spectrometer(const Connection& connection, Profile profile,
                                                  Certificates certificates) {
    return std::make_unique<SpectrometerExamination>(connection, std::move(profile), std::move(certificates));
}

}  // namespace albedo::qualification
