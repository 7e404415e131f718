#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "albedo/procedure.hpp"
#include "albedo/stream.hpp"

namespace albedo {

enum class InstrumentKind { head, spectrometer };

struct InstrumentInfo {
    InstrumentKind kind = InstrumentKind::head;
    std::string serial{};
    std::string model{};
    std::string firmware{};
    bool simulated = false;

    /// For a head from a rig file: "verified" once it has passed on coloured tiles, and else "unverified".
    std::string band_identity{};
};

struct OpenOptions {
    std::string record{};  ///< A new file for all traffic with the device.

    /// Such a file, to stand in for the device. Its serial number then begins with "replay-", so that a
    /// replayed calibration never serves the real one.
    std::string replay{};
};

class Connection;

/// An open head or spectrometer. It does one thing at a time, and refuses a second.
class Instrument {
public:
    /// For example "virtual:head", "tcp://host:port", or the path of a rig file.
    static Instrument open(const std::string& address, const OpenOptions& options = {});

    InstrumentInfo info() const;

    Procedure begin_calibration(const CalibrationOptions& options = {});
    Procedure begin_qualification(const QualificationOptions& options = {});

    /// Tunes a calibrated head's strobe times to the sample in view, and saves them by that name.
    LightSetup tune_light(const std::string& name, bool overwrite = false);
    std::vector<LightSetup> light_setups() const;

    /// The stored calibration that a measurement would use now. Throws `calibration`, with the reason, if
    /// none fits.
    CalibrationInfo calibration();

    /// The same as an answer in place of an error. It asks the instrument for its temperature.
    CalibrationStatus calibration_status();

    Stream stream(const StreamOptions& options = {});

    /// What a virtual instrument really shows in the capture of that number: a row for each seed.
    Table truth(std::size_t capture) const;

    /// Ends the calibration step or the stream that is under way. May be called from any thread.
    void cancel();

    /// Cancels, and disconnects. May be repeated.
    void close();

#ifndef SWIG
    /// Each steps through its procedure. `ask` returns when the reference is in place.
    CalibrationInfo calibrate(const std::function<void(const Prompt&)>& ask,
                              const CalibrationOptions& options = {});
    Qualification qualify(const std::function<void(const Prompt&)>& ask,
                          const QualificationOptions& options = {});
#endif

private:
    explicit Instrument(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {}

    std::shared_ptr<Connection> connection_;
};

/// Each opens an instrument, and refuses one of the other kind.
struct Head {
    static Instrument open(const std::string& address, const OpenOptions& options = {});
};

struct Spectrometer {
    static Instrument open(const std::string& address, const OpenOptions& options = {});
};

/// Closes every stream, instrument and simulator of the process, as before an exit, and then throws the first
/// failure.
void close_all();

}  // namespace albedo
