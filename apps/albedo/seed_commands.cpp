#include <filesystem>

#include <fmt/format.h>

#include "command_line.hpp"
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

}  // namespace

void declare_seed_commands(CommandLine& line) {
    CLI::App& table = line.command("seeds", seeds, "Write a row for each seed of a run or a cube");
    table.add_option("input", line.with.input, "A run or a cube")->required();
    line.output(table, "A .csv or .h5 file");
    table.add_option("--region", line.with.region, "Look only in X,Y,W,H")->delimiter(',')->expected(4);
    table.add_option("--mean", line.with.means, "In place of seeds, the mean of X,Y,W,H; may be repeated")
        ->delimiter(',')
        ->excludes("--region");
    table.add_option("--model", line.with.model, "Classify with this model");
    line.resample(table);
    table.add_option("--overlay", line.with.overlay,
                     "A PNG picture of the seeds; numbered if there are several trays");
}

}  // namespace cli
