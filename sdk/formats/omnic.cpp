#include "formats/omnic.hpp"

#include <fmt/format.h>

#include "formats/bytes.hpp"
#include "formats/headings.hpp"
#include "formats/limits.hpp"

namespace albedo::formats {
namespace {

enum Key : std::uint8_t {
    header = 2,
    values = 3,
    comment = 4,
    history = 27,
    sample_scan = 102,
    background_scan = 103,
    bench = 106,
    group_title = 107,
};

std::string_view unit_words(std::uint8_t code) {
    return code == 1 ? "1/cm" : code == 3 ? "nm" : code == 4 ? "um" : "";
}

Quantity quantity_of(std::uint8_t code) {
    switch (code) {
        case 11: return Quantity::percent;
        case 12:  // log(1/R)
        case 17: return Quantity::absorbance;
        case 15:  // A single beam.
        case 22: return Quantity::counts;
        case 16: return Quantity::percent_transmittance;
        case 20: return Quantity::kubelka_munk;
        case 21: return Quantity::reflectance;
        case 26:  // Photoacoustic, and Raman.
        case 31: return Quantity::other;
        default: return Quantity::unstated;
    }
}

TableBlock read_spectrum(const Bytes& head, const Bytes& data, const std::string& title) {
    const std::size_t points = head.get<std::uint32_t>(4);
    std::vector<double> spectrum = data.numbers<float>(0, points);
    if (data.size() / 4 != points)
        fail(ErrorCode::format, "its header and its data differ in their number of points");
    TableBlock block{"main",
                     spectra_on(axis_in(unit_words(head.get<std::uint8_t>(8)),
                                        evenly_spaced(head.get<float>(16), head.get<float>(20), points)),
                                quantity_of(head.get<std::uint8_t>(12)), std::move(spectrum))};
    add_column(block.table, "title", title);
    for (const auto& [name, offset] : {std::pair("burst", 32U),
                                       {"scans", 36U},
                                       {"fft_size", 44U},
                                       {"points_after_burst", 48U},
                                       {"background_scans", 52U}})
        if (offset + 4 <= head.size())
            block.parameters[name] = std::to_string(head.get<std::uint32_t>(offset));
    for (const auto& [name, offset] :
         {std::pair("background_gain", 56U), {"laser_per_cm", 80U}, {"sample_spacing", 84U}})
        if (offset + 4 <= head.size())
            block.parameters[name] = fmt::format("{}", double{head.get<float>(offset)});
    return block;
}

TableBlock read_scan(const std::string& name, const Bytes& data) {
    const std::size_t points = data.size() / 4;
    return {name,
            spectra_on({AxisUnit::index, evenly_spaced(0, static_cast<double>(points) - 1, points)},
                       Quantity::counts, data.numbers<float>(0, points)),
            {},
            false};
}

}  // namespace

TableFile parse_omnic(std::string_view bytes) {
    const Bytes whole(bytes);
    const Bytes list = whole.part(304, whole.get<std::uint16_t>(294), 16);
    std::map<std::uint8_t, std::vector<Bytes>> entries;
    double total = 0;
    for (std::size_t at = 0; at < list.size(); at += 16) {
        const auto key = list.get<std::uint8_t>(at);
        if (key < header) continue;
        entries[key].push_back(whole.part(list.get<std::uint32_t>(at + 2), list.get<std::uint32_t>(at + 6)));
        check_claim(total += static_cast<double>(entries[key].back().size()), whole.size(), 2);
    }
    const std::size_t count = entries[header].size();
    if (count == 0 || entries[values].size() != count)
        fail(ErrorCode::format, "its spectrum is missing; export it again");

    TableFile file;
    const std::string title = file.about.parameters["title"] = whole.part(30, 256).text();
    for (std::size_t index = 0; index < count; ++index) {
        const bool titled = entries[group_title].size() == count;
        file.blocks.push_back(read_spectrum(entries[header][index], entries[values][index],
                                            titled ? entries[group_title][index].text() : title));
        if (count > 1) file.blocks.back().name = std::to_string(index);
    }
    if (count > 1) return file;
    for (const auto& [name, key] :
         {std::pair("sample_interferogram", sample_scan), {"background_interferogram", background_scan}})
        if (!entries[key].empty() && entries[key].front().size() > 0)
            file.blocks.push_back(read_scan(name, entries[key].front()));
    for (const auto& [name, key] : {std::pair("comment", comment), {"history", history}})
        if (!entries[key].empty()) file.about.parameters[name] = entries[key].front().text();
    if (!entries[bench].empty() && entries[bench].front().size() >= 48)
        file.blocks.front().parameters["gain"] = fmt::format("{}", entries[bench].front().get<float>(44));
    return file;
}

}  // namespace albedo::formats
