#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "albedo/capture.hpp"
#include "albedo/table.hpp"

namespace albedo {

/// A stretch in which samples may have passed unmeasured.
struct Gap {
    std::size_t capture = 0;  ///< The one after it.
    std::string time{};       ///< Of its end, in ISO 8601.
    std::string cause{};
};

struct RunInfo {
    std::string id{};
    std::string serial{};
    bool simulated = false;
    std::map<std::string, std::string> fields{};
    std::size_t captures = 0;
    std::size_t seeds = 0;
    std::size_t edge_objects = 0;
    std::size_t missed_triggers = 0;

    std::string state{};      ///< "running", "complete" or "interrupted".
    std::size_t planned = 0;  ///< The total that was last asked for; 0 for no end.
    std::string failure{};    ///< What interrupted it, if that could be written down.
    std::vector<Gap> gaps{};
    std::string started{};    ///< In ISO 8601.
    bool has_images = false;  ///< Its captures are trays.
};

/// A stored run, as it was when it was opened. It may be read while it is being written.
class Run {
public:
    static bool exists(const std::string& path);
    static Run open(const std::string& path);

    /// The run as it is now. Only what is new is read.
    Run reopened() const;

    const RunInfo& info() const;

    /// The seeds of all captures.
    Table table() const;

    /// Counted from 1.
    Capture capture(std::size_t number) const;

    /// That capture's seeds, without reading its raw data.
    Table table_of(std::size_t number) const;

    /// Gives these seeds their class, in place of any they had; an empty one leaves them without. It is on
    /// the disk when this returns, and is from then on their `label` in every table of the run. The run may
    /// be being written.
    void set_label(const std::vector<std::string>& seed_ids, const std::string& label);

    /// What `set_label` has set, by the seeds' ids.
    std::map<std::string, std::string> labels() const;

private:
    struct Impl;
    explicit Run(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}

    std::shared_ptr<Impl> impl_;
};

}  // namespace albedo
