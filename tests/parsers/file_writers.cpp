#include "parsers/file_writers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include <fmt/format.h>
#include <zlib.h>

namespace albedo::test {
namespace {

using namespace std::string_literals;

class Writer {
public:
    explicit Writer(bool big_endian = false) : big_endian_(big_endian) {}

    template <class T>
    Writer& put(auto value) {
        auto raw = std::bit_cast<std::array<char, sizeof(T)>>(static_cast<T>(value));
        if (big_endian_) std::ranges::reverse(raw);
        bytes.append(raw.data(), raw.size());
        return *this;
    }

    template <class T>
    Writer& all(const std::vector<double>& values, double factor = 1) {
        for (const double value : values) put<T>(value * factor);
        return *this;
    }

    Writer& text(const std::string& more) {
        bytes += more;
        return *this;
    }

    Writer& pad(std::size_t size) {
        bytes.resize(size);
        return *this;
    }

    std::string bytes;

private:
    bool big_endian_;
};

double position(const Trace& trace, std::size_t index) {
    return trace.first + (trace.last - trace.first) * static_cast<double>(index) /
                             static_cast<double>(trace.values.size() - 1);
}

std::string opus_status(const Trace& trace) {
    Writer out;
    const auto name = [&](const char* word, int type, int words) -> Writer& {
        return out.text({word, 4}).put<std::uint16_t>(type).put<std::uint16_t>(words);
    };
    name("NPT", 0, 2).put<std::int32_t>(trace.values.size());
    for (const auto& [word, value] : {std::pair("FXV", trace.first),
                                      {"LXV", trace.last},
                                      {"CSF", 0.5},
                                      {"MNY", std::ranges::min(trace.values)},
                                      {"MXY", std::ranges::max(trace.values)}})
        name(word, 1, 4).put<double>(value);
    name("DXU", 2, 2).text("WN\0\0"s);
    return name("END", 0, 0).bytes;
}

std::string coded(double value, std::string_view positive, std::string_view negative) {
    std::string digits = fmt::format("{}", std::lround(std::abs(value)));
    digits.front() = (value < 0 ? negative : positive)[digits.front() - '0'];
    return digits;
}

std::string jcamp_line(const Trace& trace, std::size_t first, std::size_t end, JcampForm form) {
    std::string line = form == JcampForm::pairs ? "" : fmt::format("{:.3f}", position(trace, first));
    const std::vector<double>& y = trace.values;
    for (std::size_t i = first; i < end; ++i) {
        if (form == JcampForm::affn) {
            line += fmt::format(" {:.9E}", y[i]);
        } else if (form == JcampForm::pairs) {
            line += fmt::format("{}, {}; ", position(trace, i), y[i]);
        } else if (form == JcampForm::pac) {
            line += fmt::format("{:+}", std::lround(y[i]));
        } else if (form == JcampForm::sqz || i == first) {
            line += coded(y[i], "@ABCDEFGHI", "@abcdefghi");
        } else {
            const double step = y[i] - y[i - 1];
            line += coded(step, "%JKLMNOPQR", "%jklmnopqr");
            double times = 1;
            for (; form != JcampForm::dif && i + 1 < end && y[i + 1] - y[i] == step; ++i) ++times;
            if (times > 1) line += coded(times, " STUVWXYZs", "");
        }
    }
    return line + "\r\n";
}

}  // namespace

std::string opus_file(const Trace& result, const Trace& earlier, const std::vector<Trace>& series) {
    const std::size_t size = 4 * series.front().values.size();
    Writer rows;
    rows.put<std::int32_t>(0)
        .put<std::int32_t>(series.size())
        .put<std::int32_t>(24)
        .put<std::int32_t>(size)
        .put<std::int32_t>(8)
        .pad(24);
    for (const Trace& trace : series) rows.all<float>(trace.values, 2).put<double>(0);
    const std::vector<std::pair<std::uint32_t, std::string>> blocks{
        {0x100F, Writer().all<float>(earlier.values, 2).bytes},
        {0x101F, opus_status(result)},
        {0x101F, opus_status(earlier)},
        {0x100407, rows.bytes},
        {0x100417, opus_status(series.front())},
        {0x280000, "made\0here\0\0\0"s},
        {0x100F, Writer().all<float>(result.values, 2).bytes}};
    Writer out;
    out.text("\n\n\xFE\xFE")
        .put<double>(920622)
        .put<std::int32_t>(24)
        .put<std::int32_t>(blocks.size() + 1)
        .put<std::int32_t>(blocks.size());
    const std::size_t start = 24 + 12 * (blocks.size() + 1);
    std::string body;
    for (const auto& [type, bytes] : blocks) {
        out.put<std::uint32_t>(type)
            .put<std::uint32_t>(bytes.size() / 4)
            .put<std::uint32_t>(start + body.size());
        body += bytes;
    }
    return out.pad(start).text(body).bytes;
}

std::string spa_file(const Trace& absorbance, const std::vector<double>& interferogram) {
    Writer header;
    header.pad(4).put<std::uint32_t>(absorbance.values.size()).put<std::uint32_t>(1).put<std::uint32_t>(17);
    header.put<float>(absorbance.first).put<float>(absorbance.last).pad(140);
    const std::map<int, std::string> entries{{2, header.bytes},
                                             {3, Writer().all<float>(absorbance.values).bytes},
                                             {27, "made here"},
                                             {102, Writer().all<float>(interferogram).bytes}};
    Writer out;
    out.text("Spectral Data File\r\n")
        .pad(30)
        .text("\xD6l")
        .pad(294)
        .put<std::uint16_t>(entries.size())
        .pad(304);
    std::string body;
    for (const auto& [key, bytes] : entries) {
        out.put<std::uint16_t>(key)
            .put<std::uint32_t>(304 + 16 * entries.size() + body.size())
            .put<std::uint32_t>(bytes.size());
        out.pad(out.bytes.size() + 6);
        body += bytes;
    }
    return out.text(body).bytes;
}

std::string spc_file(const std::vector<Trace>& traces, const SpcForm& form) {
    const bool old = form.version == 0x4D;
    const bool big = form.version == 0x4C;
    const Trace& front = traces.front();
    const auto add_axis = [](Writer& to, const Trace& trace) {
        for (std::size_t i = 0; i < trace.values.size(); ++i) to.put<float>(position(trace, i));
    };
    const auto exponent_of = [&](std::size_t index) {
        return form.floats ? -128 : 16 - static_cast<int>(index % 2);
    };
    Writer body(big);
    Writer directory(big);
    if (form.listed_axis && !form.own_axes) add_axis(body, front);
    for (std::size_t index = 0; const Trace& trace : traces) {
        const std::size_t start = body.bytes.size();
        const int exponent = exponent_of(index++);
        directory.put<std::uint32_t>(512 + start).put<double>(0);
        body.put<std::uint8_t>(0)
            .put<std::int8_t>(exponent)
            .pad(start + 16)
            .put<std::uint32_t>(form.own_axes ? trace.values.size() : 0)
            .pad(start + 32);
        if (form.own_axes) add_axis(body, trace);
        for (const double value : trace.values) {
            const auto whole =
                std::lround(form.floats ? 0 : std::ldexp(value, (form.short_values ? 16 : 32) - exponent));
            form.floats         ? body.put<float>(value)
            : form.short_values ? body.put<std::int16_t>(whole)
            : old               ? body.put<std::int16_t>(whole >> 16).put<std::uint16_t>(whole)
                                : body.put<std::int32_t>(whole);
        }
    }
    Writer out(big);
    out.put<std::uint8_t>((form.short_values ? 1 : 0) + (traces.size() > 1 ? 4 : 0) +
                          (form.own_axes      ? 192
                           : form.listed_axis ? 128
                                              : 0));
    out.put<std::uint8_t>(form.version);
    if (old) {
        out.put<std::int16_t>(exponent_of(0))
            .put<float>(front.values.size())
            .put<float>(front.first)
            .put<float>(front.last);
        return out.put<std::uint8_t>(1).put<std::uint8_t>(2).pad(224).text(body.bytes).bytes;
    }
    out.put<std::uint8_t>(0).put<std::int8_t>(exponent_of(0));
    out.put<std::uint32_t>(!form.own_axes   ? front.values.size()
                           : form.directory ? 512 + body.bytes.size()
                                            : 0);
    out.put<double>(front.first)
        .put<double>(front.last)
        .put<std::uint32_t>(traces.size())
        .put<std::uint8_t>(1)
        .put<std::uint8_t>(2);
    return out.pad(512).text(body.bytes).text(form.directory ? directory.bytes : "").bytes;
}

std::string jcamp_block(const Trace& trace, JcampForm form) {
    constexpr std::size_t per_line = 14;
    const std::size_t count = trace.values.size();
    std::string text = "##TITLE= a test $$ with a remark\r\n##JCAMP-DX=5.01\r\n";
    if (form == JcampForm::ntuples)
        text += fmt::format(
            "##NTUPLES=IR\r\n##SYMBOL=X, R, "
            "N\r\n##VAR_DIM={0},{0},1\r\n##UNITS=1/CM,ABSORBANCE,\r\n##FIRST={1},0,1\r\n"
            "##LAST={2},0,1\r\n##FACTOR=1,1,1\r\n##PAGE=N=1\r\n##DATA TABLE=(X++(R..R)), XYDATA\r\n",
            count, trace.first, trace.last);
    else
        text += fmt::format(
            "##XUNITS=1/CM\r\n##Y_Units = ABSORBANCE\r\n##FIRSTX={}\r\n##LASTX={}\r\n##NPOINTS={}\r\n{}\r\n",
            trace.first, trace.last, count,
            form == JcampForm::pairs ? "##XYPOINTS=(XY..XY)" : "##XYDATA=(X++(Y..Y))");
    // Where a line ends on a difference, the next begins with the same point.
    const std::size_t overlap =
        form == JcampForm::dif || form == JcampForm::difdup || form == JcampForm::ntuples ? 1 : 0;
    for (std::size_t first = 0; first < count; first += per_line)
        text += jcamp_line(trace, first, std::min(first + per_line + overlap, count), form);
    if (overlap == 1 && (count - 1) % per_line != 0) text += jcamp_line(trace, count - 1, count, form);
    return text + (form == JcampForm::ntuples ? "##END NTUPLES=IR\r\n" : "") + "##END=\r\n";
}

std::string hips_file(int width, int height, const std::vector<std::vector<double>>& bands, bool gzip,
                      bool quantised) {
    Writer block;
    std::string scales;
    for (std::size_t band = 0; band < bands.size(); ++band) {
        block.put<float>(400 + 50 * band);
        scales += R"(<QuantizationParameters Q="8" Q_Min="0" Q_Max="510"/>)";
    }
    scales = "<Array>" + scales + "</Array>";
    Writer out;
    out.text(
        fmt::format("HIPS\n\n\n{0}\n\n{1}\n{2}\n{1}\n{2}\n0\n0\n{3}\n{0}\n5\nmade\n0\n{4}\nMmPixel f 1 "
                    "0.04\nBandWaveLength f {0} 0\n",
                    bands.size(), height, width, gzip ? 128 : 0, quantised ? 3 : 2));
    if (quantised) out.text(fmt::format("BandQuantification c {} {}\n", scales.size(), block.bytes.size()));
    block.text(scales);
    out.text(fmt::format("{}\n", block.bytes.size())).text(block.bytes);
    for (const std::vector<double>& band : bands) {
        const std::string bytes = Writer().all<std::uint8_t>(band, quantised ? 0.5 : 1).bytes;
        gzip ? out.put<std::uint32_t>(gzipped(bytes).size()).text(gzipped(bytes)) : out.text(bytes);
    }
    return out.bytes;
}

std::map<std::string, std::string> workbook_parts(const std::string& rows, const std::string& after_rows) {
    return {
        {"xl/_rels/workbook.xml.rels",
         R"(<Relationships><Relationship Id="a" Target="/xl/sheet.xml"/><Relationship Id="b" Type="x/sharedStrings" )"
         R"(Target="shared.xml"/><Relationship Id="c" Type="x/styles" Target="styles.xml"/></Relationships>)"},
        {"xl/shared.xml", "<sst><si><t>id</t></si><si><r><t>la</t></r><r><t>bel</t></r></si></sst>"},
        {"xl/sheet.xml",
         "<x:worksheet><x:sheetData>" + rows + "</x:sheetData>" + after_rows + "</x:worksheet>"},
        {"xl/styles.xml",
         R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[Red]dd.mm"/></numFmts><cellXfs><xf numFmtId="0"/>)"
         R"(<xf numFmtId="164"/></cellXfs></styleSheet>)"},
        {"xl/workbook.xml", R"(<workbook><sheets><sheet name="Lot" r:id="a"/></sheets></workbook>)"}};
}

std::string gzipped(const std::string& bytes) {
    std::string input = bytes;
    std::string packed(bytes.size() + bytes.size() / 100 + 64, '\0');
    z_stream stream{};
    deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    stream.next_in = reinterpret_cast<Bytef*>(input.data());
    stream.avail_in = input.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

}  // namespace albedo::test
