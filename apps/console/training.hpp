#pragma once

#include <mutex>
#include <thread>

#include "console/workspace.hpp"

namespace console {

/// Trains one model at a time, on a thread of its own, and saves it with its report.
class Training {
public:
    explicit Training(Workspace& workspace);

    Json describe() const { return bulletin_.read(); }
    void start(const Request& request);
    void cancel();

private:
    void train(const std::string& name, const std::vector<std::string>& runs, const std::stop_token& stop);

    Workspace& workspace_;
    Bulletin bulletin_;
    std::mutex mutex_;
    std::jthread worker_;  // Last, so that it ends first.
};

}  // namespace console
