#include "sdk/acquisition/connection.hpp"

#include <thread>
#include <utility>

#include "core/fail.hpp"
#include "sdk/records/pages.hpp"
#include "sdk/storage/calibration_file.hpp"
#include "sdk/storage/calibration_store.hpp"

namespace albedo {
namespace {

using namespace std::chrono_literals;

std::unique_ptr<acquisition::Technique> technique_of(drivers::Device& device) {
    if (device.spectrometer()) return acquisition::spectrometer_technique(device);
    if (!device.camera() || !device.light())
        fail(ErrorCode::usage,
             "it is neither a spectrometer nor a camera with LEDs; join a camera and lights in a rig file");
    return acquisition::head_technique(device);
}

Settings settings_of(const acquisition::Technique& technique, const drivers::Description& description) {
    Settings settings = technique.settings();
    settings["model"] = description.model;
    settings["firmware"] = description.firmware;
    if (!description.settings.empty()) settings["set-up"] = description.settings;
    return settings;
}

/// A device that has just arrived may still refuse in any way.
std::unique_ptr<drivers::Device> await_device(Source& source, const Deadline& deadline) {
    while (true) {
        try {
            return source.open(deadline.within(10s));
        } catch (const Error& error) {
            deadline.throw_if_cancelled();
            if (deadline.passed() || error.code() == ErrorCode::mismatch || error.code() == ErrorCode::file)
                throw;
        }
        std::this_thread::sleep_for(50ms);
    }
}

}  // namespace

Connection::Connection(Source source) : source_(std::move(source)) {
    std::unique_ptr<drivers::Device> device = source_.open();
    description_ = device->description();
    technique_ = technique_of(*device);
    settings_ = settings_of(*technique_, description_);
    if (description_.serial.empty())
        fail(ErrorCode::device,
             "the device has no serial number to bind a calibration to; update its firmware");
    info_ = InstrumentInfo{device->spectrometer() ? InstrumentKind::spectrometer : InstrumentKind::head,
                           (source_.replays() ? "replay-" : "") + description_.serial, description_.model,
                           description_.firmware, description_.simulated};
    rig_ = std::make_unique<acquisition::Rig>(std::move(device));
}

std::shared_ptr<const Calibration> Connection::last_calibration() const {
    try {
        Calibration summary = storage::find_calibration(info_.serial, settings_);
        return info_.kind == InstrumentKind::head ? std::make_shared<const Calibration>(std::move(summary))
                                                  : storage::read_calibration(summary.info.path);
    } catch (const Error&) {
        // A damaged one must not stand in the way of its replacement.
        return nullptr;
    }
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
    if (!connection_->rig_) fail(ErrorCode::disconnected, "it was lost; open it again");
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

void Connection::Lease::reopen(Deadline::Clock::duration patience) const {
    connection_->rig_.reset();
    auto device = await_device(connection_->source_, Deadline(patience, cancellation_.get_token()));
    const drivers::Description found = device->description();
    const std::string difference =
        found.serial != connection_->description_.serial
            ? "its serial number is " + found.serial
            : first_difference(connection_->settings_, settings_of(*technique_of(*device), found));
    if (!difference.empty())
        fail(ErrorCode::mismatch, "another device has taken its address: {}; attach the right one",
             difference);
    connection_->rig_ = std::make_unique<acquisition::Rig>(std::move(device));
}

Calibration Connection::Lease::summary() const {
    Calibration latest = storage::find_calibration(connection_->info_.serial, connection_->settings_);
    latest.check_valid(temperature_celsius());
    return latest;
}

std::shared_ptr<const Calibration> Connection::Lease::calibration() const {
    const CalibrationInfo latest = summary().info;
    auto& held = connection_->calibration_;
    if (!held || held->info.id != latest.id || held->info.path != latest.path)
        held = storage::read_calibration(latest.path);
    return held;
}

std::shared_ptr<const Calibration> Connection::Lease::adopt(Calibration& calibration) const {
    storage::store_calibration(calibration, records::calibration_page(calibration, connection_->info_));
    return connection_->calibration_ = std::make_shared<const Calibration>(std::move(calibration));
}

}  // namespace albedo
