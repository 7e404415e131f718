#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "console/folder.hpp"

namespace console {

/// The runs in the console's folder. It holds on to the little that is slow to read again: the newest capture
/// of each run that is being measured, and the last capture and the last lot that were asked for.
class Runs {
public:
    explicit Runs(const Folder& folder) : folder_(folder) {}

    /// As it is now.
    albedo::Run open(const std::string& name);

    /// With 0, the newest one.
    albedo::Capture capture(const std::string& name, std::size_t number);

    /// That capture's seeds, or with 0 the newest one's, without reading its raw data.
    albedo::Table seeds(const albedo::Run& run, std::size_t number);

    /// The newest capture of a run that is being measured. It may not be on the disk yet.
    void show(const albedo::Run& run, const albedo::Capture& capture);

    /// Says that the run is no longer being measured.
    void finish(const albedo::Run& run);

    /// Calls `use` with the lot of all of the run's captures.
    void with_lot(const std::string& name, const albedo::LotOptions& options,
                  const std::function<void(const albedo::Lot&)>& use);

private:
    struct Held {
        std::string run_id;
        albedo::Capture capture;
    };

    std::optional<albedo::Capture> held(const albedo::Run& run, std::size_t number);

    const Folder& folder_;

    std::mutex mutex_;
    std::map<std::string, albedo::Run> opened_;
    std::map<std::string, albedo::Capture> live_;  ///< By the run's id.
    std::optional<Held> last_;

    /// One tray is read at a time, and only this handle keeps a calibration in memory.
    std::mutex reading_;
    std::optional<albedo::Run> reader_;
    std::string reader_name_;

    std::mutex counting_;
    Json lot_key_;
    std::optional<albedo::Lot> lot_;
};

}  // namespace console
