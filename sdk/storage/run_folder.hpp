#pragma once

#include <string>

#include "albedo/run.hpp"
#include "core/files.hpp"

namespace albedo::storage {

/// Where the parts of a run lie.
struct RunFolder {
    Path root;

    Path manifest() const { return root / "run.json"; }
    Path journal() const { return root / "journal.jsonl"; }
    Path labels() const { return root / "labels.jsonl"; }
    Path segments() const { return root / "captures"; }
    Path calibrations() const { return root / "calibrations"; }
    Path calibration(const std::string& id) const { return calibrations() / Path(id + ".h5").filename(); }

    /// The manifest holds what never changes, so the counts are 0.
    RunInfo read_manifest() const;
    void write_manifest(const RunInfo& info) const;
};

}  // namespace albedo::storage
