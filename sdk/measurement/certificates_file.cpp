// The TOML file that describes a user's plates and standards.
#include "core/toml.hpp"
#include "sdk/measurement/certificates.hpp"

namespace albedo {
namespace {

/// A serial number is often written without quotes.
std::string serial_in(const toml::table& table) {
    if (table["serial"].is_integer()) return std::to_string(required<std::int64_t>(table, "serial"));
    return table.contains("serial") ? required<std::string>(table, "serial") : "";
}

Spectrum reflectance_in(const toml::table& table, const Path& folder) {
    if (table["reflectance"].is_number())
        return read_certificate(fmt::format("{}", required<double>(table, "reflectance")));
    const auto source = required<std::string>(table, "reflectance");
    return read_certificate(source.ends_with('%') || parse_number(source) ? source
                                                                          : (folder / source).string());
}

Standard standard_in(const toml::table& table) {
    Standard standard{serial_in(table)};
    if (table.contains("position")) standard.position = required<std::uint32_t>(table, "position");
    return standard;
}

Standard wavelength_standard(const toml::table& table) {
    check_keys(table, {"serial", "position", "bands_nm", "bands_per_cm", "band_fraction"});
    Standard standard = standard_in(table);
    const bool in_nm = table.contains("bands_nm");
    const toml::array* bands = table[in_nm ? "bands_nm" : "bands_per_cm"].as_array();
    standard.bands.unit = in_nm ? AxisUnit::nanometre : AxisUnit::wavenumber;
    for (const toml::node& band : bands ? *bands : toml::array())
        standard.bands.values.push_back(band.value_or(0.0));
    if (standard.bands.size() == 0 || (in_nm && table.contains("bands_per_cm")) ||
        !std::ranges::all_of(standard.bands.values, [](double band) { return band >= 100 && band < 1e5; }))
        fail(ErrorCode::format,
             "line {}: give either bands_nm or bands_per_cm, as a list such as [1261.2, 1681.4]",
             table.source().begin.line);
    std::ranges::sort(standard.bands.values);
    standard.band_fraction = positive(table, "band_fraction", standard.band_fraction);
    if (standard.band_fraction > 0.9)
        fail(ErrorCode::format, "line {}: band_fraction is 0.9 at most", table.source().begin.line);
    return standard;
}

Standard grey_standard(const toml::table& table, const Path& folder) {
    check_keys(table, {"serial", "position", "reflectance"});
    Standard standard = standard_in(table);
    standard.reflectance = reflectance_in(table, folder);
    Spectrum& spectrum = standard.reflectance;
    spectrum.values = convert_values(spectrum.values, spectrum.quantity, Quantity::reflectance);
    spectrum.quantity = Quantity::reflectance;
    if (!std::ranges::all_of(spectrum.values, [](double value) { return value > 0 && value <= 1.2; }))
        fail(ErrorCode::format, "line {}: a grey standard reflects between 0 and 1",
             table.source().begin.line);
    return standard;
}

}  // namespace

Certificates parse_certificates(const std::string& text, const Path& folder) {
    const toml::table file = parse_toml(text);
    check_keys(file, {"white", "dark", "dots", "wavelength", "grey"});
    Certificates all;
    for (const auto& [key, node] : file) {
        if (key == "grey" && node.is_array()) {
            for (const toml::node& each : *node.as_array())
                all.greys.push_back(grey_standard(table_of(each, "grey"), folder));
            continue;
        }
        const toml::table& table = table_of(node, key.str());
        if (key == "grey") all.greys.push_back(grey_standard(table, folder));
        if (key == "wavelength") all.wavelength = wavelength_standard(table);
        if (key == "dots") {
            check_keys(table, {"serial", "pitch_mm"});
            all.dots_serial = serial_in(table);
            all.dot_pitch_mm = positive(table, "pitch_mm");
        }
        if (key == "white" || key == "dark") {
            check_keys(table, {"serial", "reflectance"});
            (key == "white" ? all.white_serial : all.dark_serial) = serial_in(table);
            if (table.contains("reflectance"))
                (key == "white" ? all.white : all.dark) = reflectance_in(table, folder);
        }
    }
    if (file.empty()) fail(ErrorCode::format, "it describes no plate");
    return all;
}

Certificates read_certificates(const std::string& path) {
    const std::string text = read_text(path);
    return concerning(path, [&] { return parse_certificates(text, Path(path).parent_path()); });
}

}  // namespace albedo
