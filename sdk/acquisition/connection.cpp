#include "sdk/acquisition/connection.hpp"

#include <utility>

#include "core/fail.hpp"
#include "sdk/storage/calibration_file.hpp"
#include "sdk/storage/calibration_store.hpp"

namespace albedo {

Connection::Connection(std::unique_ptr<drivers::Device> device,
                       std::shared_ptr<simulation::Instrument> simulation)
    : description_(device->description()),
      info_{device->spectrometer() ? InstrumentKind::spectrometer : InstrumentKind::head, description_.serial,
            description_.model, description_.firmware, description_.simulated},
      simulation_(std::move(simulation)) {
    if (!device->spectrometer() && !(device->camera() && device->light()))
        fail(ErrorCode::usage,
             "it is neither a spectrometer nor a camera with LEDs; join a camera and lights in a rig file");
    if (info_.serial.empty())
        fail(ErrorCode::device,
             "the device has no serial number to bind a calibration to; update its firmware");
    technique_ = device->spectrometer() ? acquisition::spectrometer_technique(*device)
                                        : acquisition::head_technique(*device);
    settings_ = technique_->settings();
    settings_["model"] = info_.model;
    settings_["firmware"] = info_.firmware;
    if (!description_.settings.empty()) settings_["set-up"] = description_.settings;
    rig_ = std::make_unique<acquisition::Rig>(std::move(device));
}

std::string Connection::band_identity() const {
    if (!description_.wired_by_hand) return "";
    return storage::is_commissioned(info_.serial, settings_) ? "verified" : "unverified";
}

void Connection::set_commissioned(bool passed) const {
    storage::set_commissioned(info_.serial, settings_, passed);
}

void Connection::cancel() {
    const std::lock_guard lock(mutex_);
    if (lease_) lease_->cancellation().request_stop();
}

void Connection::close() {
    std::unique_lock lock(mutex_);
    closed_ = true;
    if (lease_) lease_->cancellation().request_stop();
    if (!released_.wait_for(lock, std::chrono::seconds(30), [&] { return lease_ == nullptr; }))
        fail(ErrorCode::timeout, "{} is still in use; do not close it from its own callback", info_.serial);
    rig_.reset();
    calibration_.reset();
}

Connection::Lease::Lease(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {
    const std::lock_guard lock(connection_->mutex_);
    if (connection_->closed_) fail(ErrorCode::disconnected, "it has been closed; open it again");
    if (connection_->lease_) fail(ErrorCode::usage, "it is busy; close its stream first");
    connection_->lease_ = this;
}

Connection::Lease::~Lease() {
    const std::lock_guard lock(connection_->mutex_);
    connection_->lease_ = nullptr;
    connection_->released_.notify_all();
}

double Connection::Lease::temperature_celsius() const {
    return rig().device().temperature_celsius(acquisition::Rig::reply_deadline(cancellation_.get_token()));
}

std::shared_ptr<const Calibration> Connection::Lease::calibration() const {
    const Calibration summary = storage::find_calibration(connection_->info_.serial, connection_->settings_);
    summary.check_valid(temperature_celsius());
    auto& held = connection_->calibration_;
    if (!held || held->info.id != summary.info.id || held->info.path != summary.info.path)
        held = storage::read_calibration(summary.info.path);
    return held;
}

CalibrationInfo Connection::Lease::adopt(Calibration& calibration) const {
    calibration.info.serial = connection_->info_.serial;
    calibration.settings = connection_->settings_;
    storage::store_calibration(calibration);
    connection_->calibration_ = std::make_shared<const Calibration>(std::move(calibration));
    return connection_->calibration_->info;
}

}  // namespace albedo
