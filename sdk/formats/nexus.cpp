#include "formats/nexus.hpp"

#include <algorithm>
#include <array>

#include "core/buffer_pool.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace albedo::formats {
namespace {

constexpr int format_version = 1;

std::string axis_name(AxisUnit unit) {
    return std::array{"index", "wavelength", "wavenumber"}.at(static_cast<std::size_t>(unit));
}

std::string signal_name(Quantity quantity) {
    return quantity == Quantity::unstated ? "values" : quantity_name(quantity);
}

Quantity signal_quantity(const Hdf5Node& data) {
    return data.text("signal") == "values" ? Quantity::unstated : quantity_named(data.text("signal"));
}

std::string units_of(Quantity quantity) {
    if (quantity == Quantity::percent || quantity == Quantity::percent_transmittance) return "%";
    return quantity == Quantity::counts ? "counts" : "1";
}

/// HDF5 gives "/" and "." a meaning.
std::string dataset_name(const std::string& column) {
    std::string name = column.empty() || column == "." ? "%" + column : "";
    if (!name.empty()) return name;
    for (const char letter : column)
        name += letter == '/' ? "%2F" : letter == '%' ? "%25" : std::string(1, letter);
    return name;
}

/// As numbers only if that gives the very same text back.
void write_column(const Hdf5Node& group, const Column& column) {
    std::vector<double> numbers;
    for (const std::string& cell : column.cells)
        if (const auto value = parse_number(cell); value && fmt::format("{}", *value) == cell)
            numbers.push_back(*value);
    if (numbers.size() == column.cells.size())
        group.add(dataset_name(column.name), numbers);
    else
        group.add_texts(dataset_name(column.name), column.cells);
}

Column read_column(const Hdf5Node& group, const std::string& name) {
    const Hdf5Node dataset = group[dataset_name(name)];
    if (dataset.holds_text()) return {name, dataset.texts()};
    Column column{name};
    for (const double value : dataset.values<double>()) column.cells.push_back(fmt::format("{}", value));
    return column;
}

CubeSource open_cube(const Hdf5Node& data) {
    const Hdf5Node signal = data[data.text("signal")];
    const Shape shape = signal.shape();
    const Axis axis = read_axis(data);
    if (shape.size() != 3 || shape[0] != axis.size() || signal.size() == 0 ||
        std::ranges::max(shape) > std::numeric_limits<int>::max())
        fail(ErrorCode::format, "the cube and its axis differ in shape");
    const bool whole_numbers = signal.holds_16_bits();
    return {.info = CubeInfo{static_cast<int>(shape[2]), static_cast<int>(shape[1]), axis,
                             signal_quantity(data), data.number("mm_per_pixel"), data.number("saturation")},
            .fill =
                [=](const Piece& piece, std::span<float> values) {
                    if (!whole_numbers) return signal.read_planes(values, piece.first_band);
                    std::vector<std::uint16_t> stored(values.size());
                    signal.read_planes<std::uint16_t>(stored, piece.first_band);
                    std::ranges::copy(stored, values.begin());
                },
            .fits_16_bits = whole_numbers};
}

/// Returns the cube's info as it is known at the end.
template <class Stored>
CubeInfo add_cube(const Hdf5Node& data, const CubeSource& cube) {
    const Piece all = cube.whole();
    const Hdf5Node signal = data.add_unfilled<Stored>(
        signal_name(cube.info.quantity), {all.bands, all.lines, all.width}, cube.pieces().front().lines);
    signal.set("units", units_of(cube.info.quantity));
    signal.set("interpretation", "image");
    const BufferPool buffers(1);
    return cube.each_piece(
        [&](const Piece& piece, std::span<const float> values) {
            if constexpr (std::is_same_v<Stored, float>) {
                signal.write(values, piece.first_band, piece.first_line, piece.lines);
            } else {
                const auto stored = buffers.take<Stored>(values.size());
                parallel_for(piece.bands, [&](std::size_t band) {
                    std::ranges::transform(piece.band(values, band), stored.get() + band * piece.pixels(),
                                           [](float value) { return static_cast<Stored>(value); });
                });
                signal.write<Stored>({stored.get(), values.size()}, piece.first_band, piece.first_line,
                                     piece.lines);
            }
        },
        signal.chunk_rows());
}

}  // namespace

void stamp(const Hdf5Node& root, const std::string& kind) {
    root.set("albedo_kind", kind);
    root.set("albedo_format", format_version);
}

std::string kind_of(const Hdf5Node& root) {
    if (!root.has_attribute("albedo_format"))
        fail(ErrorCode::format,
             "it is an HDF5 file that was not written by Albedo; export it as ENVI or CSV");
    if (const double version = root.number("albedo_format"); version > format_version)
        fail(ErrorCode::format,
             "a later release wrote it, in format {}, and this one reads up to {}; update Albedo", version,
             format_version);
    return root.text("albedo_kind");
}

Hdf5Node add_entry(const Hdf5Node& root, const std::string& name, const std::string& default_data) {
    if (!root.has_attribute("default")) {
        root.set("NX_class", "NXroot");
        root.set("default", name);
    }
    Hdf5Node entry = root.add_group(name);
    entry.set("NX_class", "NXentry");
    entry.set("default", default_data);
    return entry;
}

Hdf5Node add_data(const Hdf5Node& parent, const std::string& name, const std::string& signal,
                  const Axis& axis, std::size_t dimension, std::size_t rank) {
    Hdf5Node data = parent.add_group(name);
    std::vector<std::string> axes(rank, ".");
    axes.at(dimension) = axis_name(axis.unit);
    data.set("NX_class", "NXdata");
    data.set("signal", signal);
    data.set_list("axes", axes);
    data.add(axes[dimension], axis.values).set("units", unit_name(axis.unit));
    return data;
}

Axis read_axis(const Hdf5Node& data) {
    for (const std::string& name : data.list("axes"))
        if (name != ".") return {unit_named(data[name].text("units")), data[name].values<double>()};
    return {};
}

void add_table(const Hdf5Node& parent, const std::string& name, const Table& table) {
    const Hdf5Node data = add_data(parent, name, signal_name(table.quantity), table.axis, 1, 2);
    const Hdf5Node signal =
        data.add<double>(signal_name(table.quantity), table.spectra, {table.rows(), table.axis.size()});
    signal.set("units", units_of(table.quantity));
    signal.set("interpretation", "spectrum");

    const Hdf5Node columns = data.add_group("columns");
    std::vector<std::string> names;
    for (const Column& column : table.columns) {
        if (std::ranges::contains(names, column.name))
            fail(ErrorCode::usage, "two columns are called '{}'; rename one", column.name);
        names.push_back(column.name);
        write_column(columns, column);
    }
    columns.set("NX_class", "NXcollection");
    columns.set_list("order", names);
}

Table read_table(const Hdf5Node& data) {
    Table table{{}, read_axis(data), signal_quantity(data), data[data.text("signal")].values<double>()};
    const Hdf5Node columns = data["columns"];
    for (const std::string& name : columns.list("order")) table.columns.push_back(read_column(columns, name));
    table.rows();  // Checks that the parts agree.
    return table;
}

void write_nexus(const Table& table, const Path& path, bool overwrite) {
    Hdf5Node::create(path, overwrite, [&](const Hdf5Node& root) {
        stamp(root, "table");
        add_table(add_entry(root, "entry", "data"), "data", table);
    });
}

void write_nexus(const CubeSource& cube, const Path& path, bool overwrite) {
    Hdf5Node::create(path, overwrite, [&](const Hdf5Node& root) {
        stamp(root, "cube");
        const Hdf5Node data = add_data(add_entry(root, "entry", "data"), "data",
                                       signal_name(cube.info.quantity), cube.info.axis, 0, 3);
        const CubeInfo info =
            cube.fits_16_bits ? add_cube<std::uint16_t>(data, cube) : add_cube<float>(data, cube);
        data.set("mm_per_pixel", info.mm_per_pixel);
        data.set("saturation", info.saturation);
    });
}

Content read_nexus(const Path& path) {
    const Hdf5Node root = Hdf5Node::open(path);
    const std::string kind = kind_of(root);
    if (kind == "table") return TableFile::of(read_table(root["entry/data"]));
    if (kind == "cube") return open_cube(root["entry/data"]);
    fail(ErrorCode::usage, "it is a {}, not a table or a cube; for a run, name its folder", kind);
}

}  // namespace albedo::formats
