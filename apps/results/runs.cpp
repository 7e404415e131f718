#include <algorithm>

#include <fmt/core.h>

#include "results/results.hpp"

namespace cli {

void add_run(Result& result, const albedo::RunInfo& run) {
    result.json.update({{"id", run.id},
                        {"started", run.started},
                        {"serial", run.serial},
                        {"simulated", run.simulated},
                        {"fields", run.fields},
                        {"captures", run.captures},
                        {"seeds", run.seeds},
                        {"missed_triggers", run.missed_triggers}});
    result.text += fmt::format("\nRun {} has {} captures from {}.", run.id, run.captures, run.serial);
    for (const auto& [name, value] : run.fields) result.text += fmt::format("\n{} = {}", name, value);
    add_run_state(result, run);
}

void add_run_state(Result& result, const albedo::RunInfo& run) {
    result.json.update({{"state", run.state},
                        {"complete", run.state == "complete"},
                        {"planned", run.planned},
                        {"failure", run.failure},
                        {"gaps", Json::array()}});
    for (const albedo::Gap& gap : run.gaps) {
        result.json["gaps"].push_back({{"capture", gap.capture}, {"time", gap.time}, {"cause", gap.cause}});
        result.text +=
            fmt::format("\nGap before capture {}, until {}: {}.", gap.capture, gap.time, gap.cause);
    }
    if (run.state == "running") result.text += "\nIt is being measured.";
    if (run.state == "interrupted")
        result.text += fmt::format("\nIt was interrupted{}{}. Go on with measure --resume.",
                                   run.planned > 0 ? fmt::format(" short of {} captures", run.planned) : "",
                                   run.failure.empty() ? "" : ": " + run.failure);
}

std::vector<std::string> remarks_on(const albedo::Capture& capture) {
    const albedo::CaptureInfo& info = capture.info();
    std::vector<std::string> remarks;
    const auto remark = [&](bool applies, const std::string& text) {
        if (applies) remarks.push_back(fmt::format("Capture {} {}.", info.number, text));
    };
    const auto moved = std::ranges::count(capture.seeds(), true, &albedo::Seed::moved);
    remark(info.reopenings > 0, "came after the device was lost and found again");
    remark(moved > 0, fmt::format("has {} seeds that moved, which have no spectrum", moved));
    remark(info.rejected_objects > 0,
           fmt::format("has {} objects of no seed's size or shape", info.rejected_objects));
    remark(info.empty, "is empty");
    remark(info.unchanged, "looks like the one before it");
    remark(info.retries > 0, "had to be repeated");
    remark(info.missed_triggers > 0,
           fmt::format("came after {} triggers that gave none", info.missed_triggers));
    remark(info.edge_objects > 0,
           fmt::format("has {} objects on its edge, which were not measured", info.edge_objects));
    return remarks;
}

Result describe_lot(const albedo::LotSummary& lot) {
    constexpr auto line = "\n{:>8}  {:<27} {:<27} {}";
    Result result{Json::parse(albedo::lot_json(lot)),
                  fmt::format("{} {}seeds were classified.", lot.seeds, lot.simulated ? "simulated " : "") +
                      fmt::format(line, "seeds", "raw share (95% interval)", "corrected", "class"),
                  lot.limit == 0 || lot.decision == albedo::Decision::above};
    for (const albedo::ClassShare& each : lot.classes)
        result.text +=
            fmt::format(line, each.count, each.raw.describe(), each.corrected.describe(), each.name);
    if (lot.limit > 0) result.text += '\n' + lot.verdict();
    result.notes = lot.notes;
    return result;
}

}  // namespace cli
