#include "console/station.hpp"

#include <array>
#include <condition_variable>

namespace console {
namespace {

bool is_loss(const Error& error) {
    return error.code() == ErrorCode::disconnected || error.code() == ErrorCode::timeout ||
           error.code() == ErrorCode::device;
}

Json status_json(const albedo::CalibrationStatus& status) {
    Json json{{"state",
               std::array{"missing", "valid", "due", "expired"}.at(static_cast<std::size_t>(status.state))},
              {"reason", status.reason}};
    if (const albedo::CalibrationInfo& info = status.calibration; !info.id.empty())
        json.update({{"id", info.id},
                     {"time", info.time},
                     {"expires", info.expires},
                     {"reference_basis", info.reference_basis}});
    return json;
}

}  // namespace

template <class Job>
std::shared_ptr<Job> Station::current(const std::shared_ptr<Job>& slot) const {
    const std::lock_guard lock(jobs_);
    return slot;
}

template <class Job>
void Station::replace(std::shared_ptr<Job>& slot, std::shared_ptr<Job> job) {
    {
        const std::lock_guard lock(jobs_);
        slot.swap(job);
    }
    workspace_.news.announce();
}

Station::Station(int id, std::string address, std::optional<albedo::Instrument> instrument,
                 Workspace& workspace)
    : address_(std::move(address)),
      workspace_(workspace),
      bulletin_(workspace.news, {{"id", id},
                                 {"address", address_},
                                 {"connected", false},
                                 {"problem", ""},
                                 {"info", nullptr},
                                 {"calibration", nullptr},
                                 {"light_setups", Json::array()}}),
      instrument_(std::move(instrument)) {
    if (instrument_) check();
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

Json Station::describe() const {
    const auto steps = current(steps_);
    const auto measurement = current(measurement_);
    Json json = bulletin_.read();
    json["plates"] =
        json["info"].is_null() ? Json() : workspace_.folder.recall("plates", json["info"]["serial"]);
    json["procedure"] = steps ? steps->describe() : Json();
    json["measurement"] = measurement ? measurement->describe() : Json();
    return json;
}

bool Station::is_measuring() const {
    const auto measurement = current(measurement_);
    return measurement && measurement->running();
}

bool Station::is_busy() const {
    const auto steps = current(steps_);
    return is_measuring() || (steps && steps->measuring());
}

std::unique_lock<std::mutex> Station::claim() {
    // Asked first, since the watcher may spend seconds on a device that is not there.
    std::unique_lock lock = connected_ ? std::unique_lock(use_) : std::unique_lock<std::mutex>();
    if (!lock || !instrument_)
        throw Error(ErrorCode::disconnected, address_ + " is not connected; check its cable and its power");
    if (is_busy()) throw Refusal(Status::conflict, address_ + " is busy; wait for it, or stop it");
    return lock;
}

std::unique_lock<std::mutex> Station::claim_between_jobs() {
    std::unique_lock lock = claim();
    if (steps_ && steps_->open())
        throw Refusal(Status::conflict,
                      address_ + " is being calibrated or qualified; finish or cancel that first");
    return lock;
}

void Station::begin(const Request& request) {
    const auto claimed = claim();
    replace(steps_, std::make_shared<Steps>(*instrument_, request, workspace_));
}

void Station::proceed() {
    const auto claimed = claim();
    if (!steps_ || !steps_->open()) throw Refusal(Status::conflict, "no step is waiting; begin a procedure");
    steps_->proceed();
}

void Station::abandon() {
    const std::lock_guard lock(use_);
    if (steps_) steps_->cancel();
    replace(steps_, {});
}

std::optional<albedo::LiveView> Station::look(int band) {
    if (!connected_) return std::nullopt;
    const std::lock_guard lock(use_);
    if (is_busy() || !steps_ || !steps_->open()) return std::nullopt;
    return steps_->look(band);
}

albedo::LightSetup Station::tune_light(const std::string& name) {
    const auto claimed = claim_between_jobs();
    albedo::LightSetup setup = instrument_->tune_light(name);
    check();
    return setup;
}

void Station::measure(const Request& request) {
    const auto claimed = claim_between_jobs();
    check();
    if (!instrument_) throw Error(ErrorCode::disconnected, bulletin_["problem"]);
    replace(measurement_, std::make_shared<Measurement>(*instrument_, request, workspace_));
}

void Station::trigger() {
    if (!is_measuring()) throw Refusal(Status::conflict, "nothing is being measured; start a run");
    const std::lock_guard lock(use_);
    measurement_->trigger();
}

void Station::stop() {
    if (const auto measurement = current(measurement_)) measurement->stop();
}

void Station::close() {
    stop();
    watcher_ = std::jthread();
    abandon();
    const std::lock_guard lock(use_);
    connected_ = false;
    if (instrument_) std::exchange(instrument_, std::nullopt)->close();
}

void Station::watch(const std::stop_token& stop) {
    std::condition_variable_any never;
    std::unique_lock lock(use_);
    // Once a second, and soon after a job, which may have changed the calibration.
    for (int ticks_left = 0; !stop.stop_requested();) {
        if (is_busy()) {
            ticks_left = 0;
        } else if (--ticks_left < 0) {
            check();
            ticks_left = 10;
        }
        never.wait_for(lock, stop, std::chrono::milliseconds(100), [] { return false; });
    }
}

void Station::check() {
    try {
        if (!instrument_) instrument_ = albedo::Instrument::open(workspace_.folder.address(address_));
        post_calibration();
    } catch (const std::exception& error) {
        connected_ = false;
        if (steps_) steps_->lose();
        if (instrument_) std::exchange(instrument_, std::nullopt)->close();
        bulletin_.post({{"connected", false}, {"problem", error.what()}});
    }
}

void Station::post_calibration() {
    const albedo::InstrumentInfo info = instrument_->info();
    albedo::CalibrationStatus status;
    Json setups = Json::array();
    std::string problem;
    try {
        status = instrument_->calibration_status();
        for (const albedo::LightSetup& setup : instrument_->light_setups()) setups.push_back(setup.name);
    } catch (const Error& error) {
        // A damaged record must not stand in the way of a new calibration.
        if (is_loss(error)) throw;
        problem = error.what();
    }
    connected_ = true;
    bulletin_.post({{"connected", true},
                    {"problem", problem},
                    {"info",
                     {{"kind", info.kind == albedo::InstrumentKind::head ? "head" : "spectrometer"},
                      {"serial", info.serial},
                      {"model", info.model},
                      {"firmware", info.firmware},
                      {"simulated", info.simulated},
                      {"band_identity", info.band_identity}}},
                    {"calibration", status_json(status)},
                    {"light_setups", setups}});
}

Stations::Stations(Workspace& workspace) : workspace_(workspace) {
    for (const Json& address : workspace.folder.recall("instruments", "addresses"))
        add(address, std::nullopt);
}

std::map<int, std::shared_ptr<Station>> Stations::all() const {
    const std::lock_guard lock(mutex_);
    return stations_;
}

std::shared_ptr<Station> Stations::add(const std::string& address,
                                       std::optional<albedo::Instrument> instrument) {
    auto station = std::make_shared<Station>(++last_id_, address, std::move(instrument), workspace_);
    const std::lock_guard lock(mutex_);
    return stations_[last_id_] = station;
}

void Stations::remember() {
    workspace_.news.announce();
    Json addresses = Json::array();
    for (const auto& [id, station] : all()) addresses.push_back(station->address());
    workspace_.folder.remember("instruments", "addresses", addresses);
}

std::shared_ptr<Station> Stations::connect(const std::string& address) {
    const std::lock_guard changing(changing_);
    for (const auto& [id, station] : all())
        if (station->address() == address) return station;
    auto station = add(address, albedo::Instrument::open(workspace_.folder.address(address)));
    remember();
    return station;
}

void Stations::disconnect(int id) {
    const std::lock_guard changing(changing_);
    const auto station = at(id);
    if (station->is_measuring())
        throw Refusal(Status::conflict, station->address() + " is measuring; stop it first");
    station->close();
    {
        const std::lock_guard lock(mutex_);
        stations_.erase(id);
    }
    remember();
}

std::shared_ptr<Station> Stations::at(int id) const {
    const std::lock_guard lock(mutex_);
    if (!stations_.contains(id))
        throw Refusal(Status::not_found, "there is no instrument " + std::to_string(id));
    return stations_.at(id);
}

Json Stations::describe() const {
    Json list = Json::array();
    for (const auto& [id, station] : all()) list.push_back(station->describe());
    return list;
}

void Stations::stop() {
    for (const auto& [id, station] : all()) station->stop();
}

}  // namespace console
