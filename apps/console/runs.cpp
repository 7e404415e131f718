#include "console/runs.hpp"

namespace console {

albedo::Run Runs::open(const std::string& name) {
    const std::string path = folder_.path(name).string();
    if (!albedo::Run::exists(path)) throw Refusal(Status::not_found, "there is no run called " + name);
    std::unique_lock lock(mutex_);
    const auto before = opened_.contains(name) ? std::optional(opened_.at(name)) : std::nullopt;
    lock.unlock();
    albedo::Run run = before ? before->reopened() : albedo::Run::open(path);
    lock.lock();
    opened_.insert_or_assign(name, run);
    return run;
}

std::optional<albedo::Capture> Runs::held(const albedo::Run& run, std::size_t number) {
    const std::lock_guard lock(mutex_);
    if (const auto live = live_.find(run.info().id);
        live != live_.end() && (number == 0 || number == live->second.info().number))
        return live->second;
    if (last_ && last_->run_id == run.info().id &&
        last_->capture.info().number == (number == 0 ? run.info().captures : number))
        return last_->capture;
    return std::nullopt;
}

albedo::Capture Runs::capture(const std::string& name, std::size_t number) {
    const albedo::Run run = open(name);
    if (const auto capture = held(run, number)) return *capture;
    const std::lock_guard reading(reading_);
    reader_ = reader_ && reader_name_ == name ? reader_->reopened() : albedo::Run::open(folder_.path(name));
    reader_name_ = name;
    albedo::Capture capture = reader_->capture(number == 0 ? reader_->info().captures : number);
    const std::lock_guard lock(mutex_);
    last_ = Held{reader_->info().id, capture};
    return capture;
}

albedo::Table Runs::seeds(const albedo::Run& run, std::size_t number) {
    const auto unsaved = number == 0 || number > run.info().captures ? held(run, number) : std::nullopt;
    return unsaved ? unsaved->table() : run.table_of(number == 0 ? run.info().captures : number);
}

void Runs::show(const albedo::Run& run, const albedo::Capture& capture) {
    const std::lock_guard lock(mutex_);
    live_.insert_or_assign(run.info().id, capture);
}

void Runs::finish(const albedo::Run& run) {
    const std::lock_guard lock(mutex_);
    const auto live = live_.extract(run.info().id);
    if (live && live.mapped().info().number <= run.info().captures) last_ = Held{live.key(), live.mapped()};
}

void Runs::with_lot(const std::string& name, const albedo::LotOptions& options,
                    const std::function<void(const albedo::Lot&)>& use) {
    const albedo::RunInfo run = open(name).info();
    const std::string model = options.model_name.empty() ? "" : options.model_name + ".model";
    const Json key{run.id,
                   run.captures,
                   model,
                   options.target,
                   options.limit,
                   options.resample,
                   model.empty() ? 0 : last_write_time(folder_.path(model)).time_since_epoch().count()};
    const std::lock_guard counting(counting_);
    if (key != lot_key_) {
        albedo::Lot lot(options);
        lot.add_file(folder_.path(name));
        lot_ = lot;
        lot_key_ = key;
    }
    use(*lot_);
}

}  // namespace console
