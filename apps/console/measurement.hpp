#pragma once

#include <optional>
#include <thread>

#include "console/workspace.hpp"

namespace console {

/// A run that is being measured. It reads its stream on a thread of its own, whether or not a page looks.
class Measurement {
public:
    Measurement(albedo::Instrument instrument, const Request& request, Workspace& workspace);

    Json describe() const { return bulletin_.read(); }
    bool running() const { return bulletin_["state"] != "ended"; }

    /// Refuses while the capture before it is still being taken.
    void trigger();

    /// What has been captured is still stored.
    void stop();

private:
    void follow(const std::stop_token& stop);
    void read_stream();
    void show(const albedo::Capture& capture);
    void count(const albedo::Capture& capture);
    void post_counts();

    Workspace& workspace_;
    std::string name_;
    Bulletin bulletin_;
    std::optional<albedo::Lot> lot_;
    bool stops_when_decided_ = false;
    std::optional<albedo::Stream> stream_;
    std::optional<albedo::Run> run_;

    std::size_t saved_ = 0;
    std::size_t seeds_ = 0;
    std::jthread reader_;  // Last, so that it ends first.
};

/// The lot's JSON, with its decision as a sentence.
Json lot_json(const albedo::Lot& lot);

}  // namespace console
