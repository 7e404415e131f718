#include "albedo/files.hpp"

#include <cmath>
#include <fstream>

#include "albedo/model.hpp"
#include "albedo/run.hpp"
#include "core/fail.hpp"
#include "formats/registry.hpp"
#include "predict/predictor.hpp"

namespace albedo {
namespace {

formats::Content read_any(const std::string& path) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) return Run::open(path).table();
    return formats::read(path);
}

bool is_model(const std::string& path) {
    std::string start(8, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return predict::schema::ModelBufferHasIdentifier(start.data());
}

template <class Values>
Block block_of(const std::string& name, const Values& values) {
    Block block{name, values.size()};
    for (const double value : values) {
        block.invalid += std::isnan(value) ? 1 : 0;
        block.sum += std::isnan(value) ? 0 : value;
    }
    return block;
}

FileInfo info_of(const Table& table) {
    FileInfo info{.kind = "table",
                  .axis = table.axis,
                  .quantity = table.quantity,
                  .rows = table.rows(),
                  .notes = table.notes};
    for (const Column& column : table.columns) info.columns.push_back(column.name);
    if (table.axis.size() > 0) info.blocks = {block_of("spectra", table.spectra)};
    return info;
}

FileInfo info_of(const Cube& cube) {
    const CubeInfo& info = cube.info();
    return {.kind = "cube",
            .axis = info.axis,
            .quantity = info.quantity,
            .width = info.width,
            .height = info.height,
            .blocks = {block_of("cube", cube.values())}};
}

}  // namespace

Table read_table(const std::string& path) {
    formats::Content content = read_any(path);
    if (auto* table = std::get_if<Table>(&content)) return std::move(*table);
    fail(ErrorCode::usage, "{} is a cube; make a table of its seeds first", path);
}

Cube read_cube(const std::string& path) {
    if (Run::exists(path)) {
        const Run run = Run::open(path);
        if (run.info().captures != 1)
            fail(ErrorCode::usage, "{} has {} captures; choose one", path, run.info().captures);
        return run.capture(1).cube();
    }
    const formats::Content content = formats::read(path);
    if (const auto* cube = std::get_if<Cube>(&content)) return *cube;
    fail(ErrorCode::usage, "{} is a table, and a cube is needed", path);
}

void write_table(const Table& table, const std::string& path, bool overwrite) {
    formats::write(table, path, overwrite);
}

void write_cube(const Cube& cube, const std::string& path, bool overwrite) {
    formats::write(cube, path, overwrite);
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
    FileInfo info = std::visit([](const auto& content) { return info_of(content); }, read_any(path));
    if (Run::exists(path)) info.kind = "run";
    return info;
}

std::vector<std::string> convert(const std::string& from, const std::string& to,
                                 const ConvertOptions& options) {
    const formats::Content content =
        options.capture > 0 ? Run::open(from).capture(options.capture).cube() : read_any(from);
    const auto* table = std::get_if<Table>(&content);
    if (const std::string only = table ? "spectra" : "cube"; !options.block.empty() && options.block != only)
        fail(ErrorCode::usage, "{} has no block '{}', only '{}'", from, options.block, only);
    if (table) {
        write_table(options.quantity == Quantity::unstated ? *table : table->as(options.quantity), to,
                    options.overwrite);
        return table->notes;
    }
    if (options.quantity != Quantity::unstated)
        fail(ErrorCode::usage, "{} is a cube, and only a table's quantity can be changed", from);
    write_cube(std::get<Cube>(content), to, options.overwrite);
    return {};
}

}  // namespace albedo
