#include <filesystem>

#include <fmt/format.h>

#include "commands.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

albedo::Region region_of(const std::vector<int>& numbers) {
    if (numbers.size() != 4 || numbers[2] < 1 || numbers[3] < 1)
        throw albedo::Error(albedo::ErrorCode::usage,
                            "a region is X,Y,W,H in pixels, such as 100,50,640,480");
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::string overlay_path(const std::string& path, std::size_t number, std::size_t count) {
    if (count == 1) return path;
    const std::filesystem::path name(path);
    return (name.parent_path() /
            fmt::format("{}-{:04}{}", name.stem().string(), number, name.extension().string()))
        .string();
}

struct SeedRows {
    albedo::Table table;
    std::size_t edge = 0;
};

SeedRows gather_seeds(const Arguments& arguments) {
    const albedo::Model model =
        arguments.model.empty() ? albedo::Model() : albedo::Model::load(arguments.model);
    std::vector<albedo::Region> means(arguments.means.size());
    std::ranges::transform(arguments.means, means.begin(), region_of);
    const auto run = std::filesystem::is_directory(arguments.input)
                         ? std::optional(albedo::Run::open(arguments.input))
                         : std::nullopt;
    if (run && (run->info().captures == 0 ||
                (arguments.region.empty() && means.empty() && arguments.overlay.empty()))) {
        const albedo::Table table = run->table();
        return {model.empty() || table.rows() == 0
                    ? table
                    : model.predict(table, {arguments.resample}).added_to(table),
                run->info().edge_objects};
    }

    SeedRows rows;
    const std::size_t count = run ? run->info().captures : 1;
    for (std::size_t number = 1; number <= count; ++number) {
        albedo::Capture capture =
            run ? run->capture(number) : albedo::Capture::of(albedo::read_cube(arguments.input));
        if (!arguments.region.empty()) capture = capture.within(region_of(arguments.region));
        if (!means.empty()) capture = capture.averaged_over(means);
        if (!model.empty()) capture = capture.classified(model, {arguments.resample});
        if (!arguments.overlay.empty())
            capture.write_overlay(overlay_path(arguments.overlay, number, count), arguments.force);
        rows.table.append(capture.table());
        rows.edge += capture.info().edge_objects;
        show_progress("Reading", static_cast<double>(number) / static_cast<double>(count));
    }
    return rows;
}

void add_run(Result& result, const albedo::RunInfo& run) {
    result.json.update({{"id", run.id},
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

}  // namespace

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

Result reflectance(const Arguments& arguments) {
    albedo::check_output(arguments.out, arguments.force);
    const albedo::Cube cube = albedo::reflectance(
        albedo::read_cube(arguments.input), albedo::read_cube(arguments.white),
        albedo::read_cube(arguments.dark), {arguments.references, certificates_of(arguments)});
    albedo::write_cube(cube, arguments.out, arguments.force);
    const std::size_t invalid = cube.invalid_count();
    return {{{"invalid", invalid}, {"values", cube.values().size()}},
            fmt::format("Wrote {}. Of its {} values, {} are invalid.", arguments.out, cube.values().size(),
                        invalid)};
}

Result seeds(const Arguments& arguments) {
    albedo::check_output(arguments.out, arguments.force);
    const auto [table, edge] = gather_seeds(arguments);
    say_notes(table.notes);
    albedo::write_table(table, arguments.out, arguments.force);
    Result result{{{"seeds", table.rows()}, {"edge", edge}},
                  fmt::format("Wrote {} rows to {}. {} objects on the edge were not measured.", table.rows(),
                              arguments.out, edge)};
    if (table.has_column("predicted")) LabelCounts().add(table.column("predicted").cells).report(result);
    return result;
}

Result info(const Arguments& arguments) {
    const albedo::FileInfo file = albedo::describe(arguments.input);
    say_notes(file.notes);
    const std::string size = file.kind == "cube" ? fmt::format("{} x {} pixels", file.width, file.height)
                                                 : fmt::format("{} rows", file.rows);
    Result result{{{"kind", file.kind},
                   {"points", file.axis.size()},
                   {"axis_unit", unit_name(file.axis.unit)},
                   {"quantity", quantity_name(file.quantity)},
                   {"blocks", Json::array()}},
                  fmt::format("A {} of {}; {}; quantity {}.", file.kind, size, file.axis.describe(),
                              quantity_name(file.quantity))};
    result.json.update(file.kind == "cube" ? Json{{"width", file.width}, {"height", file.height}}
                                           : Json{{"rows", file.rows}, {"columns", file.columns}});
    if (file.axis.size() > 0) result.json["axis_range"] = {file.axis.values.front(), file.axis.values.back()};
    if (!file.columns.empty()) result.text += fmt::format("\nColumns: {}", fmt::join(file.columns, ", "));
    for (const albedo::Block& block : file.blocks) {
        result.json["blocks"].push_back(
            {{"name", block.name}, {"points", block.points}, {"sum", block.sum}, {"invalid", block.invalid}});
        result.text += fmt::format("\nBlock {}: {} values, {} invalid, sum {:.9g}.", block.name, block.points,
                                   block.invalid, block.sum);
    }
    if (file.kind == "run") add_run(result, albedo::Run::open(arguments.input).info());
    if (file.kind == "model") {
        const Result model = describe_model(albedo::Model::load(arguments.input).info());
        result.json.update(model.json);
        result.text += '\n' + model.text;
    }
    return result;
}

Result convert(const Arguments& arguments) {
    albedo::check_output(arguments.out, arguments.force);
    albedo::ConvertOptions options = arguments.convert;
    options.overwrite = arguments.force;
    options.quantity = albedo::quantity_named(arguments.quantity);
    say_notes(albedo::convert(arguments.input, arguments.out, options));
    return {{{"out", arguments.out}}, fmt::format("Wrote {}.", arguments.out)};
}

}  // namespace cli
