#pragma once

#include <string>
#include <vector>

#include "albedo/run.hpp"
#include "sdk/acquisition/connection.hpp"
#include "sdk/measurement/seed_table.hpp"

namespace albedo::acquisition {

/// Takes the captures of a stream, in order, from raw data to classified seeds.
class Processor {
public:
    /// Throws if the user's fields or the model do not suit what the instrument will give.
    Processor(const Connection& connection, const std::shared_ptr<const Calibration>& calibration,
              const StreamOptions& options);

    const std::vector<std::string>& warnings() const { return warnings_; }

    /// From now on each seed names this run, and has its fields.
    void join(const RunInfo& run);

    /// The next capture is compared with the one that has these seeds.
    void follow(const Table& seeds);

    Capture operator()(CaptureData capture);

private:
    const Connection& connection_;
    Model model_;
    PredictOptions predict_options_;
    Fields fields_;
    std::string tray_prefix_;
    std::vector<std::string> warnings_;
    std::vector<Seed> previous_;
};

}  // namespace albedo::acquisition
