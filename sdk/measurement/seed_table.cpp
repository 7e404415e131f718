#include "sdk/measurement/seed_table.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/columns.hpp"
#include "core/text.hpp"

namespace albedo {
namespace {

struct SizeColumns {
    const char* area;
    const char* length;
    const char* width;
};

constexpr SizeColumns in_mm{"area_mm2", "length_mm", "width_mm"};
constexpr SizeColumns in_pixels{"area_px", "length_px", "width_px"};

/// Those that differ from seed to seed.
const std::set<std::string> seed_columns{columns::id,
                                         "x",
                                         "y",
                                         in_mm.area,
                                         in_mm.length,
                                         in_mm.width,
                                         in_pixels.area,
                                         in_pixels.length,
                                         in_pixels.width,
                                         "invalid",
                                         "flag",
                                         "predicted",
                                         "best",
                                         "confidence",
                                         "predicted_value"};

void set_column(Table& table, Column column) {
    const auto same = std::ranges::find(table.columns, lower(column.name),
                                        [](const Column& each) { return lower(each.name); });
    if (same == table.columns.end())
        table.columns.push_back(std::move(column));
    else
        *same = std::move(column);
}

template <class Rows, class Cell>
Column column_of(const std::string& name, const Rows& rows, Cell cell) {
    Column column{name, std::vector<std::string>(rows.size())};
    std::ranges::transform(rows, column.cells.begin(), cell);
    return column;
}

std::string rounded(double value) {
    return fmt::format("{:.6g}", value);
}

void add_shapes(Table& table, const std::vector<Seed>& seeds, const SizeColumns& names) {
    table.columns.push_back(column_of("x", seeds, [](const Seed& seed) { return rounded(seed.centre.x); }));
    table.columns.push_back(column_of("y", seeds, [](const Seed& seed) { return rounded(seed.centre.y); }));
    table.columns.push_back(
        column_of(names.area, seeds, [](const Seed& seed) { return rounded(seed.area); }));
    table.columns.push_back(
        column_of(names.length, seeds, [](const Seed& seed) { return rounded(seed.length); }));
    table.columns.push_back(
        column_of(names.width, seeds, [](const Seed& seed) { return rounded(seed.width); }));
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

bool is_reserved(const std::string& column) {
    static const std::set<std::string> others{columns::tray, "run",      "band_identity",
                                              "light_setup", "quantity", "axis_unit"};
    const std::string name = lower(column);
    return seed_columns.contains(name) || others.contains(name) ||
           std::ranges::count(columns::conditions, name) > 0;
}

void tabulate(CaptureData& capture, const Fields& fields, const std::vector<Column>& per_seed) {
    std::vector<Seed>& seeds = capture.seeds;
    Table table;
    if (capture.image) {
        table = {.axis = capture.image->info.axis, .quantity = capture.image->info.quantity};
    } else {
        table = {.axis = capture.calibration->axis(), .quantity = Quantity::absorbance};
    }
    for (std::size_t number = 1; Seed & seed : seeds) {
        // With letters, so that no spreadsheet takes it for a date.
        seed.id = fmt::format("c{:04}-s{:03}", capture.info.number, number++);
        table.spectra.insert(table.spectra.end(), seed.spectrum.begin(), seed.spectrum.end());
    }
    table.columns = {column_of(columns::id, seeds, [](const Seed& seed) { return seed.id; })};
    for (const Column& column : per_seed) set_column(table, column);
    if (capture.image) add_shapes(table, seeds, capture.image->info.mm_per_pixel > 0 ? in_mm : in_pixels);
    table.columns.push_back(
        column_of("invalid", seeds, [](const Seed& seed) { return std::to_string(seed.invalid); }));
    if (capture.calibration)
        table.columns.push_back(column_of("flag", seeds, [&](const Seed& seed) {
            return seed.moved               ? "moved"
                   : capture.info.empty     ? "empty"
                   : capture.info.unchanged ? "unchanged"
                                            : "";
        }));
    for (const Fields& each : {fields, conditions_of(capture)})
        for (const auto& [name, value] : each) set_column(table, {name, std::vector(seeds.size(), value)});
    capture.table = std::move(table);
}

Fields shared_fields(const Table& table) {
    Fields fields;
    for (const Column& column : table.columns)
        if (!seed_columns.contains(column.name) && !column.cells.empty() &&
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
            assign(seeds[row++], cell, parse_number(cell).value_or(0));
    };
    const SizeColumns& names = table.has_column(in_mm.area) ? in_mm : in_pixels;
    read(columns::id, [](Seed& seed, const std::string& text, double) { seed.id = text; });
    read("x", [](Seed& seed, const std::string&, double value) { seed.centre.x = value; });
    read("y", [](Seed& seed, const std::string&, double value) { seed.centre.y = value; });
    read(names.area, [](Seed& seed, const std::string&, double value) { seed.area = value; });
    read(names.length, [](Seed& seed, const std::string&, double value) { seed.length = value; });
    read(names.width, [](Seed& seed, const std::string&, double value) { seed.width = value; });
    read("invalid", [](Seed& seed, const std::string&, double value) {
        seed.invalid = static_cast<std::size_t>(value);
    });
    read("flag", [](Seed& seed, const std::string& text, double) { seed.moved = text == "moved"; });
    read("predicted", [](Seed& seed, const std::string& text, double) { seed.label = text; });
    read("best", [](Seed& seed, const std::string& text, double) { seed.best = text; });
    read("predicted_value", [](Seed& seed, const std::string&, double value) { seed.value = value; });
    read("confidence", [](Seed& seed, const std::string&, double value) { seed.confidence = value; });
    for (std::size_t row = 0; row < seeds.size(); ++row)
        seeds[row].spectrum.assign(table.row(row).begin(), table.row(row).end());
    return seeds;
}

}  // namespace albedo
