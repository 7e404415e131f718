#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "albedo/capture.hpp"
#include "albedo/table.hpp"

namespace albedo {

struct RunInfo {
    std::string id{};
    std::string serial{};
    bool simulated = false;
    std::map<std::string, std::string> fields{};
    std::size_t captures = 0;
    std::size_t seeds = 0;
    std::size_t edge_objects = 0;
    std::size_t missed_triggers = 0;
};

/// A stored run, as it was when it was opened. It may be read while it is being written.
class Run {
public:
    static bool exists(const std::string& path);
    static Run open(const std::string& path);

    const RunInfo& info() const;

    /// The seeds of all captures.
    Table table() const;

    /// Counted from 1.
    Capture capture(std::size_t number) const;

private:
    struct Impl;
    explicit Run(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}

    std::shared_ptr<Impl> impl_;
};

}  // namespace albedo
