#include "albedo/files.hpp"

#include <cmath>
#include <fstream>
#include <ranges>

#include "albedo/model.hpp"
#include "albedo/run.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/folder.hpp"
#include "formats/nexus.hpp"
#include "formats/registry.hpp"
#include "predict/predictor.hpp"
#include "sdk/storage/calibration_file.hpp"
#include "sdk/storage/inputs.hpp"

namespace albedo {
namespace {

using formats::CubeSource;
using formats::TableFile;

formats::Content read_any(const std::string& path, bool resample = false) {
    if (Run::exists(path)) return TableFile::of(Run::open(path).table());
    return formats::read(path, resample);
}

Table table_in(formats::Content content, const std::string& path, const ReadOptions& options) {
    Table table = formats::table_in(std::move(content), path, options.block);
    if (options.quantity == Quantity::unstated) return table;
    return concerning(path, [&] { return table.as(options.quantity); });
}

bool is_model(const std::string& path) {
    std::string start(8, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return predict::schema::ModelBufferHasIdentifier(start.data());
}

bool is_calibration(const std::string& path) {
    try {
        return formats::kind_of(formats::Hdf5Node::open(path)) == "calibration";
    } catch (const Error&) {
        return false;  // The reader of its format has the better message.
    }
}

template <class Values>
void add_values(Block& block, const Values& values) {
    constexpr std::size_t stretch = std::size_t{1} << 16;
    std::vector<std::pair<std::size_t, double>> parts((values.size() + stretch - 1) / stretch);
    parallel_for(parts.size(), [&](std::size_t part) {
        std::size_t invalid = 0;
        double sum = 0;
        for (const double value : std::span(values).subspan(part * stretch) | std::views::take(stretch)) {
            if (std::isnan(value))
                ++invalid;
            else
                sum += value;
        }
        parts[part] = {invalid, sum};
    });
    block.points += values.size();
    for (const auto& [invalid, sum] : parts) {
        block.invalid += invalid;
        block.sum += sum;
    }
}

/// The axis and the columns are those of the first block that the file stands for.
FileInfo info_of(const TableFile& file) {
    const auto chosen = std::ranges::find_if(file.blocks, &formats::TableBlock::chosen);
    const Table& first = (chosen == file.blocks.end() ? file.blocks.front() : *chosen).table;
    FileInfo info{.kind = "table", .axis = first.axis, .quantity = first.quantity, .notes = first.notes};
    for (const Column& column : first.columns) info.columns.push_back(column.name);
    for (const formats::TableBlock& block : file.blocks) {
        const Table& table = block.table;
        if (block.chosen || &table == &first) info.rows += table.rows();
        if (table.axis.size() == 0 && file.blocks.size() == 1) continue;
        info.blocks.push_back({.name = block.name,
                               .axis = table.axis,
                               .quantity = table.quantity,
                               .parameters = block.parameters});
        add_values(info.blocks.back(), table.spectra);
    }
    return info;
}

FileInfo info_of(const CubeSource& cube) {
    Block block{.name = "cube", .axis = cube.info.axis, .quantity = cube.info.quantity};
    cube.each_piece([&](const formats::Piece&, std::span<const float> values) { add_values(block, values); });
    return {.kind = "cube",
            .axis = block.axis,
            .quantity = block.quantity,
            .width = cube.info.width,
            .height = cube.info.height,
            .mm_per_pixel = cube.info.mm_per_pixel,
            .blocks = {block}};
}

}  // namespace

formats::CubeSource storage::open_cube(const std::string& path) {
    if (Run::exists(path)) return CubeSource::of(read_cube(path));
    formats::Content content = formats::read(path);
    if (auto* cube = std::get_if<CubeSource>(&content)) return std::move(*cube);
    fail(ErrorCode::usage, "{} is a table, and a cube is needed", path);
}

Table read_table(const std::string& path) {
    return read_tables({path});
}

Table read_tables(const std::vector<std::string>& paths, const ReadOptions& options) {
    if (paths.empty()) fail(ErrorCode::usage, "name at least one file to read");
    std::vector<formats::NamedTable> parts;
    parts.reserve(paths.size());
    for (const std::string& path : paths)
        parts.push_back({path, formats::rising(table_in(read_any(path, options.resample), path, options))});
    return formats::join_files(std::move(parts), options.resample);
}

Cube read_cube(const std::string& path) {
    if (!Run::exists(path)) return storage::open_cube(path).load();
    const Run run = Run::open(path);
    if (run.info().captures != 1)
        fail(ErrorCode::usage, "{} has {} captures; choose one", path, run.info().captures);
    return run.capture(1).cube();
}

void write_table(const Table& table, const std::string& path, bool overwrite) {
    formats::write(table, path, overwrite);
}

void write_cube(const Cube& cube, const std::string& path, bool overwrite) {
    formats::write(CubeSource::of(cube), path, overwrite);
}

void check_output(const std::string& path, bool overwrite) {
    const AtomicFile never_committed(path, overwrite);
}

FileInfo describe(const std::string& path) {
    if (is_model(path)) {
        const ModelInfo model = Model::load(path).info();
        return {.kind = "model",
                .axis = model.axis,
                .quantity = model.quantity,
                .rows = model.training_rows,
                .columns = model.features};
    }
    if (is_calibration(path)) {
        const auto calibration = storage::read_calibration(path);
        const CalibrationInfo& about = calibration->info;
        return {.kind = "calibration",
                .axis = calibration->axis(),
                .parameters = {
                    {"id", about.id}, {"serial", about.serial}, {"reference_basis", about.reference_basis}}};
    }
    return std::visit(
        [&](const auto& content) {
            FileInfo info = info_of(content);
            if (Run::exists(path)) info.kind = "run";
            info.format = content.about.format;
            info.parameters = content.about.parameters;
            info.notes.insert(info.notes.begin(), content.about.notes.begin(), content.about.notes.end());
            return info;
        },
        read_any(path));
}

std::vector<std::string> convert(const std::vector<std::string>& from, const std::string& to,
                                 const ConvertOptions& options) {
    const auto write = [&](const Table& table) {
        write_table(table, to, options.overwrite);
        return table.notes;
    };
    if (from.size() != 1) {
        if (options.capture > 0)
            fail(ErrorCode::usage, "a capture is taken from one run, not from {} inputs", from.size());
        return write(read_tables(from, options.read));
    }
    const std::string& path = from.front();
    formats::Content content = options.capture > 0
                                   ? CubeSource::of(Run::open(path).capture(options.capture).cube())
                                   : read_any(path, options.read.resample);
    const auto* cube = std::get_if<CubeSource>(&content);
    if (!cube) return write(table_in(std::move(content), path, options.read));
    if (!options.read.block.empty() && options.read.block != "cube")
        fail(ErrorCode::usage, "{} has no block '{}', only 'cube'", path, options.read.block);
    if (options.read.quantity != Quantity::unstated)
        fail(ErrorCode::usage, "{} is a cube, and only a table's quantity can be changed", path);
    formats::write(*cube, to, options.overwrite);
    return cube->about.notes;
}

}  // namespace albedo
