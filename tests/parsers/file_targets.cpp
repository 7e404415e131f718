#include "parsers/file_targets.hpp"

#include "formats/csv.hpp"
#include "formats/envi.hpp"
#include "formats/hips.hpp"
#include "formats/jcamp.hpp"
#include "formats/omnic.hpp"
#include "formats/opus.hpp"
#include "formats/spc.hpp"
#include "formats/xlsx.hpp"
#include "parsers/file_writers.hpp"

namespace albedo::test {
namespace {

using namespace formats;

std::string_view take_part(std::string_view& input) {
    const std::string_view part = input.substr(0, input.find(between_parts));
    input.remove_prefix(std::min(input.size(), part.size() + between_parts.size()));
    return part;
}

void use(TableFile file) {
    for (const TableBlock& block : file.blocks) block.table.rows();
    rising(std::move(file).table());
}

/// Unless it declares a size that is lawful but slow to try.
void use(const CubeSource& cube) {
    if (cube.whole().size() <= 1 << 16) cube.load();
}

template <class Parse>
ParserTarget target(const std::string& name, const std::string& healthy, Parse parse) {
    return {name, healthy, [=](std::string_view input) { use(parse(input)); }};
}

std::string jcamp_sample(const Trace& trace) {
    std::string text = "##TITLE=all\n##DATA TYPE=LINK\n##BLOCKS=5\n";
    for (const JcampForm form :
         {JcampForm::affn, JcampForm::pac, JcampForm::difdup, JcampForm::pairs, JcampForm::ntuples})
        text += jcamp_block(trace, form);
    return text + "##END=\n";
}

std::string workbook_sample() {
    return joined_parts(workbook_parts(
        R"(<row r="2"><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c><v>500</v></c><c><v>510</v></c><c><v>520</v></c></row>)"
        R"(<row><c s="1"><v>45000.5</v></c><c t="inlineStr"><is><t>a</t></is></c><c><v>1</v></c><c><v>2</v></c><c><v>3</v></c></row>)"
        R"(<row><c t="b"><v>1</v></c><c r="C4"><f>A1</f><v>4</v></c><c><v>5</v></c><c><v>6</v></c></row>)",
        R"(<mergeCells><mergeCell ref="B3:B4"/></mergeCells>)"));
}

}  // namespace

std::string joined_parts(const std::map<std::string, std::string>& parts) {
    std::string input;
    for (const auto& [name, xml] : parts) input.append(xml).append(between_parts);
    return input;
}

TableFile parse_joined_workbook(std::string_view input) {
    static const std::map<std::string, std::string> names = workbook_parts("");
    std::map<std::string, std::string> parts;
    for (const auto& [name, xml] : names) parts[name] = take_part(input);
    return parse_workbook([&](const std::string& name) {
        return parts.contains(name) ? std::optional(parts[name]) : std::nullopt;
    });
}

CubeSource parse_joined_envi(std::string_view input) {
    const EnviHeader header(take_part(input));
    return open_envi(header, scratch_file([&](AtomicFile& file) { file.write(input); }), false);
}

std::vector<ParserTarget> file_targets() {
    const Trace trace{4000, 4060, {1, 2, 3, 4, 4, 4, -50, 7, 8, 9, 100, 11, 12, 13, 14, 15}};
    const Trace other{4000, 4060, std::vector(16, 6.0)};
    const std::string envi =
        "ENVI\nsamples = 2\nlines = 2\nbands = 2\ndata type = 12\ninterleave = bil\nbyte order = 1\nheader "
        "offset = 2\n"
        "file compression = 1\nwavelength units = um\nwavelength = {0.4,\n0.5}\ndata gain values = {1, "
        "2}\ndata ignore value = 7\n<|>";
    return {
        target("opus_file", opus_file(trace, other, {trace, other}), parse_opus),
        target("omnic", spa_file(trace, other.values), parse_omnic),
        target("spc", spc_file({trace, other}, {.own_axes = true, .directory = true}), parse_spc),
        target("jcamp", jcamp_sample(trace), parse_jcamp),
        target("hips", hips_file(4, 4, {other.values, other.values}, true, true), parse_hips),
        target("envi", envi + gzipped("..abcdefghijklmnop"), parse_joined_envi),
        target("xlsx", workbook_sample(), parse_joined_workbook),
        target(
            "csv",
            "Lot "
            "7;;\r\nnm;\"a;1\";Absorbance\r\nlabel;x;y\r\n500;0,1;2\r\n510;0,2;nan\r\n520;0,3;4E-3\r\n;;\r\n",
            [](std::string_view text) { return TableFile::of(parse_csv(text)); }),
    };
}

}  // namespace albedo::test
