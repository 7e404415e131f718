#include "console/measurement.hpp"

namespace console {
namespace {

/// A technician may take a while to find a cable, and can stop the run at any time.
constexpr double patience_s = 24 * 3600;

const std::map<std::string, albedo::Trigger>& triggers() {
    using enum albedo::Trigger;
    static const std::map<std::string, albedo::Trigger> all{
        {"automatic", automatic}, {"manual", manual}, {"line", line}, {"free", free}};
    return all;
}

albedo::StreamOptions stream_options(const Members& given, const Folder& folder) {
    albedo::StreamOptions options;
    options.run = folder.path(given.text("run")).string();
    options.resume = given.flag("resume");
    if (std::filesystem::exists(options.run) && !(options.resume && albedo::Run::exists(options.run)))
        throw Error(ErrorCode::exists, "the name " + given.text("run") + " is taken; choose another");
    options.count = given.count("count", 1);
    options.model = folder.model(given.text("model"));
    options.label = given.text("label");
    const Json fields = given.object("fields");
    for (const auto& [name, value] : fields.items()) {
        if (!value.is_string()) throw Error(ErrorCode::usage, "the field " + name + " must be text");
        options.fields[plain(name)] = plain(value);
    }
    options.scans = given.count("scans", options.scans);
    options.light_setup = given.text("light_setup");
    const auto trigger = triggers().find(given.text("trigger", "automatic"));
    if (trigger == triggers().end())
        throw Error(ErrorCode::usage, "the trigger is automatic, manual, line or free");
    options.trigger = trigger->second;
    options.resample = given.flag("resample");
    options.all_bands = given.flag("all_bands", true);
    options.reconnect_s = patience_s;
    options.previews = true;
    return options;
}

}  // namespace

Json lot_json(const albedo::Lot& lot) {
    const albedo::LotSummary summary = lot.summary();
    Json json = cli::describe_lot(summary).json;
    if (summary.limit > 0) json["verdict"] = summary.verdict();
    return json;
}

Measurement::Measurement(albedo::Instrument instrument, const Request& request, Workspace& workspace)
    : workspace_(workspace), bulletin_(workspace.news, Json::object()) {
    const Members given =
        request.members({"run", "resume", "count", "model", "label", "fields", "scans", "light_setup",
                         "trigger", "resample", "all_bands", "target", "limit", "stop_when_decided"});
    name_ = given.text("run");
    stops_when_decided_ = given.flag("stop_when_decided");
    const albedo::StreamOptions options = stream_options(given, workspace.folder);
    const albedo::LotOptions lot{options.model, given.text("target"), given.number("limit"), options.resample,
                                 given.text("model")};
    if (options.model.empty() && (!lot.target.empty() || lot.limit != 0))
        throw Error(ErrorCode::usage, "purity needs a model");
    if (!options.model.empty()) lot_.emplace(lot);

    stream_ = instrument.stream(options);
    run_ = workspace.runs.open(name_);
    const Json judged{
        {"model", lot.model_name}, {"target", lot.target}, {"limit", lot.limit}, {"resample", lot.resample}};
    if (lot_) workspace.folder.remember("lots", run_->info().id, judged);
    saved_ = stream_->resumed_from();
    bulletin_.post({{"run", name_},
                    {"state", "running"},
                    {"manual", stream_->trigger_mode() == albedo::Trigger::manual},
                    {"capturing", false},
                    {"reconnecting", false},
                    {"planned", options.count},
                    {"newest", saved_},
                    {"captures", saved_},
                    {"seeds", 0},
                    {"judged", lot_ ? judged : Json()},
                    {"lot", nullptr},
                    {"warnings", stream_->warnings()},
                    {"remarks", Json::array()},
                    {"failure", ""}});
    reader_ = std::jthread([this](const std::stop_token& stop) { follow(stop); });
}

void Measurement::trigger() {
    if (bulletin_["capturing"]) throw Refusal(Status::conflict, "the capture before it is still being taken");
    bulletin_.post({{"capturing", bulletin_["manual"]}});
    stream_->trigger();
}

void Measurement::stop() {
    reader_.request_stop();
}

void Measurement::follow(const std::stop_token& stop) {
    std::string failure;
    const auto noting_failure = [&](const std::function<void()>& job) {
        try {
            job();
        } catch (const std::exception& error) {
            if (failure.empty()) failure = error.what();
        }
    };
    noting_failure([&] {
        const std::stop_callback cancel(stop, [&] {
            stream_->cancel();
            bulletin_.post({{"state", "stopping"}});
        });
        read_stream();
    });
    noting_failure([&] { stream_->close(); });
    noting_failure([&] { post_counts(); });
    noting_failure([&] { run_ = run_->reopened(); });
    workspace_.runs.finish(*run_);
    bulletin_.post({{"state", "ended"},
                    {"capturing", false},
                    {"reconnecting", false},
                    {"newest", saved_},
                    {"failure", failure}});
}

void Measurement::read_stream() {
    if (const std::size_t earlier = saved_; earlier > 0) {
        const albedo::Run before = albedo::Run::open(workspace_.folder.path(name_));
        for (std::size_t number = 1; number <= earlier; ++number) {
            seeds_ += before.table_of(number).rows();
            if (lot_) lot_->add(before.capture(number));
        }
    }
    post_counts();
    while (true) {
        if (stream_->has_preview(0.02)) show(stream_->preview());
        bulletin_.post({{"reconnecting", stream_->reconnecting()}});
        if (!stream_->ready(0)) continue;
        if (!stream_->has_next()) return;
        do count(stream_->next());
        while (stream_->ready(0) && stream_->has_next());
        post_counts();
    }
}

void Measurement::show(const albedo::Capture& capture) {
    workspace_.runs.show(*run_, capture);
    bulletin_.post(
        {{"newest", capture.info().number}, {"remarks", cli::remarks_on(capture)}, {"capturing", false}});
}

void Measurement::count(const albedo::Capture& capture) {
    // Its preview came first, but perhaps only just.
    if (stream_->has_preview(0)) show(stream_->preview());
    saved_ = capture.info().number;
    seeds_ += capture.seeds().size();
    if (!lot_) return;
    lot_->add(capture, true);
    if (stops_when_decided_ && lot_->decision() != albedo::Decision::open) stream_->cancel();
}

void Measurement::post_counts() {
    bulletin_.post({{"captures", saved_}, {"seeds", seeds_}, {"lot", lot_ ? lot_json(*lot_) : Json()}});
}

}  // namespace console
