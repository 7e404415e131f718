#include "sdk/measurement/certificates.hpp"

#include <algorithm>

#include "albedo/files.hpp"
#include "core/fail.hpp"
#include "core/resampling.hpp"
#include "core/text.hpp"
#include "formats/headings.hpp"

namespace albedo {
namespace {

/// No plate reflects more than this, so larger values are percent.
constexpr double brightest = 1.2;

std::vector<double> on_axis(const Spectrum& certificate, const Axis& axis, double otherwise) {
    const std::vector<double> values =
        certificate.quantity == Quantity::unstated
            ? certificate.values
            : convert_values(certificate.values, certificate.quantity, Quantity::reflectance);
    if (certificate.axis.size() == 0 && values.size() < 2)
        return std::vector(axis.size(), values.empty() ? otherwise : values.front());
    if (certificate.axis.size() != values.size())
        fail(ErrorCode::usage, "its axis and its values differ in number");
    return Resampler(certificate.axis, axis)(values);
}

Spectrum spectrum_in(const Table& table) {
    // Columns beside the first, such as its uncertainty, are read as further labelled spectra.
    const std::string first =
        table.has_column("label") && table.rows() > 0 ? lower(table.column("label").cells[0]) : "";
    const bool says_reflectance = first == "r" || first.contains("refl");
    if (table.axis.size() > 0 && (table.rows() == 1 || says_reflectance))
        return {table.axis, table.quantity, table.spectrum(0)};
    if (table.columns.size() < 2 || table.axis.size() > 0)
        fail(ErrorCode::format,
             "a certificate has a column of wavelengths in nm, and then one of reflectance");
    if (parse_number(table.columns[0].name))
        fail(ErrorCode::format, "the columns need headings, such as wavelength_nm and reflectance");
    Spectrum spectrum{Axis{AxisUnit::nanometre, table.numbers(table.columns[0].name)}, Quantity::unstated,
                      table.numbers(table.columns[1].name)};
    spectrum.axis.unit = formats::guess_unit(spectrum.axis.values);
    if (spectrum.axis.unit == AxisUnit::index)
        fail(ErrorCode::format, "the first column must hold the wavelengths, in nm");
    const std::string heading = lower(table.columns[1].name);
    if (heading.contains('%') || heading.contains("percent")) spectrum.quantity = Quantity::percent;
    return spectrum;
}

}  // namespace

Spectrum read_certificate(const std::string& source) {
    const bool percent = source.ends_with('%');
    Spectrum spectrum;
    if (const auto value = parse_number(trim(source.substr(0, source.size() - (percent ? 1 : 0))))) {
        spectrum.values = {*value};
        if (percent) spectrum.quantity = Quantity::percent;
    } else {
        const Table table = read_table(source);
        spectrum = concerning(source, [&] { return spectrum_in(table); });
    }
    if (spectrum.quantity == Quantity::unstated)
        spectrum.quantity =
            std::ranges::max(spectrum.values) > brightest ? Quantity::percent : Quantity::reflectance;
    return spectrum;
}

PlateReflectance plate_reflectance(const Certificates& certificates, const Axis& axis) {
    PlateReflectance plates{
        concerning("the white's certificate", [&] { return on_axis(certificates.white, axis, 1); }),
        concerning("the dark's certificate", [&] { return on_axis(certificates.dark, axis, 0); })};
    for (std::size_t i = 0; i < axis.size(); ++i)
        if (!(plates.white[i] <= brightest && plates.dark[i] > -0.01 &&
              plates.dark[i] <= plates.white[i] / 4))
            fail(ErrorCode::usage,
                 "the certificates give {:g} for the white and {:g} for the dark at {:g}; {}",
                 plates.white[i], plates.dark[i], axis.values[i],
                 "check their order, and write percent with a % sign");
    return plates;
}

std::vector<double> tile_reflectance(const Spectrum& tile, const Axis& axis) {
    return concerning("a tile's spectrum", [&] { return on_axis(tile, axis, 0); });
}

std::string reference_basis(const Certificates& certificates) {
    return certificates.white.values.empty() ? "relative" : "certified";
}

}  // namespace albedo
