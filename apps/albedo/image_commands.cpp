// Models of pixels, and features from networks.
#include <fmt/format.h>

#include "command_line.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

struct Painting {
    std::string mask;
    std::vector<std::string> classes;
};

Result wrote_rows(const albedo::Table& table, const Arguments& arguments) {
    say_notes(table.notes);
    albedo::write_table(table, arguments.out, arguments.force);
    Result result{{{"rows", table.rows()}}, fmt::format("Wrote {} rows to {}.", table.rows(), arguments.out)};
    if (table.has_column("label")) LabelCounts().add(table.column("label").cells).report(result);
    return result;
}

Result pixels(const Arguments& arguments, const Painting& painting) {
    albedo::check_output(arguments.out, arguments.force);
    std::map<std::string, std::string> classes;
    for (const std::string& pair : painting.classes) {
        const std::size_t equals = pair.rfind('=');
        if (equals == std::string::npos || equals == 0 ||
            !classes.emplace(pair.substr(equals + 1), pair.substr(0, equals)).second)
            throw albedo::Error(albedo::ErrorCode::usage,
                                fmt::format("--class {} must be NAME=COLOUR, with each colour once", pair));
    }
    const albedo::Cube cube = albedo::read_cube(arguments.input);
    const albedo::Cube mask = albedo::read_cube(painting.mask);
    return wrote_rows(about(painting.mask, [&] { return albedo::painted_pixels(cube, mask, classes); }),
                      arguments);
}

Result map(const Arguments& arguments) {
    albedo::check_output(arguments.out, arguments.force);
    const auto model = albedo::Model::load(arguments.model);
    const albedo::Cube cube = albedo::read_cube(arguments.input);
    const auto classes =
        about(arguments.input, [&] { return albedo::ClassMap(model, cube, {arguments.resample}); });
    say_notes(classes.warnings());
    classes.write(arguments.out, arguments.force);
    Result result{{{"classes", classes.names()}, {"pixels", classes.counts()}},
                  fmt::format("Wrote {}.\nindex     pixels", arguments.out)};
    for (std::size_t index = 0; index < classes.names().size(); ++index)
        result.text +=
            fmt::format("\n{:>5} {:>10} {}", index, classes.counts()[index], classes.names()[index]);
    return result;
}

Result features(const Arguments& arguments) {
    albedo::check_output(arguments.out, arguments.force);
    return wrote_rows(read_images(arguments, arguments.inputs, albedo::Model()), arguments);
}

Result backbones(const Arguments& arguments) {
    for (const std::string& path : arguments.inputs) albedo::install_backbone(path);
    const std::vector<albedo::Backbone> installed = albedo::installed_backbones();
    Result result{{{"backbones", Json::array()}},
                  fmt::format("{} backbones are installed.", installed.size())};
    for (const auto& [name, checksum] : installed) {
        result.json["backbones"].push_back({{"name", name}, {"checksum", checksum}});
        result.text += fmt::format("\n{} {}", checksum, name);
    }
    return result;
}

}  // namespace

albedo::Table read_images(const Arguments& arguments, const std::vector<std::string>& paths,
                          const albedo::Model& model) {
    albedo::ImageOptions options = arguments.images;
    options.model = model;
    options.overwrite = arguments.force;
    options.progress = progress_bar("Reading");
    return albedo::read_images(paths, options);
}

void CommandLine::scale(CLI::App& to) {
    to.add_option("--scale", with.images.mm_per_pixel, "The size of a pixel of the photos or cubes, in mm")
        ->check(CLI::PositiveNumber);
}

void CommandLine::networks(CLI::App& to) {
    to.add_option("--backbone", with.images.backbones,
                  "An ONNX file or an installed network, whose features to use; may be repeated")
        ->allow_extra_args(false);
    to.add_option("--window", with.images.window,
                  "The side of what it sees of each seed, in mm, or in pixels without a scale")
        ->check(CLI::PositiveNumber);
}

void declare_image_commands(CommandLine& line) {
    auto& painting = line.keep<Painting>();
    CLI::App& take = line.command(
        "pixels", [&painting](const Arguments& arguments) { return pixels(arguments, painting); },
        "Write a row to train on for each painted pixel of a cube");
    take.add_option("input", line.with.input, "A cube")->required();
    take.add_option("--mask", painting.mask, "An image with each class painted in a colour of its own")
        ->required();
    take.add_option("--class", painting.classes, "Such as fat=green or meat=#0000ff; may be repeated")
        ->allow_extra_args(false);
    line.output(take, "A .csv or .h5 file");

    CLI::App& draw = line.command("map", map, "Classify each pixel of a cube");
    draw.add_option("model", line.with.model)->required();
    draw.add_option("input", line.with.input, "A cube")->required();
    line.output(draw, "A .png picture, or a .hdr or .h5 cube of class indices");
    line.resample(draw);

    CLI::App& tabulate =
        line.command("features", features, "Write a row to train on for each seed of many images");
    tabulate
        .add_option("input", line.with.inputs,
                    "Photos, cubes, runs, or a folder with a folder for each class")
        ->required();
    line.output(tabulate, "A .csv or .h5 file");
    line.scale(tabulate);
    line.networks(tabulate);
    tabulate
        .add_option("--portraits", line.with.images.portraits, "A folder for what the first network sees")
        ->needs("--backbone");

    line.command("backbones", backbones, "List the installed networks, after installing any that are given")
        .add_option("file", line.with.inputs, "ONNX files");
}

}  // namespace cli
