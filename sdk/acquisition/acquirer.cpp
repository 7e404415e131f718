#include "sdk/acquisition/acquirer.hpp"

#include "core/fail.hpp"
#include "sdk/acquisition/calibrator.hpp"
#include "sdk/acquisition/fewer_bands.hpp"
#include "sdk/acquisition/light_setup.hpp"
#include "sdk/measurement/stamps.hpp"
#include "sdk/storage/calibration_store.hpp"

namespace albedo::acquisition {
namespace {

/// For one capture. A device that is lost every time would otherwise be reopened for ever.
constexpr std::size_t most_reopenings = 3;

bool is_loss(const Error& error) {
    return error.code() == ErrorCode::disconnected ||
           (error.code() == ErrorCode::timeout && !dynamic_cast<const NoTrigger*>(&error));
}

}  // namespace

Acquirer::Acquirer(const std::shared_ptr<Connection>& connection, const StreamOptions& options,
                   Trigger trigger, std::atomic<bool>& reconnecting)
    : connection_(*connection),
      lease_(connection),
      start_{lease_.cancellation().get_token(),
             trigger == Trigger::line ? drivers::TriggerSource::line : drivers::TriggerSource::software,
             duration_of(options.line_timeout_s)},
      scans_(options.scans),
      patience_(duration_of(options.reconnect_s)),
      reconnecting_(reconnecting) {
    if (scans_ < 1 || scans_ > 4096) fail(ErrorCode::usage, "average 1 to 4096 scans, not {}", scans_);
    if (!options.light_setup.empty())
        light_setup_ = storage::find_light_setup(connection->info().serial, options.light_setup);
    if (!options.all_bands) model_ = options.model;
    use(lease_.calibration());
}

void Acquirer::use(std::shared_ptr<const Calibration> stored) {
    calibration_ = light_setup_ ? under_light(*stored, *light_setup_, lease_) : stored;
    if (!model_.empty()) calibration_ = with_bands_for(calibration_, model_.info());
    stored_ = std::move(stored);
}

void Acquirer::report_to(storage::RunWriter& writer) {
    writer_ = &writer;
    writer.use(*calibration_, writer.info().captures + 1);
}

CaptureData Acquirer::take(std::size_t number) {
    CaptureData capture;
    capture.info = {.number = number, .simulated = connection_.info().simulated};
    while (true) {
        try {
            attempt(capture);
            break;
        } catch (const Error& error) {
            if (!is_loss(error) || patience_.count() == 0 || capture.info.reopenings == most_reopenings)
                throw;
            recover(error, capture.info);
        }
    }
    if (start_.source == drivers::TriggerSource::line && last_trigger_ > 0)
        capture.info.missed_triggers = capture.info.trigger - last_trigger_ - 1;
    last_trigger_ = capture.info.trigger;
    if (const std::size_t missed = capture.info.missed_triggers; missed > 0)
        record("gap", number, fmt::format("{} triggers gave no capture", missed));
    return capture;
}

void Acquirer::keep_calibrated(std::size_t number) {
    if (lamp_in_doubt_) renew(number);
    lamp_in_doubt_ = false;
    try {
        calibration_->check_valid(lease_.temperature_celsius());
    } catch (const Error& error) {
        if (error.code() != ErrorCode::calibration || !renew(number)) throw;
    }
}

bool Acquirer::renew(std::size_t number) {
    CalibrationOptions options = stored_->options;
    options.tiles.clear();
    options.settle_s = 0;
    Calibrator calibrator(connection_, options, stored_);
    if (std::ranges::any_of(calibrator.prompts(), &Prompt::needs_operator)) return false;
    concerning("renewing the calibration", [&] {
        for (std::size_t step = 0; step < calibrator.prompts().size(); ++step)
            calibrator.measure(step, lease_);
        if (calibrator.result().axis() != stored_->axis())
            fail(ErrorCode::mismatch, "the axis has changed; calibrate, and start another run");
        // A run keeps one axis correction.
        calibrator.result().axis_scale = stored_->axis_scale;
        use(lease_.adopt(calibrator.result()));
    });
    if (writer_) writer_->use(*calibration_, number);
    if (start_.source == drivers::TriggerSource::line) record("gap", number, "the calibration was renewed");
    last_trigger_ = 0;
    return true;
}

void Acquirer::attempt(CaptureData& capture) {
    keep_calibrated(capture.info.number);
    capture.calibration = calibration_;
    capture.info.calibration = calibration_->info.id;
    Rig& rig = lease_.rig();
    rig.device().present(drivers::Target::sample, static_cast<std::uint32_t>(capture.info.number - 1),
                         Rig::reply_deadline(start_.cancel));
    with_retries([&] { connection_.technique().acquire(rig, start_, scans_, capture); },
                 [&](const Error& error) {
                     ++capture.info.retries;
                     record("retry", capture.info.number, error.what());
                 });
}

void Acquirer::recover(const Error& loss, CaptureInfo& info) {
    const double lost_at = seconds_since_1970();
    reconnecting_ = true;
    try {
        lease_.reopen(patience_);
    } catch (const Error& error) {
        reconnecting_ = false;
        // Even after a cancellation the user must learn of the loss, since the LEDs may be on.
        if (error.code() == ErrorCode::cancelled) throw Error(loss);
        fail(error.code() == ErrorCode::mismatch ? error.code() : ErrorCode::disconnected,
             "{}. It could not be opened again: {}", loss.what(), error.what());
    }
    reconnecting_ = false;
    ++info.reopenings;
    lamp_in_doubt_ = !calibration_->head();
    last_trigger_ = 0;
    record("gap", info.number,
           fmt::format("the device was lost for {:.1f} s", seconds_since_1970() - lost_at));
}

void Acquirer::record(const std::string& event, std::size_t number, const std::string& detail) {
    if (writer_) writer_->journal().record(event, number, detail);
}

}  // namespace albedo::acquisition
