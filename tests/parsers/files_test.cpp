#include <cmath>
#include <random>

#include <fmt/format.h>

#include "formats/csv.hpp"
#include "formats/hips.hpp"
#include "formats/jcamp.hpp"
#include "formats/omnic.hpp"
#include "formats/opus.hpp"
#include "formats/spc.hpp"
#include "parsers/file_targets.hpp"
#include "parsers/file_writers.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using namespace formats;

constexpr unsigned seeds = 12;

/// With runs of one value and of one step, which the compressed forms shorten.
Trace random_trace(std::mt19937& random, std::size_t points) {
    const auto span = static_cast<double>(4 * (points - 1));
    Trace trace = random() % 2 == 0 ? Trace{4000, 4000 + span} : Trace{9000, 9000 - span};
    double step = 0;
    for (double value = static_cast<double>(random() % 2000) - 1000; trace.values.size() < points;
         value += step) {
        trace.values.push_back(value);
        if (random() % 4 == 0) step = random() % 3 == 0 ? 0 : static_cast<double>(random() % 301) - 150;
    }
    return trace;
}

void check_block(const TableBlock& block, const Trace& trace) {
    CHECK(block.table.spectra == trace.values);
    CHECK(block.table.axis ==
          Axis{AxisUnit::wavenumber, evenly_spaced(trace.first, trace.last, trace.values.size())});
    CHECK(block.table.quantity == Quantity::absorbance);
}

std::vector<double> values_of(const TableFile& file) {
    std::vector<double> values;
    for (const TableBlock& block : file.blocks)
        values.insert(values.end(), block.table.spectra.begin(), block.table.spectra.end());
    return values;
}

std::vector<double> values_of(const CubeSource& source) {
    const Cube cube = source.load();
    return {cube.values().begin(), cube.values().end()};
}

/// Counts the lengths at which the file is neither refused nor read as the whole one is.
template <class Parse>
int misread_cuts(const std::string& file, Parse parse) {
    const std::vector<double> whole = values_of(parse(file));
    int misread = 0;
    for (std::size_t size = 0; size < file.size(); size += size + 100 < file.size() ? 7 : 1) try {
            const std::vector<char> cut(file.data(), file.data() + size);
            misread += values_of(parse({cut.data(), cut.size()})) == whole ? 0 : 1;
        } catch (const Error& error) {
            misread += error.code() == ErrorCode::format ? 0 : 1;
        }
    return misread;
}

/// The bytes of a cube whose values count up, band after band.
std::string envi_values(const std::string& interleave, int type, bool big_endian, const Piece& shape) {
    const std::size_t size =
        std::map<int, std::size_t>{{1, 1}, {2, 2}, {3, 4}, {4, 4}, {5, 8}, {12, 2}, {13, 4}, {14, 8}, {15, 8}}
            .at(type);
    std::string bytes(shape.size() * size, '\0');
    for (std::size_t value = 0; value < shape.size(); ++value) {
        const std::size_t band = value / shape.pixels();
        const std::size_t pixel = value % shape.pixels();
        const std::size_t place =
            interleave == "bsq" ? value
            : interleave == "bip"
                ? pixel * shape.bands + band
                : (pixel / shape.width * shape.bands + band) * shape.width + pixel % shape.width;
        const bool is_signed = type == 2 || type == 3 || type == 14;
        const std::uint64_t bits = type == 4   ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                   : type == 5 ? std::bit_cast<std::uint64_t>(static_cast<double>(value))
                                   : is_signed ? -value
                                               : value;
        for (std::size_t byte = 0; byte < size; ++byte)
            bytes[place * size + (big_endian ? size - 1 - byte : byte)] =
                static_cast<char>(bits >> (8 * byte));
    }
    return bytes;
}

}  // namespace

TEST_CASE("OPUS and OMNIC files read back, and cut ones are refused") {
    const unsigned seed = GENERATE(range(0U, seeds));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const std::size_t points = 2 + random() % 60;
    const Trace a = random_trace(random, points);
    const Trace b = random_trace(random, points);

    const std::string opus = opus_file(a, b, {b, b, b});
    const TableFile blocks = parse_opus(opus);
    REQUIRE(blocks.blocks.size() == 3);
    check_block(*blocks.find("AB"), a);
    check_block(*blocks.find("AB_2"), b);
    CHECK(blocks.find("ScSm_series")->table.spectrum(2) == b.values);
    CHECK(parse_opus(opus).table().spectra == a.values);
    CHECK(blocks.about.parameters.at("history") == "made\nhere");
    CHECK(misread_cuts(opus, parse_opus) == 0);

    const std::string spa = spa_file(a, b.values);
    check_block(*parse_omnic(spa).find("main"), a);
    CHECK(parse_omnic(spa).table("sample_interferogram").spectra == b.values);
    CHECK(parse_omnic(spa).table().column("title").cells.at(0) == "Öl");
    CHECK(misread_cuts(spa, parse_omnic) == 0);
}

TEST_CASE("every form of SPC reads back, and a cut one is refused") {
    const std::vector<SpcForm> forms{{},
                                     {.version = 0x4C},
                                     {.version = 0x4D},
                                     {.floats = true},
                                     {.short_values = true},
                                     {.listed_axis = true},
                                     {.short_values = true, .own_axes = true},
                                     {.version = 0x4C, .floats = true, .own_axes = true, .directory = true}};
    const unsigned seed = GENERATE(range(0U, 24U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const SpcForm& form = forms[seed % forms.size()];
    std::vector<Trace> traces{random_trace(random, 2 + random() % 60)};
    while (traces.size() <= seed / forms.size()) {
        traces.push_back(random_trace(random, form.own_axes ? 2 + random() % 60 : traces[0].values.size()));
        if (!form.own_axes) traces.back() = {traces[0].first, traces[0].last, traces.back().values};
    }
    const std::string file = spc_file(traces, form);
    const TableFile read = parse_spc(file);
    REQUIRE(read.blocks.size() == traces.size());
    for (std::size_t index = 0; index < traces.size(); ++index)
        check_block(read.blocks[index], traces[index]);
    // The old header does not count its spectra, so a cut just between two cannot be seen.
    CHECK(misread_cuts(file, parse_spc) <= (form.version == 0x4D ? std::ssize(traces) - 1 : 0));
}

TEST_CASE("every encoding of JCAMP-DX reads back, and a cut file is refused") {
    const auto form = static_cast<JcampForm>(GENERATE(range(0, 7)));
    const unsigned seed = GENERATE(range(0U, 4U));
    CAPTURE(form, seed);
    std::mt19937 random(seed * 7 + static_cast<unsigned>(form));
    const Trace a = random_trace(random, 2 + random() % 60);
    const Trace b = random_trace(random, 15);
    const std::string file = "##TITLE=two\n##DATA TYPE=LINK\n##BLOCKS=2\n" + jcamp_block(a, form) +
                             jcamp_block(b, form) + "##END=\n";
    const TableFile read = parse_jcamp(file);
    REQUIRE(read.blocks.size() == 2);
    check_block(read.blocks[0], a);
    check_block(read.blocks[1], b);
    CHECK(misread_cuts(file, parse_jcamp) == 0);
}

TEST_CASE("JCAMP-DX that contradicts itself is refused") {
    const auto read = [](const std::string& points, const std::string& lines) {
        return parse_jcamp("##TITLE=t\n##FIRSTX=100\n##LASTX=105\n##NPOINTS=" + points +
                           "\n##XYDATA=(X++(Y..Y))\n" + lines + "\n##END=")
            .table();
    };
    CHECK(read("6", "100AJT\n102CKU\n105I").spectra == std::vector<double>{1, 2, 3, 5, 7, 9});
    CHECK(std::isnan(read("6", "100 1 2 ? 4 5 6").spectra.at(2)));
    CHECK_FAILS(read("6", "100AJT\n102DKU"), format, "line 7: its check value is 4");
    CHECK_FAILS(read("6", "100 1 2 3 4 5"), format, "5 of the 6 points");
    CHECK_FAILS(read("6", "100As99999999"), format, "more than the 6 points");
    CHECK_FAILS(read("6", "100 1 2 3\n900 4 5 6"), format, "line 7 is at x = 900");
    CHECK_FAILS(read("2000000000", "100AT000000000"), format, "it claims 2000000000 points");
    std::string nested;
    for (int depth = 0; depth < 9; ++depth) nested += "##TITLE=t\n";
    CHECK_FAILS(parse_jcamp(nested), format, "nested more than 8");
}

TEST_CASE("HIPS images read back, and cut ones are refused") {
    const unsigned seed = GENERATE(range(0U, seeds));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const std::size_t width = 1 + random() % 9;
    const std::size_t height = 1 + random() % 9;
    std::vector<std::vector<double>> bands(2 + random() % 3);
    std::vector<double> all;
    for (std::vector<double>& band : bands)
        while (band.size() < width * height) band.push_back(all.emplace_back(2 * (random() % 128)));
    const std::string file =
        hips_file(static_cast<int>(width), static_cast<int>(height), bands, seed % 2 == 0, seed % 4 < 2);
    const CubeSource cube = parse_hips(file);
    CHECK(values_of(cube) == all);
    CHECK(cube.whole().width == width);
    CHECK(cube.info.axis.values[1] == 450);
    CHECK(cube.info.mm_per_pixel == 0.04);
    CHECK(misread_cuts(file, parse_hips) == 0);
}

TEST_CASE("ENVI reads back in every interleave, type and byte order, and a cut cube is refused") {
    const std::string interleave = GENERATE(as<std::string>(), "bsq", "bil", "bip");
    const int type = GENERATE(1, 2, 3, 4, 5, 12, 13, 14, 15);
    const bool big_endian = GENERATE(false, true);
    CAPTURE(interleave, type, big_endian);
    std::mt19937 random(2 * type + interleave.back() + (big_endian ? 1 : 0));
    const Piece shape{0, 2 + random() % 3, 0, 2 + random() % 3, 2 + random() % 3};
    const bool gzip = random() % 2 == 0;
    const std::string data(random() % 9, 'x');
    const std::string values = data + envi_values(interleave, type, big_endian, shape);
    const std::string file = fmt::format(
        "ENVI\nsamples={}\nlines={}\nbands={}\ndata type={}\ninterleave={}\nbyte order={:d}\nheader "
        "offset={}\nfile compression={:d}\n{}{}",
        shape.width, shape.lines, shape.bands, type, interleave, big_endian, data.size(), gzip, between_parts,
        gzip ? gzipped(values) : values);
    const double sign = type == 2 || type == 3 || type == 14 ? -1 : 1;
    CHECK(values_of(parse_joined_envi(file)) ==
          evenly_spaced(0, sign * static_cast<double>(shape.size() - 1), shape.size()));
    CHECK(misread_cuts(file, parse_joined_envi) == 0);
}

TEST_CASE("a sheet and a CSV file read back, and a cut one changes no earlier row") {
    const unsigned seed = GENERATE(range(0U, seeds));
    CAPTURE(seed);
    std::mt19937 random(seed);
    Table table{{{"id"}}, {AxisUnit::nanometre, {500, 510, 520}}};
    std::string rows =
        R"(<row><c t="s"><v>0</v></c><c><v>500</v></c><c><v>510</v></c><c><v>520</v></c></row>)";
    for (std::size_t row = 0, count = 1 + random() % 4; row < count; ++row) {
        rows += "<row><c t=\"str\"><v>" + table.columns[0].cells.emplace_back(fmt::format("0{},\"", row)) +
                "</v></c>";
        for (int point = 0; point < 3; ++point)
            rows += fmt::format("<c><v>{:.17g}</v></c>",
                                table.spectra.emplace_back(std::normal_distribution()(random)));
        rows += "</row>";
    }
    const std::string workbook = joined_parts(workbook_parts(rows));
    const std::string text = csv_text(table);
    CHECK(csv_text(parse_joined_workbook(workbook).table()) == text);
    CHECK(parse_csv(text).spectra == table.spectra);
    CHECK(misread_cuts(workbook, parse_joined_workbook) == 0);
    // CSV has no length and no end, so a cut within a row's last number cannot be seen.
    for (std::size_t size = 0; size < text.size(); ++size) try {
            const std::vector<double> cut = parse_csv(text.substr(0, size)).spectra;
            REQUIRE(!cut.empty());
            CHECK(std::equal(cut.begin(), cut.end() - 1, table.spectra.begin()));
        } catch (const Error& error) {
            CHECK(error.code() == ErrorCode::format);
        }
}

}  // namespace albedo::test
