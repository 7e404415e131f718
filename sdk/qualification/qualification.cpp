#include "core/fail.hpp"
#include "sdk/acquisition/calibrator.hpp"
#include "sdk/acquisition/procedure.hpp"
#include "sdk/measurement/stamps.hpp"
#include "sdk/qualification/examination.hpp"
#include "sdk/storage/calibration_store.hpp"

namespace albedo {
namespace {

using namespace qualification;

/// Beyond this the instrument needs a service, and no correction.
constexpr double largest_correction = 2e-3;

std::unique_ptr<Examination> examination_of(const Connection& connection,
                                            const QualificationOptions& options) {
    if (connection.info().kind == InstrumentKind::spectrometer)
        return examine_spectrometer(connection, Profile(options.profile, "spectrometer"),
                                    options.calibration.certificates);
    if (options.correct_axis) fail(ErrorCode::usage, "only a spectrometer's axis can be corrected");
    if (!options.calibration.tiles.empty()) fail(ErrorCode::usage, "tiles are for a calibration");
    return examine_head(connection, Profile(options.profile, "head"));
}

class QualificationSteps final : public Procedure::Impl {
public:
    QualificationSteps(std::shared_ptr<Connection> on, const QualificationOptions& options)
        : Impl(std::move(on)),
          options_(options),
          examination_(examination_of(*connection, options)),
          calibrator_(*connection, options.calibration) {
        prompts = calibrator_.prompts();
        std::ranges::move(examination_->prompts(), std::back_inserter(prompts));
    }

    void perform(const Connection::Lease& lease) override {
        if (const std::size_t references = calibrator_.prompts().size(); step < references)
            calibrator_.measure(step, lease);
        else
            examination_->on_standard(step - references, lease);
        if (step == 0) examination_->on_white(lease);
        if (step + 1 == prompts.size()) finish(lease);
    }

private:
    void finish(const Connection::Lease& lease) {
        if (!references_) references_ = std::make_shared<const Calibration>(std::move(calibrator_.result()));
        const Findings findings = examination_->finish(lease, references_);
        Qualification result{new_uuid(), connection->info().serial, seconds_since_1970(),
                             !std::ranges::contains(findings.tests, CheckStatus::failed, &TestResult::status),
                             findings.tests};
        const bool corrects =
            options_.correct_axis && std::abs(findings.axis_scale - 1) <= largest_correction;
        const std::string correction =
            corrects ? fmt::format("{:+.0f} ppm from the next calibration on; qualify again to judge it",
                                   1e6 * (findings.axis_scale - 1))
                     : "";
        storage::store_qualification(
            result, records::qualification_page(result, *references_, connection->info(), findings.figures,
                                                options_.profile, correction));
        if (corrects) storage::set_axis_scale(result.serial, findings.axis_scale);
        if (options_.correct_axis && !corrects)
            fail(ErrorCode::mismatch,
                 "the axis was not corrected: that needs a wavelength standard whose bands are all found, "
                 "within 0.2%; see {}",
                 result.certificate);
        qualification = std::move(result);
    }

    QualificationOptions options_;
    std::unique_ptr<Examination> examination_;
    acquisition::Calibrator calibrator_;
    std::shared_ptr<const Calibration> references_;
};

}  // namespace

Procedure begin_procedure(std::shared_ptr<Connection> connection, const QualificationOptions& options) {
    return Procedure(std::make_shared<QualificationSteps>(std::move(connection), options));
}

}  // namespace albedo
