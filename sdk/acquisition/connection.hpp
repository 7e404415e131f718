#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "albedo/instrument.hpp"
#include "sdk/acquisition/closable.hpp"
#include "sdk/acquisition/source.hpp"
#include "sdk/acquisition/technique.hpp"

namespace albedo {

/// The state behind an `Instrument`: an open device, which one user at a time may lease.
class Connection final : public acquisition::Closable {
public:
    explicit Connection(Source source);

    /// The device stays open and undisturbed until the lease ends, on any thread.
    class Lease {
    public:
        explicit Lease(std::shared_ptr<Connection> connection);
        Lease(const Lease&) = delete;
        Lease& operator=(const Lease&) = delete;
        ~Lease();

        acquisition::Rig& rig() const { return *connection_->rig_; }
        std::stop_source cancellation() const { return cancellation_; }
        double temperature_celsius() const;

        /// Drops the device, and waits for it to come back. Throws `mismatch` if another one does.
        void reopen(Deadline::Clock::duration patience) const;

        /// The latest one that fits the instrument as it is now.
        std::shared_ptr<const Calibration> calibration() const;

        /// The same without its references.
        Calibration summary() const;

        /// Stores it with its certificate, and then takes it over.
        std::shared_ptr<const Calibration> adopt(Calibration& calibration) const;

    private:
        std::shared_ptr<Connection> connection_;
        std::stop_source cancellation_;
    };

    const InstrumentInfo& info() const { return info_; }
    const drivers::Description& description() const { return description_; }
    const acquisition::Technique& technique() const { return *technique_; }
    const simulation::Instrument* simulation() const { return source_.simulation(); }

    const Settings& settings() const { return settings_; }

    /// The latest with these settings, however old, or null. Of a head it is only the summary.
    std::shared_ptr<const Calibration> last_calibration() const;

    /// As in `InstrumentInfo`, where it is left empty since it can change.
    std::string band_identity() const;
    void set_commissioned(bool passed) const;

    void cancel();
    void close() override;

private:
    Source source_;
    drivers::Description description_;
    InstrumentInfo info_;
    std::unique_ptr<acquisition::Technique> technique_;
    Settings settings_;
    std::unique_ptr<acquisition::Rig> rig_;
    std::shared_ptr<const Calibration> calibration_;

    std::mutex mutex_;
    std::condition_variable released_;
    Lease* lease_ = nullptr;
    bool closed_ = false;
};

/// Throws `usage` for a wait that cannot be.
Deadline::Clock::duration duration_of(double seconds);

Procedure begin_procedure(std::shared_ptr<Connection> connection, const CalibrationOptions& options);
Procedure begin_procedure(std::shared_ptr<Connection> connection, const QualificationOptions& options);
Stream begin_stream(std::shared_ptr<Connection> connection, const StreamOptions& options);

}  // namespace albedo
