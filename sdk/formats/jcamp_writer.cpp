#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/jcamp.hpp"

namespace albedo::formats {
namespace {

constexpr std::size_t line_length = 80;

/// Every digit, and no exponent, which some readers take for a compressed number.
std::string number_text(double value) {
    if (!std::isfinite(value)) return "?";
    std::array<char, 400> text{};
    return {text.data(),
            std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed).ptr};
}

/// The format is ASCII, and gives line ends, $$ and = a meaning.
std::string escaped(std::string_view text) {
    std::string result;
    for (const char letter : text)
        result += letter >= ' ' && letter <= '~' && !std::string_view("%$=").contains(letter)
                      ? std::string(1, letter)
                      : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    return result;
}

std::string_view y_units(Quantity quantity) {
    switch (quantity) {
        case Quantity::reflectance: return "REFLECTANCE";
        case Quantity::percent: return "% REFLECTANCE";
        case Quantity::absorbance: return "ABSORBANCE";
        case Quantity::transmittance: return "TRANSMITTANCE";
        case Quantity::percent_transmittance: return "% TRANSMITTANCE";
        case Quantity::kubelka_munk: return "KUBELKA-MUNK";
        default: return "ARBITRARY UNITS";
    }
}

std::string data_text(const std::vector<double>& x, std::span<const double> y) {
    std::string text;
    if (x.size() < 2 || x != evenly_spaced(x.front(), x.back(), x.size())) {
        for (std::size_t i = 0; i < x.size(); ++i)
            text += number_text(x[i]) + ", " + number_text(y[i]) + '\n';
        return "##XYPOINTS=(XY..XY)\n" + text;
    }
    for (std::size_t i = 0; i < x.size();) {
        std::string line = number_text(x[i]);
        do line += ' ' + number_text(y[i++]);
        while (i < x.size() && line.size() + 1 + number_text(y[i]).size() <= line_length);
        text += line + '\n';
    }
    return fmt::format("##DELTAX={}\n##XYDATA=(X++(Y..Y))\n{}", number_text(x[1] - x[0]), text);
}

std::string block_text(const Table& table, std::size_t row, bool linked) {
    const Axis& axis = table.axis;
    std::string title = fmt::format("spectrum {}", row + 1);
    for (const char* name : {columns::label, columns::id, "title"})
        if (table.has_column(name)) title = escaped(table.column(name).cells[row]);
    std::string text =
        fmt::format("##TITLE={}\n##JCAMP-DX=4.24\n##DATA TYPE={}\n##ORIGIN=Albedo\n##OWNER=\n", title,
                    axis.unit == AxisUnit::nanometre && axis.values.front() < 700 ? "UV/VIS SPECTRUM"
                                                                                  : "INFRARED SPECTRUM");
    if (linked) text += fmt::format("##BLOCK_ID={}\n", row + 1);
    text += fmt::format("##{}={}\n", jcamp_quantity, quantity_name(table.quantity));
    for (std::size_t number = 1; const Column& column : table.columns)
        text += fmt::format("##{}{}={}={}\n", jcamp_column, number++, escaped(column.name),
                            escaped(column.cells[row]));
    return text +
           fmt::format(
               "##XUNITS={}\n##YUNITS={}\n##XFACTOR=1\n##YFACTOR=1\n##FIRSTX={}\n##LASTX={}\n##NPOINTS={}\n##"
               "FIRSTY={}\n{}##END=\n",
               std::array{"ARBITRARY UNITS", "NANOMETERS", "1/CM"}.at(static_cast<std::size_t>(axis.unit)),
               y_units(table.quantity), number_text(axis.values.front()), number_text(axis.values.back()),
               axis.size(), number_text(table.row(row).front()), data_text(axis.values, table.row(row)));
}

}  // namespace

std::string jcamp_text(const Table& table) {
    const std::size_t rows = table.rows();
    if (table.spectra.empty())
        fail(ErrorCode::usage, "JCAMP-DX holds spectra, and the table has none; write it as .csv");
    if (rows == 1) return block_text(table, 0, false);
    std::string text = fmt::format(
        "##TITLE={0} spectra\n##JCAMP-DX=4.24\n##DATA TYPE=LINK\n##ORIGIN=Albedo\n##OWNER=\n##BLOCKS={0}\n",
        rows);
    for (std::size_t row = 0; row < rows; ++row) text += block_text(table, row, true);
    return text + "##END=\n";
}

}  // namespace albedo::formats
