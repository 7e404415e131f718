// What happened to a run, a JSON line for each event.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <string>

#include "albedo/run.hpp"
#include "sdk/storage/json_file.hpp"

namespace albedo::storage {

/// Whoever holds a run's journal is its only writer.
class Journal {
public:
    explicit Journal(const Path& path) : path_(path), file_(path) {}

    /// A kill or a full disk may have torn the last line.
    void mend();
    void clear() { file_.clear(); }

    /// Adds the time. May be called from any thread.
    void append(const Json& content);

    /// Leaves out torn lines, and those that `visit` cannot read.
    static void each_line(const Path& path, const std::function<void(const Json&)>& visit);

    /// Notes what happened before that capture.
    void record(const std::string& event, std::size_t capture, const std::string& detail);

    /// Fills in the state, the plan and the gaps of a run whose captures have been counted.
    static void describe(const Path& path, RunInfo& info);

private:
    Path path_;
    AppendFile file_;
    std::mutex mutex_;
};

}  // namespace albedo::storage
