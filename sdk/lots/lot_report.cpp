#include "sdk/lots/lot_report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/names.hpp"
#include "core/statistics.hpp"
#include "report/plots.hpp"

namespace albedo {
namespace {

using Json = nlohmann::ordered_json;
using report::Row;

Json json_of(const Share& share) {
    return {{"value", share.value}, {"low", share.low}, {"high", share.high}};
}

void add_purity(report::Document& page, const LotSummary& lot) {
    if (lot.limit > 0) page.verdict(lot.decision == Decision::above, lot.verdict());
    page.facts({Row{"Declared class", lot.target},
                Row{"Purity, corrected", lot.purity().corrected.describe()},
                Row{"Purity, raw", lot.purity().raw.describe()}});
}

void add_sizes(report::Document& page, const std::string& column,
               const std::map<std::string, std::vector<double>>& by_label) {
    constexpr int bins = 24;
    constexpr std::size_t most_lines = 4;
    std::vector<double> all;
    std::vector<std::pair<std::string, std::vector<double>>> largest(by_label.begin(), by_label.end());
    for (const auto& [label, values] : largest) all.insert(all.end(), values.begin(), values.end());
    std::ranges::stable_sort(largest, std::greater(), [](const auto& each) { return each.second.size(); });
    largest.resize(std::min(largest.size(), most_lines));
    const auto [least, most] = std::ranges::minmax(all);
    const double step = std::max((most - least) / (bins - 1), 1e-3 * most + 1e-9);
    std::vector<report::Series> lines;
    for (const auto& [label, values] : largest) {
        report::Series& line = lines.emplace_back(report::Series{label, {}, std::vector<double>(bins)});
        for (int bin = 0; bin < bins; ++bin) line.x.push_back(least + bin * step);
        for (const double value : values) ++line.y.at(std::lround((value - least) / step));
    }
    page.figure(report::line_plot(column, "Seeds", lines),
                fmt::format("Of all seeds, the median is {:.4g}, and 90% lie from {:.4g} to {:.4g}.",
                            median(all), quantile(all, 0.05), quantile(all, 0.95)));
}

void add_confusion(report::Document& page, const LotSummary& lot, const lots::Confusion& confusion) {
    page.heading("The model on held-out seeds");
    Row headings{"Class, taken for"};
    for (const ClassShare& each : lot.classes) headings.push_back(each.name);
    std::vector<Row> rows;
    for (const lots::Counts& counts : confusion) {
        Row& row = rows.emplace_back(Row{lot.classes.at(rows.size()).name});
        for (const std::size_t count : counts) row.push_back(std::to_string(count));
    }
    page.table(headings, rows);
}

}  // namespace

std::string Share::describe() const {
    if (std::isnan(value)) return "not known";
    return fmt::format("{:.2f}% ({:.2f} to {:.2f})", 100 * value, std::floor(1e4 * low) / 100,
                       std::ceil(1e4 * high) / 100);
}

std::string decision_name(Decision decision) {
    return Names<Decision, 4>{"decision", {"open", "above", "below", "undecidable"}}.of(decision);
}

std::string LotSummary::verdict() const {
    constexpr std::array sentences{
        "More seeds are needed to decide against {:g}%.", "Purity is above {:g}%.", "Purity is below {:g}%.",
        "This model cannot decide against {:g}%: it errs too often, or was validated on too few seeds."};
    return fmt::format(fmt::runtime(sentences.at(static_cast<std::size_t>(decision))), 100 * limit);
}

std::string lot_json(const LotSummary& summary) {
    Json json{{"basis", "count"},
              {"seeds", summary.seeds},
              {"invalid", summary.invalid},
              {"repeated", summary.repeated},
              {"edge", summary.edge_objects},
              {"rejected", summary.rejected_objects},
              {"simulated", summary.simulated}};
    if (!summary.target.empty())
        json["purity"] = {{"target", summary.target},
                          {"raw", json_of(summary.purity().raw)},
                          {"corrected", json_of(summary.purity().corrected)}};
    if (summary.limit > 0)
        json.update({{"limit", summary.limit}, {"decision", decision_name(summary.decision)}});
    for (const ClassShare& each : summary.classes)
        json["classes"].push_back({{"name", each.name},
                                   {"count", each.count},
                                   {"raw", json_of(each.raw)},
                                   {"corrected", json_of(each.corrected)}});
    json.update({{"facts", summary.facts}, {"notes", summary.notes}});
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string lots::lot_page(const LotSummary& lot, const Illustrations& illustrations,
                           const Confusion& confusion) {
    report::Document page(lot.simulated ? "Lot report on simulated seeds" : "Lot report");
    if (!lot.target.empty()) add_purity(page, lot);
    page.heading("Classes, with 95% intervals");
    std::vector<Row> rows;
    rows.reserve(lot.classes.size());
    for (const ClassShare& each : lot.classes)
        rows.push_back(
            {each.name, std::to_string(each.count), each.raw.describe(), each.corrected.describe()});
    page.table({"Class", "Seeds", "Raw share", "Corrected share"}, rows);
    for (const std::string& note : lot.notes) page.paragraph(note);

    if (!illustrations.sizes.empty()) page.heading("Sizes");
    for (const auto& [column, by_label] : illustrations.sizes) add_sizes(page, column, by_label);
    for (const ClassShare& each : lot.classes)
        if (const auto found = illustrations.gallery.find(each.name); found != illustrations.gallery.end()) {
            page.heading(fmt::format("{}: {} of {}", each.name, found->second.size(), each.count));
            page.gallery(found->second);
        }

    page.heading("How it was measured");
    rows.clear();
    for (const auto& [name, value] : lot.facts) rows.push_back({name, value});
    page.facts(rows);
    if (!confusion.empty()) add_confusion(page, lot, confusion);
    return page.html();
}

Table lots::lot_table(const LotSummary& lot) {
    Table table;
    for (const ClassShare& each : lot.classes) {
        Table row;
        const auto add = [&](const std::string& name, const std::string& cell) {
            row.columns.push_back({row.has_column(name) ? "field_" + name : name, {cell}});
        };
        add("class", each.name);
        add("is_target", each.name == lot.target ? "yes" : "no");
        add("count", std::to_string(each.count));
        for (const auto& [name, share] :
             {std::pair<std::string, Share>("raw", each.raw), {"corrected", each.corrected}}) {
            add(name + "_share", fmt::format("{:.6f}", share.value));
            add(name + "_low", fmt::format("{:.6f}", share.low));
            add(name + "_high", fmt::format("{:.6f}", share.high));
        }
        if (lot.limit > 0) {
            add("limit", fmt::format("{}", lot.limit));
            add("decision", decision_name(lot.decision));
        }
        for (const auto& [name, value] : lot.facts) add(name, value);
        add("notes", join(lot.notes, " "));
        table.append(row);
    }
    return table;
}

}  // namespace albedo
