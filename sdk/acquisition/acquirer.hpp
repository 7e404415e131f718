#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "sdk/acquisition/connection.hpp"
#include "sdk/storage/run_writer.hpp"

namespace albedo::acquisition {

/// Takes the raw captures of a stream, through retries, the loss of the device and the end of its
/// calibration. It has the instrument for as long as it lives.
class Acquirer {
public:
    /// `reconnecting` is raised while the device is awaited.
    Acquirer(const std::shared_ptr<Connection>& connection, const StreamOptions& options, Trigger trigger,
             std::atomic<bool>& reconnecting);

    std::stop_source cancellation() const { return lease_.cancellation(); }
    const std::shared_ptr<const Calibration>& calibration() const { return calibration_; }

    /// From now on calibrations, retries and gaps are noted in that run.
    void report_to(storage::RunWriter& writer);

    CaptureData take(std::size_t number);

private:
    void attempt(CaptureData& capture);
    void use(std::shared_ptr<const Calibration> stored);
    void keep_calibrated(std::size_t number);

    /// False if that needs an operator.
    bool renew(std::size_t number);
    void recover(const Error& loss, CaptureInfo& info);
    void record(const std::string& event, std::size_t number, const std::string& detail);

    const Connection& connection_;
    Connection::Lease lease_;
    Start start_;
    int scans_;
    Deadline::Clock::duration patience_;
    std::atomic<bool>& reconnecting_;
    std::optional<LightSetup> light_setup_;
    Model model_;  ///< If it limits the bands.
    std::shared_ptr<const Calibration> stored_;
    std::shared_ptr<const Calibration>
        calibration_;  ///< The same, under the light setup and for those bands.
    bool lamp_in_doubt_ = false;
    storage::RunWriter* writer_ = nullptr;
    std::size_t last_trigger_ = 0;
};

}  // namespace albedo::acquisition
