#pragma once

#include <cstddef>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "albedo/capture.hpp"
#include "albedo/model.hpp"

namespace albedo {

/// What starts a capture.
enum class Trigger {
    automatic,  ///< `free` on an instrument with a sample changer, and otherwise `manual`.
    manual,     ///< A call to `Stream::trigger`.
    line,       ///< An edge on the instrument's trigger line.
    free,       ///< The end of the capture before it.
};

struct StreamOptions {
    std::size_t count = 1;  ///< The run's total. 0 goes on until it is cancelled.
    Model model{};
    std::string run{};  ///< The folder to store the captures in. Without it nothing is stored.
    bool resume = false;
    bool overwrite = false;
    std::string label{};                          ///< The class of all of these samples, where it is known.
    std::map<std::string, std::string> fields{};  ///< The user's own, such as the lot.
    int scans = 32;                               ///< Averaged for each kernel.
    std::string light_setup{};                    ///< The name of one that the head has.
    Trigger trigger = Trigger::automatic;
    double line_timeout_s = 600;
    double reconnect_s =
        30;                 ///< How long to wait for a device that was lost. With 0 its loss ends the stream.
    bool resample = false;  ///< As in `PredictOptions`.
    bool all_bands =
        false;  ///< Otherwise a head strobes only the bands that the model and the outlines need.

    /// Keeps the newest capture for `Stream::preview`. Storing a tray then gives way to other work.
    bool previews = false;
};

/// Captures, processes and stores on threads of its own, a few captures ahead of the reader and no more.
/// A capture is handed over only once it is safe on the disk.
class Stream {
public:
    /// Waits for a capture or for the end. Throws what ended the stream, after all earlier captures were
    /// handed over; or `timeout`, after which the stream is still usable.
    bool has_next(double timeout_s = 600);
    Capture next(double timeout_s = 600);

    /// Waits likewise, and says whether `has_next` would now answer at once.
    bool ready(double timeout_s);

    /// For a screen: the newest capture that `preview` has not given, as soon as it is processed. It may not
    /// be on the disk yet, and `next` still hands it over. Those that nobody asked for in time are skipped.
    bool has_preview(double timeout_s);
    Capture preview();

    /// Starts one capture of a manual stream.
    void trigger();

    /// Ends the stream after the captures that are complete. May be called from any thread.
    void cancel();

    /// Cancels, and waits until everything is stored and the instrument is free. Throws a failure that the
    /// reader has not yet met. May be repeated. The end of the last handle closes too, but cannot report.
    void close();

    /// Never `automatic`.
    Trigger trigger_mode() const;

    /// Whether the device is lost, and awaited.
    bool reconnecting() const;

    /// The captures that the run already had.
    std::size_t resumed_from() const;

    std::vector<std::string> warnings() const;

#ifndef SWIG
    class Iterator {
    public:
        explicit Iterator(Stream& stream) : stream_(&stream) {}
        Capture operator*() const { return stream_->next(); }
        Iterator& operator++() { return *this; }
        bool operator==(std::default_sentinel_t /*end*/) const { return !stream_->has_next(); }

    private:
        Stream* stream_;
    };

    /// For range-for only.
    Iterator begin() { return Iterator(*this); }
    static std::default_sentinel_t end() { return {}; }

    class Impl;
    explicit Stream(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
#endif

private:
    std::shared_ptr<Impl> impl_;
};

}  // namespace albedo
