#include <algorithm>
#include <charconv>
#include <ranges>
#include <set>

#include "albedo/class_map.hpp"
#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "imaging/regions.hpp"

namespace albedo {
namespace {

/// Neighbouring pixels are nearly copies, so validation keeps those of a tile together.
constexpr int tile_side = 32;

/// More would be the soft edge of a brush, or a JPEG's noise.
constexpr std::size_t most_colours = 32;

const std::map<std::string, int> colour_names{
    {"black", 0},         {"red", 0xFF0000},  {"green", 0x00FF00},   {"blue", 0x0000FF},
    {"yellow", 0xFFFF00}, {"cyan", 0x00FFFF}, {"magenta", 0xFF00FF}, {"white", 0xFFFFFF}};

std::string name_of(int colour, const Cube& mask) {
    if (mask.bands() == 1) return std::to_string(colour);
    const auto named = std::ranges::find(colour_names, colour, [](const auto& each) { return each.second; });
    return named != colour_names.end() ? named->first : fmt::format("#{:06x}", colour);
}

int colour_named(const std::string& name) {
    if (colour_names.contains(lower(name))) return colour_names.at(lower(name));
    const bool hex = name.starts_with('#');
    int colour = 0;
    const char* end = name.data() + name.size();
    if (const auto read = std::from_chars(name.data() + (hex ? 1 : 0), end, colour, hex ? 16 : 10);
        read.ec != std::errc() || read.ptr != end)
        fail(ErrorCode::usage, "'{}' is no colour; write one such as green or #00ff00, or a grey value",
             name);
    return colour;
}

std::map<int, std::string> labels_of(const std::set<int>& painted, const Cube& mask,
                                     const std::map<std::string, std::string>& classes) {
    if (painted.size() > most_colours)
        fail(ErrorCode::mismatch,
             "the mask has {} colours; paint it with a hard brush on black, and save it as PNG",
             painted.size());
    std::map<int, std::string> labels;
    std::vector<std::string> names;
    for (const int colour : painted) {
        names.push_back(name_of(colour, mask));
        if (classes.empty() && colour != 0) labels[colour] = names.back();
    }
    for (const auto& [name, label] : classes) {
        if (!painted.contains(colour_named(name)))
            fail(ErrorCode::mismatch, "the mask has nothing in {}; its colours are {}", name, join(names));
        labels[colour_named(name)] = label;
    }
    if (labels.empty())
        fail(ErrorCode::mismatch, "the mask is all black; paint each class in a colour of its own");
    return labels;
}

}  // namespace

Table painted_pixels(const Cube& cube, const Cube& mask, const std::map<std::string, std::string>& classes) {
    const imaging::Image image = imaging::image_of(cube);
    const std::vector<int> colours = imaging::mask_colours(mask, cube.frame());
    const auto line_of = [&](std::size_t y) {
        return std::span(colours).subspan(y * image.info.width, image.info.width);
    };
    std::vector<std::set<int>> by_line(image.info.height);
    parallel_for(by_line.size(), [&](std::size_t y) {
        std::ranges::unique_copy(line_of(y), std::inserter(by_line[y], by_line[y].end()));
    });
    const auto labels = labels_of(by_line | std::views::join | std::ranges::to<std::set>(), mask, classes);
    const auto labelled = [&](int colour) { return labels.contains(colour); };

    std::vector<std::vector<int>> chosen(image.info.height);
    parallel_for(chosen.size(), [&](std::size_t y) {
        if (std::ranges::none_of(by_line[y], labelled)) return;
        for (int x = 0; x < image.info.width; ++x)
            if (labelled(line_of(y)[x])) chosen[y].push_back(x);
    });
    std::vector<std::size_t> first_rows{0};
    for (const std::vector<int>& places : chosen) first_rows.push_back(first_rows.back() + places.size());

    Table table{.axis = image.info.axis, .quantity = image.info.quantity};
    table.columns = {Column{"x"}, Column{"y"}, Column{columns::tray}, Column{columns::label}};
    for (Column& column : table.columns) column.cells.resize(first_rows.back());
    table.spectra.resize(first_rows.back() * image.bands());
    parallel_for(chosen.size(), [&](std::size_t y) {
        for (std::size_t row = first_rows[y]; const int x : chosen[y]) {
            table.columns[0].cells[row] = std::to_string(x);
            table.columns[1].cells[row] = std::to_string(y);
            table.columns[2].cells[row] = fmt::format("tile-x{}-y{}", x / tile_side, y / tile_side);
            table.columns[3].cells[row++] = labels.at(line_of(y)[x]);
        }
        for (std::size_t band = 0; band < image.bands() && !chosen[y].empty(); ++band) {
            const std::vector<float> line = image.read(band, {0, static_cast<int>(y), image.info.width, 1});
            for (std::size_t row = first_rows[y]; const int x : chosen[y])
                table.spectra[row++ * image.bands() + band] = line[x];
        }
    });
    return table;
}

}  // namespace albedo
