// Calibration of a spectrometer that gives spectra.
#include "calibration/spectrum_references.hpp"
#include "core/fail.hpp"
#include "sdk/acquisition/technique.hpp"
#include "sdk/measurement/certificates.hpp"

namespace albedo::acquisition {
namespace {

class SpectrumReferencing final : public Referencing {
public:
    SpectrumReferencing(const drivers::Optics& optics, const CalibrationOptions& options, Precedent last)
        : last_(std::move(last)),
          optics_(optics),
          options_(options),
          format_{optics.output == drivers::Output::absorbance, optics.full_scale, optics.nonlinearity} {
        const CalibrationOptions usual;
        if (options.apodisation != usual.apodisation || options.phase != usual.phase ||
            options.zero_filling != usual.zero_filling)
            fail(ErrorCode::usage,
                 "it gives spectra, so apodisation, phase and zero filling cannot be chosen here");
    }

    std::vector<Prompt> prompts() const override {
        std::vector<Prompt> steps{
            prompt_for(Reference::white, false, "Put the white reference on the window.")};
        if (optics_.dark_offset) steps.push_back(prompt_for(Reference::dark, false, "Block the beam."));
        return steps;
    }

    void measure(Reference reference, Rig& rig, const std::stop_token& cancel) override {
        calibration::Scans dark;
        if (reference == Reference::dark) {
            dark = reference_scans(rig, options_, cancel);
        } else {
            take_white(rig, cancel);
            if (optics_.dark_offset) return;
        }
        references_ = calibration::average_references(format_, white_, dark);
        references_.white_reflectance = plate_reflectance(options_.certificates, references_.axis).white;
    }

    Calibration finish() override { return spectrometer_calibration(std::move(references_)); }

private:
    void take_white(Rig& rig, const std::stop_token& cancel) {
        const auto check = [&](const calibration::Scans& scans) { calibration::check_white(format_, scans); };
        if (!format_.absorbance) {
            white_ = white_scans(rig, options_, last_, check, cancel);
            return;
        }
        rig.device().spectrometer()->take_background(
            options_.scans, Deadline(options_.scans * optics_.scan_time + std::chrono::seconds(20), cancel));
        check(white_ = reference_scans(rig, options_, cancel));
    }

    Precedent last_;
    drivers::Optics optics_;
    CalibrationOptions options_;
    calibration::SpectrumFormat format_;
    calibration::Scans white_;
    calibration::SpectrumReferences references_;
};

}  // namespace

std::unique_ptr<Referencing> spectrum_referencing(const drivers::Optics& optics,
                                                  const CalibrationOptions& options, Precedent last) {
    return std::make_unique<SpectrumReferencing>(optics, options, std::move(last));
}

}  // namespace albedo::acquisition
