#include "console/training.hpp"

#include <algorithm>
#include <cmath>

namespace console {

Training::Training(Workspace& workspace)
    : workspace_(workspace),
      bulletin_(workspace.news, {{"state", "idle"}, {"model", ""}, {"progress", 0}, {"failure", ""}}) {}

void Training::start(const Request& request) {
    const Members given = request.members({"model", "runs"});
    const std::string name = given.text("model");
    const Folder& folder = workspace_.folder;
    if (name.empty()) throw Error(ErrorCode::usage, "give the model a name");
    if (exists(folder.path(name + ".model")) || exists(folder.path(name + ".model.html")))
        throw Error(ErrorCode::exists, "there is a model called " + name + "; choose another name");
    std::vector<std::string> runs;
    for (const std::string& run : given.texts("runs")) {
        workspace_.runs.open(run);
        if (!std::ranges::contains(runs, folder.path(run).string()))
            runs.push_back(folder.path(run).string());
    }
    if (runs.empty()) throw Error(ErrorCode::usage, "choose at least one run to learn from");

    const std::lock_guard lock(mutex_);
    if (bulletin_["state"] == "running")
        throw Refusal(Status::conflict, "another model is being trained; wait for it");
    bulletin_.post({{"state", "running"}, {"model", name}, {"progress", 0}, {"failure", ""}});
    worker_ = std::jthread([this, name, runs](const std::stop_token& stop) {
        try {
            train(name, runs, stop);
            bulletin_.post({{"state", "done"}, {"progress", 1}});
        } catch (const std::exception& error) {
            bulletin_.post(stop.stop_requested() ? Json{{"state", "idle"}}
                                                 : Json{{"state", "failed"}, {"failure", error.what()}});
        }
    });
}

void Training::cancel() {
    const std::lock_guard lock(mutex_);
    worker_.request_stop();
}

void Training::train(const std::string& name, const std::vector<std::string>& runs,
                     const std::stop_token& stop) {
    const albedo::Table seeds = albedo::read_tables(runs);
    if (!seeds.has_column("label"))
        throw Error(ErrorCode::training, "no seed of these runs has a label; label some first");
    const auto report = workspace_.folder.scratch("report.html");
    albedo::TrainOptions options;
    options.report = report->string();
    options.progress = [&](double share) {
        if (stop.stop_requested()) throw Error(ErrorCode::cancelled, "it was cancelled");
        bulletin_.post({{"progress", std::floor(50 * share) / 50}});
    };
    albedo::Model::train(seeds, options).save(workspace_.folder.path(name + ".model").string());
    std::filesystem::rename(*report, workspace_.folder.path(name + ".model.html"));
    workspace_.note_change();
}

}  // namespace console
