#include <cmath>

#include <fmt/format.h>

#include "command_line.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

Json axis_json(const albedo::Axis& axis, albedo::Quantity quantity) {
    Json json{{"axis_unit", unit_name(axis.unit)}, {"quantity", quantity_name(quantity)}};
    if (axis.size() > 0) json["axis_range"] = {axis.values.front(), axis.values.back()};
    return json;
}

}  // namespace

Result reflectance(const Arguments& arguments) {
    albedo::check_output(arguments.out, arguments.force);
    const albedo::ReflectanceSummary summary =
        albedo::write_reflectance(arguments.input, arguments.white, arguments.dark, arguments.out,
                                  arguments.force, {arguments.references, certificates_of(arguments)});
    say_notes(summary.notes);
    return {{{"invalid", summary.invalid}, {"values", summary.values}},
            fmt::format("Wrote {}. Of its {} values, {} are invalid.", arguments.out, summary.values,
                        summary.invalid)};
}

Result info(const Arguments& arguments, bool with_parameters) {
    const albedo::FileInfo file = albedo::describe(arguments.input);
    say_notes(file.notes);
    const std::string size = file.kind == "calibration" ? file.parameters.at("serial")
                             : file.kind == "cube"
                                 ? fmt::format("{} x {} pixels", file.width, file.height)
                                 : fmt::format("{} row{}", file.rows, file.rows == 1 ? "" : "s");
    Result result{{{"kind", file.kind}, {"format", file.format}, {"points", file.axis.size()}},
                  fmt::format("A {} of {}{}; {}; quantity {}.", file.kind, size,
                              file.format.empty() ? "" : " (" + file.format + ")", file.axis.describe(),
                              quantity_name(file.quantity))};
    result.json.update(axis_json(file.axis, file.quantity));
    result.json.update(
        file.kind == "cube"
            ? Json{{"width", file.width}, {"height", file.height}, {"mm_per_pixel", file.mm_per_pixel}}
            : Json{{"rows", file.rows}, {"columns", file.columns}});
    result.json.update({{"notes", file.notes}, {"parameters", file.parameters}, {"blocks", Json::array()}});
    if (!file.columns.empty()) result.text += fmt::format("\nColumns: {}", fmt::join(file.columns, ", "));
    const auto list = [&](const std::map<std::string, std::string>& parameters) {
        for (const auto& [name, value] : parameters)
            if (with_parameters) result.text += fmt::format("\n  {} = {}", name, value);
    };
    list(file.parameters);
    for (const albedo::Block& block : file.blocks) {
        Json json{
            {"name", block.name}, {"points", block.points}, {"sum", block.sum}, {"invalid", block.invalid}};
        json.update(axis_json(block.axis, block.quantity));
        json["parameters"] = block.parameters;
        result.json["blocks"].push_back(json);
        result.text += fmt::format("\nBlock {}: {} values, {} invalid, sum {:.9g}.", block.name, block.points,
                                   block.invalid, block.sum);
        if (file.blocks.size() > 1)
            result.text +=
                fmt::format(" It has {}; {}.", block.axis.describe(), quantity_name(block.quantity));
        list(block.parameters);
    }
    if (file.kind == "run") add_run(result, albedo::Run::open(arguments.input).info());
    if (file.kind == "model") {
        const Result model = describe_model(albedo::Model::load(arguments.input).info());
        result.notes = model.notes;
        result.json.update(model.json);
        result.text += '\n' + model.text;
    }
    return result;
}

Result convert(const Arguments& arguments) {
    const std::string& out = arguments.inputs.back();
    if (out.empty()) throw albedo::Error(albedo::ErrorCode::usage, "the output's name is empty; see --help");
    albedo::check_output(out, arguments.force);
    albedo::ConvertOptions options = arguments.convert;
    options.overwrite = arguments.force;
    options.read.quantity = albedo::quantity_named(arguments.quantity);
    say_notes(albedo::convert({arguments.inputs.begin(), arguments.inputs.end() - 1}, out, options));
    return {{{"out", out}}, fmt::format("Wrote {}.", out)};
}

Result spectrum(const Arguments& arguments, const std::string& block) {
    albedo::check_output(arguments.out, arguments.force);
    const albedo::SingleBeam beam = albedo::single_beam(arguments.input, block);
    say_notes(beam.table.notes);
    albedo::write_table(beam.table, arguments.out, arguments.force);
    return {{{"out", arguments.out},
             {"points", beam.table.axis.size()},
             {"apodisation", beam.apodisation},
             {"phase", beam.phase},
             {"fft_size", beam.fft_size},
             {"difference", beam.difference}},
            fmt::format("Wrote {}: {}, with {} and {}.{}", arguments.out, beam.table.axis.describe(),
                        beam.apodisation, beam.phase,
                        std::isnan(beam.difference)
                            ? ""
                            : fmt::format(" The relative RMS against the file's own spectrum is {:.1e}.",
                                          beam.difference))};
}

void declare_file_commands(CommandLine& line) {
    CLI::App& ratio = line.command("reflectance", reflectance, "Calibrate a raw cube that is on disk");
    ratio.add_option("raw", line.with.input, "The sample's cube")->required();
    ratio.add_option("--white", line.with.white, "The white reference's cube")->required();
    ratio.add_option("--dark", line.with.dark, "The dark reference's cube")->required();
    line.output(ratio, "A .h5, .hdr, .tif or .csv file");
    choice(ratio, "--references", line.with.references,
           {{"frame", albedo::References::frame}, {"line", albedo::References::line}},
           "line averages a push-broom's references over their lines");
    line.certificates(ratio);

    std::string& block = line.keep<std::string>();
    CLI::App& transform = line.command(
        "spectrum", [&block](const Arguments& arguments) { return spectrum(arguments, block); },
        "Compute a single-beam spectrum from a stored interferogram");
    transform.add_option("file", line.with.input, "An OPUS or OMNIC SPA file")->required();
    line.output(transform, "A .csv, .jdx or .h5 file");
    transform.add_option("--block", block, "Another interferogram than the sample's");

    bool& with_parameters = line.keep<bool>();
    CLI::App& describe = line.command(
        "info", [&with_parameters](const Arguments& arguments) { return info(arguments, with_parameters); },
        "Describe a file, a folder or a run");
    describe.add_option("path", line.with.input)->required();
    describe.add_flag("--parameters", with_parameters, "List the settings that the file records");

    CLI::App& rewrite = line.command("convert", convert, "Write spectra, tables or a cube in another format");
    rewrite.add_option("paths", line.with.inputs, "IN... OUT; the extension of OUT picks the format")
        ->required()
        ->expected(2, -1);
    rewrite.add_flag("--force", line.with.force, "Overwrite OUT if it exists");
    rewrite.add_option("--block", line.with.convert.read.block, "One of the blocks that info lists");
    rewrite.add_flag("--resample", line.with.convert.read.resample,
                     "Interpolate files whose points differ to those of the first");
    rewrite
        .add_option("--capture", line.with.convert.capture,
                    "Of a run: that tray's cube in place of the seeds")
        ->check(CLI::PositiveNumber);
    line.quantity(rewrite);
}

}  // namespace cli
