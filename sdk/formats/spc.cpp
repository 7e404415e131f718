#include "formats/spc.hpp"

#include <cmath>

#include <fmt/format.h>

#include "formats/bytes.hpp"
#include "formats/headings.hpp"
#include "formats/limits.hpp"

namespace albedo::formats {
namespace {

enum Flag : unsigned { short_values = 1, several = 4, own_labels = 32, own_axes = 64, listed_axis = 128 };
enum Version : std::uint8_t { little_endian = 0x4B, big_endian = 0x4C, old = 0x4D };

constexpr std::size_t subheader_size = 32;

/// The exponent that marks floats. Under any other, a value is a binary fraction of 2 to its power.
constexpr int floating = -128;

struct Header {
    bool has(Flag flag) const { return (flags & flag) != 0; }

    bool is_old = false;
    unsigned flags = 0;
    int exponent = 0;
    std::size_t points = 0;  ///< With `own_axes`: where the directory of the subfiles is, or 0.
    double first = 0;
    double last = 0;
    std::size_t subfiles = 0;
    std::uint8_t x_type = 0;
    std::uint8_t y_type = 0;
    std::size_t size = 0;
    std::vector<std::string> labels{};
    Parameters parameters{};
};

std::vector<std::string> labels_in(const Bytes& bytes) {
    std::vector<std::string> labels = split(from_latin1(bytes.view()), '\0');
    labels.resize(2);
    return labels;
}

/// A log is a remark on the data, so one that is damaged is only noted.
void read_log(const Bytes& file, std::size_t offset, About& about) try {
    const std::size_t start = offset + file.get<std::uint32_t>(offset + 8);
    for (const std::string& line :
         split(file.part(start, file.size() - std::min(start, file.size())).text(), '\n'))
        if (const std::size_t equals = line.find('='); equals != std::string::npos)
            about.parameters.emplace(trim(line.substr(0, equals)), trim(line.substr(equals + 1)));
} catch (const Error&) {
    about.notes.emplace_back("Its log is missing or damaged; the spectra are whole.");
}

Header new_header(const Bytes& file) {
    const unsigned flags = file.get<std::uint8_t>(0);
    return {false,
            flags,
            file.get<std::int8_t>(3),
            file.get<std::uint32_t>(4),
            file.get<double>(8),
            file.get<double>(16),
            (flags & several) != 0 ? file.get<std::uint32_t>(24) : 1,
            file.get<std::uint8_t>(28),
            file.get<std::uint8_t>(29),
            512,
            labels_in(file.part(218, 30)),
            {{"resolution", file.part(36, 9).text()},
             {"source", file.part(45, 9).text()},
             {"comment", file.part(88, 130).text()}}};
}

/// It does not count its subfiles, and the header of the first is its own last part.
Header old_header(const Bytes& file) {
    const auto points = file.get<float>(4);
    check_claim(points >= 1 ? points : std::numeric_limits<double>::infinity(), file.size());
    const int exponent = file.get<std::int16_t>(2);
    Header header{true,
                  file.get<std::uint8_t>(0) & (short_values | several | own_labels),
                  exponent == 128 ? floating : exponent,
                  static_cast<std::size_t>(points),
                  file.get<float>(8),
                  file.get<float>(12),
                  1,
                  file.get<std::uint8_t>(16),
                  file.get<std::uint8_t>(17),
                  224,
                  labels_in(file.part(194, 30)),
                  {{"resolution", file.part(24, 8).text()}, {"comment", file.part(64, 130).text()}}};
    const std::size_t each = subheader_size + header.points * (header.has(short_values) ? 2 : 4);
    if (header.has(several)) header.subfiles = (file.size() - header.size + each - 1) / each;
    return header;
}

/// Moves `at` past the values.
std::vector<double> read_values(const Bytes& file, const Header& header, std::size_t& at, std::size_t points,
                                int exponent) {
    const bool is_short = header.has(short_values) && exponent != floating;
    const Bytes data = file.part(at, points, is_short ? 2 : 4);
    at += data.size();
    if (exponent == floating) return data.numbers<float>(0, points);
    const double factor = std::ldexp(1, exponent - (is_short ? 16 : 32));
    if (is_short) return data.numbers<std::int16_t>(0, points, factor);
    if (!header.is_old) return data.numbers<std::int32_t>(0, points, factor);
    // The old format has the higher half of each value first.
    std::vector<double> values(points);
    for (std::size_t i = 0; i < points; ++i)
        values[i] = factor * (65536.0 * data.get<std::int16_t>(4 * i) + data.get<std::uint16_t>(4 * i + 2));
    return values;
}

Table spectrum_of(const Header& header, std::vector<double> positions, std::vector<double> values) {
    const auto label = [&](std::size_t index) { return header.has(own_labels) ? header.labels[index] : ""; };
    const std::array<std::string, 4> units{label(0), "1/cm", "um", "nm"};
    Table table =
        spectra_on(axis_in(header.x_type < units.size() ? units.at(header.x_type) : "", std::move(positions)),
                   quantity_in(label(1)), std::move(values));
    if (table.axis.unit == AxisUnit::index)
        table.notes.push_back(fmt::format(
            "The axis, of SPC's type {}, is no wavelength and no wavenumber, and counts as an index.",
            header.x_type));
    switch (header.y_type) {
        case 1:  // An interferogram.
        case 4: table.quantity = Quantity::counts; break;
        case 2:
        case 10: table.quantity = Quantity::absorbance; break;
        case 3: table.quantity = Quantity::kubelka_munk; break;
        case 11:
            table.notes.emplace_back(
                "The values are in percent, and it does not say of what; state that with --quantity.");
            break;
        case 128: state_ratio(table, Quantity::transmittance); break;
        case 129: state_ratio(table, Quantity::reflectance); break;
        default: break;
    }
    return table;
}

}  // namespace

TableFile parse_spc(std::string_view bytes) {
    const auto version = Bytes(bytes).get<std::uint8_t>(1);
    if (version != little_endian && version != big_endian && version != old)
        fail(ErrorCode::format,
             "it is no Galactic SPC file, though other programs use that extension too; export it as "
             "JCAMP-DX or CSV");
    const Bytes file(bytes, version == big_endian ? std::endian::big : std::endian::little);
    const Header header = version == old ? old_header(file) : new_header(file);
    if (header.subfiles == 0 || header.subfiles > limits::blocks)
        fail(ErrorCode::format, "it claims {} spectra, and 1 to {} are read", header.subfiles,
             limits::blocks);
    check_claim(static_cast<double>(header.subfiles) *
                    (subheader_size + (header.has(own_axes) ? 0 : 2 * static_cast<double>(header.points))),
                file.size());

    TableFile result{{}, About{.parameters = header.parameters}};
    std::erase_if(result.about.parameters, [](const auto& each) { return each.second.empty(); });
    std::size_t at = header.size;
    std::vector<double> positions;
    if (!header.has(own_axes))
        positions = header.has(listed_axis) ? read_values(file, header, at, header.points, floating)
                                            : evenly_spaced(header.first, header.last, header.points);
    double total = 0;
    for (std::size_t index = 0; index < header.subfiles; ++index) {
        if (header.has(own_axes) && header.points != 0)
            at = file.get<std::uint32_t>(header.points + 12 * index);
        const Bytes subheader = file.part(at, subheader_size);
        at += subheader_size;
        if (header.has(own_axes))
            positions = read_values(file, header, at, subheader.get<std::uint32_t>(16), floating);
        check_claim(total += static_cast<double>(positions.size()), file.size());
        const int exponent = header.has(several) && header.exponent != floating
                                 ? subheader.get<std::int8_t>(1)
                                 : header.exponent;
        std::vector<double> values = read_values(file, header, at, positions.size(), exponent);
        result.blocks.push_back({std::to_string(index), spectrum_of(header, positions, std::move(values))});
        if (header.has(several))
            result.blocks.back().parameters["z"] = fmt::format("{}", subheader.get<float>(4));
    }
    // One word in the header covers all the subfiles, so a dark one is in percent if another is.
    const Quantity scale = std::ranges::max_element(result.blocks, {}, [](const TableBlock& block) {
                               return block.table.quantity;
                           })->table.quantity;
    for (TableBlock& block : result.blocks) block.table.quantity = scale;
    if (const std::size_t log = header.is_old ? 0 : file.get<std::uint32_t>(248); log != 0)
        read_log(file, log, result.about);
    return result;
}

}  // namespace albedo::formats
