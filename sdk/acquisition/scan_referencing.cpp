// The steps of an interferometer's calibration.
#include <bit>
#include <cmath>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "sdk/acquisition/technique.hpp"
#include "sdk/measurement/certificates.hpp"

namespace albedo::acquisition {
namespace {

/// Of full scale.
constexpr double least_burst = 0.02;

calibration::ScanFormat format_of(const drivers::Optics& optics) {
    return {optics.points,     optics.path_step_cm, optics.lowest_per_cm, optics.highest_per_cm,
            optics.full_scale, optics.directions,   optics.double_sided};
}

class ScanReferencing final : public Referencing {
public:
    ScanReferencing(drivers::Description description, const drivers::Optics& optics,
                    const CalibrationOptions& options, Precedent last)
        : description_(std::move(description)),
          last_(std::move(last)),
          optics_(optics),
          options_(options),
          choice_{calibration::windows.parse(options.apodisation), calibration::phases.parse(options.phase),
                  static_cast<std::size_t>(options.zero_filling)} {
        if (choice_.zero_filling > 16 || !std::has_single_bit(choice_.zero_filling))
            fail(ErrorCode::usage, "the zero filling is 1, 2, 4, 8 or 16, not {}", options.zero_filling);
    }

    // The white comes first, so that the lamp has not just been off.
    std::vector<Prompt> prompts() const override {
        return {prompt_for(Reference::white, has_own(description_, Reference::white),
                           "Put the white reference on the window."),
                prompt_for(Reference::dark, optics_.lamp_switch || has_own(description_, Reference::dark),
                           "Block the beam.")};
    }

    void measure(Reference reference, Rig& rig, const std::stop_token& cancel) override {
        present(rig, reference, cancel);
        if (reference == Reference::white) {
            light_lamp(rig);
            white_ =
                white_scans(rig, options_, last_, [&](const auto& scans) { check_white(scans); }, cancel);
            return;
        }
        const bool by_lamp = optics_.lamp_switch && !has_own(description_, Reference::dark);
        if (by_lamp) rig.device().spectrometer()->switch_lamp(false, Rig::reply_deadline(cancel));
        calibration::Scans dark;
        try {
            dark = reference_scans(rig, options_, cancel);
        } catch (...) {
            light_lamp(rig);
            throw;
        }
        light_lamp(rig);
        work_out(calibration::average_dark(format_of(optics_), dark));
    }

    Calibration finish() override { return spectrometer_calibration(std::move(correction_.value())); }

private:
    /// With no calibration to compare with, only a nearly empty beam shows that the plate is missing.
    void check_white(const calibration::Scans& scans) const {
        calibration::check_white(format_of(optics_), scans);
        const auto scan = std::span(scans.counts).first(optics_.points);
        const double share = std::abs(scan[calibration::find_burst(scan)] - mean(scan)) / optics_.full_scale;
        if (share < least_burst && !last_.calibration && !options_.fresh)
            fail(ErrorCode::calibration,
                 "the centre burst has only {:.1f}% of full scale, so there is no plate; put the white "
                 "reference in place, or accept that with --fresh",
                 100 * share);
    }

    void work_out(std::vector<std::vector<double>> dark) {
        auto references = calibration::average_white(format_of(optics_), std::move(dark), white_, choice_);
        references.white_reflectance = plate_reflectance(options_.certificates, references.axis()).white;
        const std::vector<double> white = correction_.emplace(std::move(references)).white();
        if (count_nan(white) * 2 > white.size())
            fail(ErrorCode::capture,
                 "the white is lost in noise at {} points; check the lamp, and calibrate again",
                 count_nan(white));
    }

    drivers::Description description_;
    Precedent last_;
    drivers::Optics optics_;
    CalibrationOptions options_;
    calibration::TransformChoice choice_;
    calibration::Scans white_;
    std::optional<calibration::ScanCorrection> correction_;
};

}  // namespace

std::unique_ptr<Referencing> scan_referencing(const drivers::Description& description,
                                              const drivers::Optics& optics,
                                              const CalibrationOptions& options, Precedent last) {
    return std::make_unique<ScanReferencing>(description, optics, options, std::move(last));
}

}  // namespace albedo::acquisition
