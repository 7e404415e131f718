#include "sdk/acquisition/calibrator.hpp"

#include "core/fail.hpp"
#include "sdk/measurement/certificates.hpp"
#include "sdk/measurement/stamps.hpp"
#include "sdk/storage/calibration_store.hpp"

namespace albedo::acquisition {

Calibrator::Calibrator(const Connection& connection, const CalibrationOptions& options,
                       std::shared_ptr<const Calibration> renewed)
    : connection_(connection), options_(options) {
    if (!(options.valid_hours >= 0 && options.valid_hours <= 1e5))
        fail(ErrorCode::usage, "a calibration cannot be valid for {} hours", options.valid_hours);
    if (!(options.settle_s >= 0 && options.settle_s <= 3600))
        fail(ErrorCode::usage, "watch the light for 0 to 3600 seconds, not {}", options.settle_s);
    Precedent last{.renews = renewed != nullptr};
    last.calibration = renewed || options.fresh ? std::move(renewed) : connection.last_calibration();
    referencing_ = connection.technique().begin(options, std::move(last));
    prompts_ = referencing_->prompts();
}

void Calibrator::measure(std::size_t step, const Connection::Lease& lease) {
    if (result_) return;
    referencing_->measure(prompts_.at(step).reference, lease.rig(), lease.cancellation().get_token());
    if (step == 0) {
        time_ = seconds_since_1970();
        temperature_celsius_ = lease.temperature_celsius();
    }
    if (step + 1 < prompts_.size()) return;

    const double axis_scale = storage::axis_scale(connection_.info().serial);
    Calibration& made = result_.emplace(referencing_->finish());
    made.settings = connection_.settings();
    made.options = options_;
    made.options.progress = nullptr;
    made.axis_scale = axis_scale;
    CalibrationInfo& info = made.info;
    info.id = new_uuid();
    info.serial = connection_.info().serial;
    info.time = time_;
    info.expires = time_ + (options_.valid_hours > 0 ? options_.valid_hours * 3600 : info.expires);
    info.figures["temperature_celsius"] = info.temperature_celsius = temperature_celsius_;
    info.reference_basis = reference_basis(options_.certificates);
}

}  // namespace albedo::acquisition
