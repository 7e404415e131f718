#include "sdk/measurement/seed_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <set>

#include <fmt/core.h>

#include "core/columns.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "imaging/colour.hpp"

namespace albedo {
namespace {

/// A column that holds a number of each seed.
template <class Part>
struct Member {
    const char* name;
    double Part::* value;
};

using Sizes = std::array<Member<Seed>, 3>;
constexpr Sizes in_mm{{{"area_mm2", &Seed::area}, {"length_mm", &Seed::length}, {"width_mm", &Seed::width}}};
constexpr Sizes in_pixels{
    {{"area_px", &Seed::area}, {"length_px", &Seed::length}, {"width_px", &Seed::width}}};
constexpr std::array<Member<Point>, 2> places{{{"x", &Point::x}, {"y", &Point::y}}};
constexpr std::array<Member<Shape>, 6> shapes{{{"compactness_circle", &Shape::compactness_circle},
                                               {"compactness_ellipse", &Shape::compactness_ellipse},
                                               {"beta_shape_a", &Shape::beta_a},
                                               {"beta_shape_b", &Shape::beta_b},
                                               {"vertical_skewness", &Shape::vertical_skewness},
                                               {"vertical_orientation", &Shape::vertical_orientation}}};
constexpr std::array<Member<Colour>, 5> colours{{{"cielab_l", &Colour::lightness},
                                                 {"cielab_a", &Colour::a},
                                                 {"cielab_b", &Colour::b},
                                                 {"saturation", &Colour::saturation},
                                                 {"hue", &Colour::hue}}};

constexpr std::string_view spread_prefix = "spread_";

std::string spread_column(double band) {
    return fmt::format("{}{}", spread_prefix, band);
}

/// Calls `visit` with the name of each column of an image's seeds, and a way to that number of a seed.
template <class Visit>
void each_feature(bool sizes_in_mm, bool with_colour, Visit visit) {
    const auto each = [&](const auto& members, auto part) {
        for (const auto& member : members)
            visit(member.name,
                  [part, member](auto& seed) -> auto& { return std::invoke(part, seed).*member.value; });
    };
    each(places, &Seed::centre);
    each(sizes_in_mm ? in_mm : in_pixels, std::identity());
    each(shapes, &Seed::shape);
    if (with_colour) each(colours, &Seed::colour);
}

/// Whether it differs from seed to seed.
bool is_seed_column(const std::string& name) {
    static const std::set<std::string> names = [] {
        std::set<std::string> all{columns::id, "invalid",    "flag",           "predicted",
                                  "best",      "confidence", "predicted_value"};
        for (const bool sizes_in_mm : {false, true})
            each_feature(sizes_in_mm, true,
                         [&](const char* feature, auto /*number*/) { all.insert(feature); });
        return all;
    }();
    return names.contains(name) ||
           (name.starts_with(spread_prefix) && parse_number(name.substr(spread_prefix.size())));
}

template <class Rows, class Cell>
Column column_of(const std::string& name, const Rows& rows, Cell cell) {
    Column column{name, std::vector<std::string>(rows.size())};
    std::ranges::transform(rows, column.cells.begin(), cell);
    return column;
}

std::string rounded(double value) {
    std::array<char, 16> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 6).ptr};
}

void add_features(Table& table, const std::vector<Seed>& seeds, const imaging::Image& image) {
    std::vector<std::pair<std::string, std::function<double(const Seed&)>>> features;
    each_feature(image.info.mm_per_pixel > 0, imaging::Observer(image).sees_colour(),
                 [&](const char* name, auto number) { features.emplace_back(name, number); });
    for (std::size_t band = 0; band < image.bands(); ++band)
        features.emplace_back(spread_column(table.axis.values[band]),
                              [band](const Seed& seed) { return seed.spread.at(band); });
    const std::size_t first = table.columns.size();
    table.columns.resize(first + features.size());
    parallel_for(features.size(), [&](std::size_t index) {
        table.columns[first + index] = column_of(features[index].first, seeds, [&](const Seed& seed) {
            return rounded(features[index].second(seed));
        });
    });
}

Fields conditions_of(const CaptureData& capture) {
    if (!capture.calibration) return {};
    const CalibrationInfo& info = capture.calibration->info;
    Fields conditions{{columns::instrument, info.serial}, {columns::reference_basis, info.reference_basis}};
    if (const calibration::ScanCorrection* interferometer = capture.calibration->interferometer()) {
        const calibration::ScanReferences& references = interferometer->references();
        const calibration::Apodisation& apodisation = references.transform.apodisation;
        conditions[columns::resolution] = fmt::format(
            "{:.2g}", 1 / (static_cast<double>(apodisation.half_width) * references.format.path_step_cm));
        conditions[columns::apodisation] = calibration::windows.of(apodisation.window);
    }
    return conditions;
}

}  // namespace

void set_column(Table& table, Column column) {
    const auto same = std::ranges::find(table.columns, lower(column.name),
                                        [](const Column& each) { return lower(each.name); });
    if (same == table.columns.end())
        table.columns.push_back(std::move(column));
    else
        *same = std::move(column);
}

bool is_reserved(const std::string& column) {
    static const std::set<std::string> others{columns::tray, "run",      "band_identity",
                                              "light_setup", "quantity", "axis_unit"};
    const std::string name = lower(column);
    return is_seed_column(name) || others.contains(name) || std::ranges::contains(columns::conditions, name);
}

bool comes_from_outline(const std::string& column) {
    bool found = false;
    each_feature(true, false, [&](const char* name, auto /*number*/) { found |= column == name; });
    return found;
}

void tabulate(CaptureData& capture, const Fields& fields, const std::vector<Column>& per_seed) {
    std::vector<Seed>& seeds = capture.seeds;
    Table table;
    if (capture.image) {
        table = {.axis = capture.image->info.axis, .quantity = capture.image->info.quantity};
    } else {
        table = {.axis = capture.calibration->axis(), .quantity = Quantity::absorbance};
    }
    for (std::size_t number = 1; Seed& seed : seeds) {
        // With letters, so that no spreadsheet takes it for a date.
        seed.id = fmt::format("c{:04}-s{:03}", capture.info.number, number++);
        table.spectra.insert(table.spectra.end(), seed.spectrum.begin(), seed.spectrum.end());
    }
    table.columns = {column_of(columns::id, seeds, [](const Seed& seed) { return seed.id; })};
    for (const Column& column : per_seed) set_column(table, column);
    if (capture.image) add_features(table, seeds, *capture.image);
    table.columns.push_back(
        column_of("invalid", seeds, [](const Seed& seed) { return std::to_string(seed.invalid); }));
    table.columns.push_back(column_of("flag", seeds, [&](const Seed& seed) {
        return seed.moved               ? "moved"
               : capture.info.empty     ? "empty"
               : capture.info.unchanged ? "unchanged"
               : seed.touching          ? "touching"
                                        : "";
    }));
    for (const Fields& each : {fields, conditions_of(capture)})
        for (const auto& [name, value] : each) set_column(table, {name, std::vector(seeds.size(), value)});
    capture.table = std::move(table);
}

std::size_t capture_of(const std::string& seed_id) {
    std::size_t number = 0;
    if (seed_id.starts_with('c')) std::from_chars(&seed_id[1], seed_id.data() + seed_id.size(), number);
    return number;
}

Fields shared_fields(const Table& table) {
    Fields fields;
    for (const Column& column : table.columns)
        if (!is_seed_column(column.name) && !column.cells.empty() &&
            std::ranges::adjacent_find(column.cells, std::not_equal_to()) == column.cells.end())
            fields[column.name] = column.cells.front();
    return fields;
}

Table Predictions::added_to(Table seeds) const {
    set_column(seeds, column_of("predicted", rows, [](const Prediction& row) { return row.label; }));
    for (Column& column : table().columns)
        if (column.name != columns::id && column.name != columns::label)
            set_column(seeds,
                       {column.name == "value" ? "predicted_value" : column.name, std::move(column.cells)});
    seeds.rows();  // Checks that they are these seeds' predictions.
    seeds.notes.insert(seeds.notes.end(), warnings.begin(), warnings.end());
    return seeds;
}

Table Predictions::table() const {
    Table result;
    result.columns = {Column{columns::id, ids},
                      column_of(columns::label, rows, [](const Prediction& row) { return row.label; })};
    if (regression) {
        result.columns.push_back(
            column_of("value", rows, [](const Prediction& row) { return rounded(row.value); }));
    } else {
        result.columns.push_back(column_of("best", rows, [](const Prediction& row) { return row.best; }));
        result.columns.push_back(
            column_of("confidence", rows, [](const Prediction& row) { return rounded(row.confidence); }));
    }
    return result;
}

std::vector<Seed> seeds_of(const Table& table) {
    std::vector<Seed> seeds(table.rows());
    const auto read = [&](const std::string& name, auto assign) {
        if (!table.has_column(name)) return;
        for (std::size_t row = 0; const std::string& cell : table.column(name).cells)
            assign(seeds[row++], cell, parse_number(cell).value_or(not_a_number));
    };
    read(columns::id, [](Seed& seed, const std::string& text, double) { seed.id = text; });
    each_feature(table.has_column(in_mm.front().name), true, [&](const char* name, auto number) {
        read(name, [&](Seed& seed, const std::string&, double value) { number(seed) = value; });
    });
    for (const double band : table.has_column("x") ? table.axis.values : std::vector<double>())
        read(spread_column(band),
             [](Seed& seed, const std::string&, double value) { seed.spread.push_back(value); });
    read("invalid", [](Seed& seed, const std::string&, double value) {
        seed.invalid = value > 0 ? static_cast<std::size_t>(value) : 0;
    });
    read("flag", [](Seed& seed, const std::string& text, double) {
        seed.moved = text == "moved";
        seed.touching = text == "touching";
    });
    read("predicted", [](Seed& seed, const std::string& text, double) { seed.label = text; });
    read("best", [](Seed& seed, const std::string& text, double) { seed.best = text; });
    read("predicted_value", [](Seed& seed, const std::string&, double value) { seed.value = value; });
    read("confidence", [](Seed& seed, const std::string&, double value) { seed.confidence = value; });
    for (std::size_t row = 0; row < seeds.size(); ++row)
        seeds[row].spectrum.assign(table.row(row).begin(), table.row(row).end());
    return seeds;
}

}  // namespace albedo
