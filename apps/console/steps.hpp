#pragma once

#include <thread>

#include "console/workspace.hpp"

namespace console {

/// A calibration or a qualification that an operator is being led through.
class Steps {
public:
    Steps(albedo::Instrument instrument, const Request& request, Workspace& workspace);

    Json describe() const { return bulletin_.read(); }
    bool measuring() const { return bulletin_["state"] == "measuring"; }

    /// Whether it has steps left that can be taken.
    bool open() const { return measuring() || bulletin_["state"] == "waiting"; }

    /// Measures this step on a thread of its own, and then those that need no operator.
    void proceed();
    albedo::LiveView look(int band);

    /// Ends the step that is being measured, and waits for that.
    void cancel() { worker_ = std::jthread(); }

    /// Says that the instrument was lost.
    void lose();

private:
    albedo::Procedure begin(const Request& request, Folder& folder);
    void measure(const std::stop_token& stop);

    albedo::Instrument instrument_;
    Bulletin bulletin_;
    std::stop_token stop_;
    bool qualifies_ = false;
    albedo::Procedure procedure_;
    std::size_t step_ = 0;
    std::jthread worker_;  // Last, so that it ends first.
};

}  // namespace console
