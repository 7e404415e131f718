#pragma once

#include <optional>
#include <span>

#include "albedo/instrument.hpp"
#include "sdk/measurement/calibration.hpp"
#include "sdk/storage/journal.hpp"
#include "sdk/storage/run_folder.hpp"

namespace albedo::storage {

/// Adds to a run, which no other writer can open meanwhile. What a call has returned from is on the disk.
class RunWriter {
public:
    /// Starts, resumes or replaces the run that `options` name. A refusal leaves the folder as it was.
    RunWriter(const StreamOptions& options, const InstrumentInfo& instrument, const Axis& axis);

    /// As it was on opening.
    const RunInfo& info() const { return info_; }

    Journal& journal() { return *journal_; }

    /// Keeps a copy of the calibration that holds from that capture on.
    void use(const Calibration& calibration, std::size_t capture);

    void save(std::span<const Capture> captures);

private:
    void check_folder(const StreamOptions& options) const;
    void resume(const StreamOptions& options, const InstrumentInfo& instrument, const Axis& axis);
    void start(const StreamOptions& options, const InstrumentInfo& instrument);

    RunFolder folder_;
    RunInfo info_;
    std::optional<Journal> journal_;
};

}  // namespace albedo::storage
