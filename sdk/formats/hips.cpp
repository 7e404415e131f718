#include "formats/hips.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "formats/gzip.hpp"
#include "formats/headings.hpp"
#include "formats/limits.hpp"
#include "formats/photos.hpp"
#include "formats/xml.hpp"

namespace albedo::formats {
namespace {

enum Packing : std::size_t { bare = 0, gzip = 128, jpeg = 256, png = 512 };

constexpr std::size_t packed_rgb = 35;

std::size_t whole_number(std::string_view text) {
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        fail(ErrorCode::format, "its header has '{}' where a count belongs; it is damaged, so copy it again",
             from_latin1(text.substr(0, 40)));
    return value;
}

class Cursor {
public:
    explicit Cursor(std::string_view bytes) : rest_(bytes) {}

    Bytes take(std::size_t count) {
        const Bytes taken = Bytes(rest_).part(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    std::string_view line() { return trim(take(std::min(rest_.find('\n'), rest_.size()) + 1).view()); }

    std::string_view filled_line() {
        std::string_view text;
        while (text.empty()) text = line();
        return text;
    }

    std::size_t count() { return whole_number(filled_line()); }
    std::size_t left() const { return rest_.size(); }

private:
    std::string_view rest_;
};

/// A list of numbers becomes text with commas. Masks, which are lists of bytes, are left out.
Parameters read_parameters(Cursor& cursor) {
    std::vector<std::vector<std::string>> entries;
    for (std::size_t left = cursor.count(); left > 0; --left)
        entries.push_back(split(cursor.filled_line(), ' '));
    const Bytes block = cursor.take(cursor.count());
    Parameters parameters;
    double total = 0;
    for (std::vector<std::string>& words : entries) {
        std::erase(words, "");
        if (words.size() == 3 && words[2] == "1") words.emplace_back();  // Its value is a space.
        if (words.size() < 4)
            fail(ErrorCode::format, "a parameter in its header is damaged; copy the file again");
        const std::string& type = words[words.size() - 3];
        const std::size_t count = whole_number(words[words.size() - 2]);
        if (count == 0 || (type == "b" && count > 1)) continue;
        std::string& value = parameters[from_latin1(join({words.begin(), words.end() - 3}, " "))];
        if (count == 1) {
            value = from_latin1(words.back());
            continue;
        }
        check_claim(total += static_cast<double>(count), block.size());
        const std::size_t at = whole_number(words.back());
        if (type == "c") value = block.part(at, count).text();
        if (type == "s") value = fmt::to_string(fmt::join(block.numbers<std::int16_t>(at, count), ", "));
        if (type == "i") value = fmt::to_string(fmt::join(block.numbers<std::int32_t>(at, count), ", "));
        if (type == "d") value = fmt::to_string(fmt::join(block.numbers<double>(at, count), ", "));
        if (type != "f") continue;
        const std::vector<double> numbers = block.numbers<float>(at, count);
        value = fmt::to_string(fmt::join(std::vector<float>(numbers.begin(), numbers.end()), ", "));
    }
    return parameters;
}

Axis axis_of(const Parameters& parameters, std::size_t bands) {
    std::vector<double> positions;
    for (const std::string& piece : split(value_of(parameters, "BandWaveLength"), ','))
        if (const double position = parse_number(piece).value_or(0); position > 0 && std::isfinite(position))
            positions.push_back(position);
    if (positions.size() != bands) return numbered_bands(bands);
    return {guess_unit(positions) == AxisUnit::nanometre ? AxisUnit::nanometre : AxisUnit::index, positions};
}

/// value = lowest + stored * step
struct Scale {
    double lowest;
    double step;
    std::size_t size;
};

/// One for each band, or none.
std::vector<Scale> scales_of(const Parameters& parameters, std::size_t bands) {
    const bool per_band = parameters.contains("BandQuantification");
    const std::string xml = value_of(parameters, per_band ? "BandQuantification" : "Quantification");
    if (!per_band && !xml.starts_with('<')) return {};
    pugi::xml_document document;
    const pugi::xml_node root = parse_xml(document, xml);
    std::vector<Scale> scales;
    const auto add = [&](pugi::xml_node node) {
        const auto number = [&](const char* name) {
            const auto value = parse_number(attribute(node, name) + child(node, name).child_value());
            if (!value || !std::isfinite(*value))
                fail(ErrorCode::format, "a band's {} is missing or damaged", name);
            return *value;
        };
        if (number("Q") < 1 || number("Q") > 16)
            fail(ErrorCode::format, "a band claims {} bits", number("Q"));
        scales.push_back({number("Q_Min"), (number("Q_Max") - number("Q_Min")) / (std::exp2(number("Q")) - 1),
                          number("Q") <= 8 ? 1U : 2U});
    };
    if (per_band)
        for (const pugi::xml_node node : root) add(node);
    else
        add(root);
    if (!per_band) scales.resize(bands, scales.front());
    if (scales.size() != bands)
        fail(ErrorCode::format, "it gives the scales of {} of its {} bands", scales.size(), bands);
    return scales;
}

SampleType type_of(std::size_t code) {
    switch (code) {
        case 0:
        case packed_rgb: return {SampleType::natural, 1};
        case 1: return {SampleType::integer, 2};
        case 2: return {SampleType::integer, 4};
        case 3: return {SampleType::real, 4};
        case 6: return {SampleType::real, 8};
        default: fail(ErrorCode::format, "its pixel format {} is not known; export it as ENVI or TIFF", code);
    }
}

/// A band, or the three of packed RGB.
struct Chunk {
    Bytes bytes;
    std::size_t packing;
    SampleType type;
    std::size_t colours;

    void read(const Piece& piece, std::size_t colour, std::span<float> band) const {
        if (packing == png || packing == jpeg) {
            const CubeSource image = packing == png ? parse_png(bytes.view()) : parse_jpeg(bytes.view());
            const Piece all = image.whole();
            if (all.width != piece.width || all.lines != piece.lines || all.bands < colours)
                fail(ErrorCode::format, "a band has {} x {} pixels, and the header gives {} x {}", all.width,
                     all.lines, piece.width, piece.lines);
            return image.fill({colour, 1, 0, all.lines, all.width}, band);
        }
        const std::size_t size = band.size() * colours * type.size;
        std::string unpacked;
        if (packing == gzip)
            gunzip(
                bytes.size(),
                [&](std::size_t at, std::span<char> to) { bytes.view().copy(to.data(), to.size(), at); },
                size, [&](std::string_view more) { unpacked += more; });
        to_floats((packing == gzip ? Bytes(unpacked) : bytes).part(0, size).view().data() + colour, type,
                  colours, band);
    }
};

}  // namespace

CubeSource parse_hips(std::string_view bytes) {
    Cursor cursor(bytes);
    if (cursor.line() != "HIPS")
        fail(ErrorCode::format, "it does not begin with HIPS, so it is no Videometer image");
    cursor.line();
    cursor.line();
    const std::size_t frames = cursor.count();
    cursor.line();
    const std::size_t height = cursor.count();
    const std::size_t width = cursor.count();
    for (int side = 0; side < 4; ++side) cursor.filled_line();  // The region of interest.
    const std::size_t code = cursor.count();
    const std::size_t planes = cursor.count();
    const std::string history = from_latin1(trim(cursor.take(cursor.count()).view()));
    const std::string description = from_latin1(trim(cursor.take(cursor.count()).view()));
    Parameters parameters = read_parameters(cursor);

    const std::size_t packing = code & ~std::size_t{127};
    if (packing != bare && packing != gzip && packing != jpeg && packing != png)
        fail(ErrorCode::format, "its pixel format {} is not known; export it as ENVI or TIFF", code);
    const SampleType type = type_of(code & 127U);
    const std::size_t colours = (code & 127U) == packed_rgb ? 3 : 1;
    const std::size_t bands = colours == 3 ? 3 * ((frames + 2) / 3) : std::max(frames, planes);
    check_image(width, height, bands, cursor.left(), packing == bare ? 1 : image_expansion);
    const std::vector<Scale> scales =
        type.kind == SampleType::real || colours == 3 ? std::vector<Scale>() : scales_of(parameters, bands);

    std::vector<Chunk> chunks;
    for (std::size_t band = 0; band < bands; band += colours) {
        const SampleType stored = scales.empty() ? type : SampleType{SampleType::natural, scales[band].size};
        const std::size_t size =
            packing == bare ? width * height * colours * stored.size : cursor.take(4).get<std::uint32_t>(0);
        chunks.push_back({cursor.take(size), packing, stored, colours});
    }
    if (cursor.left() >= std::max<std::size_t>(chunks.back().bytes.size() / 100, 16))
        fail(ErrorCode::format,
             "{} bytes follow its last band, so its header does not fit it; copy the file again",
             cursor.left());

    CubeSource cube{CubeInfo{static_cast<int>(width), static_cast<int>(height), axis_of(parameters, bands)},
                    [=](const Piece& piece, std::span<float> values) {
                        parallel_for(piece.bands, [&](std::size_t index) {
                            const std::size_t band = piece.first_band + index;
                            chunks[band / colours].read(piece, band % colours, piece.band(values, index));
                            if (scales.empty()) return;
                            for (float& value : piece.band(values, index))
                                value = static_cast<float>(scales[band].lowest + value * scales[band].step);
                        });
                    }};
    const bool whole_numbers = scales.empty() && type.kind != SampleType::real;
    // Only the history tells a calibrated image from one that was computed from it, or drawn.
    const bool calibrated = history.contains("color corrected") && cube.info.axis.unit == AxisUnit::nanometre;
    cube.info.quantity = whole_numbers ? Quantity::counts
                         : calibrated  ? Quantity::percent
                                       : Quantity::unstated;
    if (const double scale = parse_number(with_point(value_of(parameters, "MmPixel"))).value_or(0);
        scale > 0 && std::isfinite(scale))
        cube.info.mm_per_pixel = scale;
    if (scales.empty())
        cube.stored_as(packing == png && type.size == 2 ? SampleType{SampleType::natural, 2} : type);
    cube.fits_16_bits = cube.fits_16_bits && whole_numbers;
    parameters.insert({{"history", history}, {"description", description}});
    cube.about.parameters = std::move(parameters);
    return cube;
}

}  // namespace albedo::formats
