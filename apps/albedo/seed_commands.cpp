#include <filesystem>

#include <fmt/format.h>

#include "command_line.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

using albedo::Error;
using albedo::ErrorCode;

struct SeedArguments {
    albedo::SeedOptions options;
    std::vector<int> region;
    std::vector<std::vector<int>> means;
    std::vector<std::vector<double>> polygons;
    std::string mask;
    std::string overlay;
    std::string crops;

    bool asks_for_search() const {
        return !region.empty() || options.min_length > 0 || options.max_length > 0;
    }

    bool needs_images() const {
        return asks_for_search() || !means.empty() || !polygons.empty() || !(mask + overlay + crops).empty();
    }
};

albedo::Region region_of(const std::vector<int>& numbers) {
    if (numbers.size() != 4 || numbers[2] < 1 || numbers[3] < 1)
        throw Error(ErrorCode::usage, "a region is X,Y,W,H in pixels, such as 100,50,640,480");
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::vector<albedo::Point> polygon_of(const std::vector<double>& numbers) {
    if (numbers.size() < 6 || numbers.size() % 2 != 0)
        throw Error(ErrorCode::usage, "a polygon is X,Y of three or more corners, such as 10,10,90,10,50,70");
    std::vector<albedo::Point> corners;
    for (std::size_t i = 0; i < numbers.size(); i += 2) corners.push_back({numbers[i], numbers[i + 1]});
    return corners;
}

template <class From, class To>
std::vector<To> each_as(const std::vector<From>& given, To (*convert)(const From&)) {
    std::vector<To> converted(given.size());
    std::ranges::transform(given, converted.begin(), convert);
    return converted;
}

std::string numbered_path(const std::string& path, std::size_t number, std::size_t count) {
    if (count == 1) return path;
    const std::filesystem::path name(path);
    return (name.parent_path() /
            fmt::format("{}-{:04}{}", name.stem().string(), number, name.extension().string()))
        .string();
}

/// The trays of a run, or the one of a cube or a photo.
class Trays {
public:
    Trays(std::string path, double scale) : path_(std::move(path)), scale_(scale) {
        if (albedo::Run::exists(path_)) run = albedo::Run::open(path_);
        if (run && scale > 0)
            throw Error(ErrorCode::usage, path_ + " has the scale of its calibration; drop --scale");
    }

    std::size_t count() const { return run ? run->info().captures : 1; }

    albedo::Capture at(std::size_t number) const {
        return run ? run->capture(number) : albedo::Capture::holding(albedo::read_cube(path_), scale_);
    }

    std::optional<albedo::Run> run;

private:
    std::string path_;
    double scale_;
};

albedo::Capture with_chosen_seeds(const albedo::Capture& capture, const SeedArguments& own, bool is_stored) {
    if (!own.means.empty()) return capture.averaged_over(each_as(own.means, region_of));
    if (!own.polygons.empty()) return capture.averaged_within(each_as(own.polygons, polygon_of));
    if (!own.mask.empty()) {
        const albedo::Cube mask = albedo::read_cube(own.mask);
        return about(own.mask, [&] { return capture.masked(mask); });
    }
    albedo::SeedOptions options = own.options;
    if (!own.region.empty()) options.region = region_of(own.region);
    return is_stored && !own.asks_for_search() ? capture : capture.segmented(options);
}

struct SeedRows {
    albedo::Table table;
    std::size_t edge = 0;
    std::size_t rejected = 0;
};

SeedRows gather_seeds(const Arguments& arguments, const SeedArguments& own) {
    const albedo::Model model =
        arguments.model.empty() ? albedo::Model() : albedo::Model::load(arguments.model);
    const Trays trays(arguments.input, arguments.images.mm_per_pixel);
    const bool needs_images = own.needs_images() || (!model.empty() && !albedo::backbones_of(model).empty());
    if (trays.run && (trays.count() == 0 || !needs_images)) {
        const albedo::Table table = trays.run->table();
        return {model.empty() || table.rows() == 0
                    ? table
                    : model.predict(table, {arguments.resample}).added_to(table),
                trays.run->info().edge_objects};
    }

    SeedRows rows;
    for (std::size_t number = 1; number <= trays.count(); ++number) {
        albedo::Capture capture = with_chosen_seeds(trays.at(number), own, trays.run.has_value());
        if (!model.empty()) capture = capture.classified(model, {arguments.resample});
        if (!own.overlay.empty())
            capture.write_overlay(numbered_path(own.overlay, number, trays.count()), arguments.force);
        if (!own.crops.empty()) capture.write_crops(own.crops, arguments.force);
        rows.table.append(capture.table());
        rows.edge += capture.info().edge_objects;
        rows.rejected += capture.info().rejected_objects;
        show_progress("Reading", static_cast<double>(number) / static_cast<double>(trays.count()));
    }
    return rows;
}

Result seeds(const Arguments& arguments, const SeedArguments& own) {
    albedo::check_output(arguments.out, arguments.force);
    const auto [table, edge, rejected] = gather_seeds(arguments, own);
    say_notes(table.notes);
    albedo::write_table(table, arguments.out, arguments.force);
    Result result{{{"seeds", table.rows()}, {"edge", edge}},
                  fmt::format("Wrote {} rows to {}. {} objects on the edge were not measured.", table.rows(),
                              arguments.out, edge)};
    if (rejected > 0) {
        result.json["rejected"] = rejected;
        result.text += fmt::format(" {} had no seed's size or shape; --overlay shows them.", rejected);
    }
    if (table.has_column("predicted")) LabelCounts().add(table.column("predicted").cells).report(result);
    return result;
}

Result picture(const Arguments& arguments) {
    const Trays trays(arguments.input, 0);
    if (trays.count() == 0)
        throw Error(ErrorCode::mismatch, arguments.input + " has no captures to draw; measure some");
    bool true_colour = false;
    for (std::size_t number = 1; number <= trays.count(); ++number)
        true_colour = trays.at(number).write_picture(numbered_path(arguments.out, number, trays.count()),
                                                     arguments.force);
    return {{{"pictures", trays.count()}, {"true_colour", true_colour}},
            fmt::format("Wrote {} in {}.", arguments.out,
                        true_colour ? "true colour"
                                    : "false colour, since the bands do not cover the visible range")};
}

}  // namespace

void declare_seed_commands(CommandLine& line) {
    auto& own = line.keep<SeedArguments>();
    CLI::App& table = line.command(
        "seeds", [&own](const Arguments& arguments) { return seeds(arguments, own); },
        "Write a row for each seed of a run, a cube or a photo");
    table.add_option("input", line.with.input, "A run, a cube or a photo")->required();
    line.output(table, "A .csv or .h5 file");
    const std::array search{
        table.add_option("--region", own.region, "Look only in X,Y,W,H")->delimiter(',')->expected(4),
        table
            .add_option("--min-length", own.options.min_length,
                        "Of a seed, in mm, or in pixels without a scale")
            ->check(CLI::PositiveNumber),
        table.add_option("--max-length", own.options.max_length, "Likewise")->check(CLI::PositiveNumber)};
    const std::array areas{
        table.add_option("--mean", own.means, "In place of seeds, the rectangle X,Y,W,H; may be repeated")
            ->delimiter(','),
        table.add_option("--polygon", own.polygons, "Likewise, the polygon X,Y,X,Y,...")->delimiter(','),
        table.add_option("--mask", own.mask, "In place of seeds, the areas painted on black in this image")};
    for (CLI::Option* area : areas) {
        for (CLI::Option* other : search) area->excludes(other);
        for (CLI::Option* other : areas)
            if (other != area) area->excludes(other);
    }
    line.scale(table);
    table.add_option("--model", line.with.model, "Classify with this model");
    line.resample(table);
    table.add_option("--overlay", own.overlay,
                     "A PNG picture of the seeds; numbered if there are several trays");
    table.add_option("--crops", own.crops, "A folder for each seed's own cube and mask");

    CLI::App& show = line.command("picture", picture, "Draw a cube, or the trays of a run, in true colour");
    show.add_option("input", line.with.input, "A run or a cube")->required();
    line.output(show, "A .png file; numbered if there are several trays");
}

}  // namespace cli
