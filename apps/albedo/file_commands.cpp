#include <fmt/format.h>

#include "command_line.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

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

void declare_file_commands(CommandLine& line) {
    CLI::App& ratio = line.command("reflectance", reflectance, "Calibrate a raw cube that is on disk");
    ratio.add_option("raw", line.with.input, "The sample's cube")->required();
    ratio.add_option("--white", line.with.white, "The white reference's cube")->required();
    ratio.add_option("--dark", line.with.dark, "The dark reference's cube")->required();
    line.output(ratio, "A .h5, .hdr or .csv file");
    choice(ratio, "--references", line.with.references,
           {{"frame", albedo::References::frame}, {"line", albedo::References::line}},
           "line averages a push-broom's references over their lines");
    line.certificates(ratio);

    line.command("info", info, "Describe a file or a run").add_option("path", line.with.input)->required();

    CLI::App& rewrite = line.command("convert", convert, "Write a table or a cube in another format");
    rewrite.add_option("in", line.with.input)->required();
    line.output(rewrite, "Its extension picks the format", "out");
    rewrite.add_option("--block", line.with.convert.block, "One of the blocks that info lists");
    rewrite
        .add_option("--capture", line.with.convert.capture,
                    "Of a run: that tray's cube in place of the seeds")
        ->check(CLI::PositiveNumber);
    line.quantity(rewrite);
}

}  // namespace cli
