#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "albedo/instrument.hpp"
#include "sdk/measurement/calibration.hpp"
#include "sdk/storage/run_folder.hpp"

namespace albedo::storage {

/// Adds to a run, which no other writer can open meanwhile. What a call has returned from is on the disk.
class RunWriter {
public:
    /// Starts, resumes or replaces the run that `options` name. A refusal leaves the folder as it was.
    RunWriter(const StreamOptions& options, const InstrumentInfo& instrument, const Calibration& calibration,
              const Axis& axis);

    /// As it was on opening.
    const RunInfo& info() const { return info_; }

    void save(std::span<const Capture> captures);

    /// Notes in the journal what happened before that capture. May be called from any thread.
    void record(const std::string& event, std::size_t capture, const std::string& detail);

private:
    void resume(const StreamOptions& options, const InstrumentInfo& instrument, const Axis& axis);
    void start(const StreamOptions& options, const InstrumentInfo& instrument);

    RunFolder folder_;
    RunInfo info_;
    std::mutex journal_mutex_;
    std::optional<AppendFile> journal_;
};

}  // namespace albedo::storage
