#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "console/measurement.hpp"
#include "console/steps.hpp"

namespace console {

/// One instrument, and what it is doing. While that is nothing, a thread watches its calibration, notices its
/// loss, and opens it again.
class Station {
public:
    /// Without `instrument` it is opened once it can be.
    Station(int id, std::string address, std::optional<albedo::Instrument> instrument, Workspace& workspace);

    const std::string& address() const { return address_; }
    Json describe() const;
    bool is_measuring() const;

    void begin(const Request& request);
    void proceed();
    void abandon();

    /// Nothing unless a step is waiting.
    std::optional<albedo::LiveView> look(int band);
    albedo::LightSetup tune_light(const std::string& name);

    void measure(const Request& request);
    void trigger();
    void stop();

    /// Ends all that it does, and disconnects.
    void close();

private:
    bool is_busy() const;

    /// Throws unless the instrument is there and idle. It stays so while the result lives.
    std::unique_lock<std::mutex> claim();

    /// The same, if no procedure is under way either.
    std::unique_lock<std::mutex> claim_between_jobs();

    void watch(const std::stop_token& stop);
    void check();
    void post_calibration();

    template <class Job>
    std::shared_ptr<Job> current(const std::shared_ptr<Job>& slot) const;
    template <class Job>
    void replace(std::shared_ptr<Job>& slot, std::shared_ptr<Job> job);

    std::string address_;
    Workspace& workspace_;
    Bulletin bulletin_;

    std::mutex use_;  ///< For the instrument, and for starting or ending a job.
    std::optional<albedo::Instrument> instrument_;
    std::atomic<bool> connected_ = false;

    mutable std::mutex jobs_;
    std::shared_ptr<Steps> steps_;
    std::shared_ptr<Measurement> measurement_;

    std::jthread watcher_;  // Last, so that it ends first.
};

/// The instruments that were connected, now or at an earlier start.
class Stations {
public:
    explicit Stations(Workspace& workspace);

    /// An address that it has already gives that station.
    std::shared_ptr<Station> connect(const std::string& address);
    void disconnect(int id);
    std::shared_ptr<Station> at(int id) const;
    Json describe() const;

    /// Asks every run to stop.
    void stop();

private:
    std::map<int, std::shared_ptr<Station>> all() const;
    std::shared_ptr<Station> add(const std::string& address, std::optional<albedo::Instrument> instrument);
    void remember();

    Workspace& workspace_;
    std::mutex changing_;
    mutable std::mutex mutex_;
    std::map<int, std::shared_ptr<Station>> stations_;
    int last_id_ = 0;
};

}  // namespace console
