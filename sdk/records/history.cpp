#include "albedo/history.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/files.hpp"
#include "report/plots.hpp"
#include "sdk/records/drift.hpp"
#include "sdk/storage/calibration_store.hpp"

namespace albedo {
namespace {

using report::Series;

bool is_of_one_led(const std::string& figure) {
    return figure.starts_with("white_") && figure.ends_with("nm");
}

void add_instrument(report::Document& page, std::span<const HistoryEntry> entries) {
    std::vector<report::Row> rows;
    for (const HistoryEntry& record : entries)
        rows.push_back({record.date, record.kind, record.passed ? "passed" : "failed", record.id});
    page.heading(entries.front().serial);
    page.table({"Time", "Kind", "Result", "Id"}, rows);
    for (const auto& [plot, caption] : records::drift_figures(entries)) page.figure(plot, caption);
}

}  // namespace

std::vector<records::Figure> records::drift_figures(std::span<const HistoryEntry> records) {
    if (records.empty()) return {};
    const bool in_days = records.back().time - records.front().time > 3 * 86400;
    const std::string along = fmt::format("{} since {}", in_days ? "Days" : "Hours", records.front().date);
    std::map<std::string, Series> figures;
    for (const HistoryEntry& record : records)
        for (const auto& [name, value] : record.figures) {
            if (std::isnan(value)) continue;
            figures[name].x.push_back((record.time - records.front().time) / (in_days ? 86400 : 3600));
            figures[name].y.push_back(value);
        }
    std::erase_if(figures, [](const auto& figure) { return figure.second.x.size() < 2; });

    std::vector<Figure> plots;
    std::vector<Series> leds;
    for (auto [name, series] : figures)
        if (is_of_one_led(name)) {
            for (double& value : series.y) value = 100 * (value / figures[name].y.front() - 1);
            leds.push_back(std::move(series));
        }
    if (!leds.empty())
        plots.push_back({report::line_plot(along, "Change (%)", leds), "The white in each band."});
    for (const auto& [name, series] : figures)
        if (!is_of_one_led(name)) plots.push_back({report::line_plot(along, "", {series}), name});
    return plots;
}

std::vector<HistoryEntry> history(const std::string& serial) {
    std::vector<HistoryEntry> records = storage::stored_records(serial);
    std::ranges::stable_sort(records, {},
                             [](const HistoryEntry& record) { return std::tie(record.serial, record.time); });
    return records;
}

void write_history_report(const std::vector<HistoryEntry>& records, const std::string& path, bool overwrite) {
    report::Document page("History");
    if (records.empty()) page.paragraph("Nothing is on record.");
    for (auto first = records.begin(); first != records.end();) {
        const auto end = std::find_if(first, records.end(),
                                      [&](const HistoryEntry& each) { return each.serial != first->serial; });
        add_instrument(page, {first, end});
        first = end;
    }
    write_file(path, page.html(), overwrite);
}

}  // namespace albedo
