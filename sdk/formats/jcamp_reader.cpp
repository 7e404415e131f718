#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text.hpp"
#include "formats/headings.hpp"
#include "formats/jcamp.hpp"
#include "formats/jcamp_data.hpp"
#include "formats/limits.hpp"

namespace albedo::formats {
namespace {

/// Repeats let a few bytes stand for many points, but no real file comes near this.
constexpr double most_points_per_byte = 200;

struct Record {
    std::string label;  ///< In capitals, and without the spaces, dashes and the like that do not count.
    std::vector<JcampLine> lines;

    std::string value() const {
        std::vector<std::string> texts(lines.size());
        std::ranges::transform(lines, texts.begin(), &JcampLine::text);
        return with_replacements(trim(join(texts, "\n")));
    }
};

std::vector<Record> labelled_records(std::string_view text) {
    std::vector<Record> records;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        std::string_view line = text.substr(0, end);
        text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
        line = trim(line.substr(0, std::min(line.find("$$"), line.find('\x1A'))));
        if (const std::size_t equals = line.find('='); line.starts_with("##")) {
            std::string& label = records.emplace_back().label;
            for (const char letter : with_replacements(line.substr(2, equals - 2)))
                if (!std::string_view(" -/_\t").contains(letter))
                    label += letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
            records.back().lines.push_back(
                {number, equals == std::string_view::npos ? "" : trim(line.substr(equals + 1))});
        } else if (!line.empty() && !records.empty()) {
            records.back().lines.push_back({number, line});
        }
    }
    return records;
}

std::optional<double> number_in(const Parameters& labels, const std::string& name) {
    const std::string text = value_of(labels, name);
    if (text.empty()) return std::nullopt;
    const auto value = parse_number(with_point(text));
    if (!value || !std::isfinite(*value))
        fail(ErrorCode::format, "its ##{} is '{}', which is not a number", name, text);
    return value;
}

double required(const Parameters& labels, const std::string& name) {
    const auto value = number_in(labels, name);
    if (!value) fail(ErrorCode::format, "a spectrum has no ##{}; export the file again", name);
    return *value;
}

/// A page of an NTUPLES block takes its settings from lists that have an item for each variable. Returns them
/// under the labels of a simple block.
Parameters page_labels(const Parameters& block, const std::string& form) {
    Parameters labels;
    for (const char* name : {"TITLE", "DATATYPE", "PAGE", "NPOINTS"})
        if (block.contains(name)) labels[name] = block.at(name);
    const std::vector<std::string> symbols = split(lower(value_of(block, "SYMBOL")), ',');
    const std::size_t dots = form.find("..");
    const std::size_t start = form.find_first_not_of('(');
    if (dots == std::string::npos || dots == 0) return labels;
    for (const auto& [axis, symbol] :
         {std::pair("X", form.substr(start, 1)), {"Y", form.substr(dots - 1, 1)}}) {
        const auto index = static_cast<std::size_t>(std::ranges::find(symbols, symbol) - symbols.begin());
        const auto item = [&](const char* list) {
            const std::vector<std::string> items = split(value_of(block, list), ',');
            return index < items.size() && index < symbols.size() ? items[index] : "";
        };
        const std::string letter = axis;
        labels.insert({{letter + "UNITS", item("UNITS")},
                       {letter + "FACTOR", item("FACTOR")},
                       {"FIRST" + letter, item("FIRST")},
                       {"LAST" + letter, item("LAST")},
                       {"NPOINTS", item("VARDIM")}});
    }
    return labels;
}

/// Each line gives its own x, if roughly. That must agree with the even axis of the header.
void check_marks(const std::vector<JcampMark>& marks, const std::vector<double>& positions, double factor) {
    const double range = std::abs(positions.back() - positions.front());
    const double tolerance =
        range / 200 + 3 * range / static_cast<double>(positions.size()) + std::abs(factor);
    for (const JcampMark& mark : marks) {
        const double expected = positions[mark.index];
        if (!(std::abs(mark.x * factor - expected) <= tolerance || std::abs(mark.x - expected) <= tolerance))
            fail(ErrorCode::format,
                 "line {} is at x = {:g}, but by ##FIRSTX and ##LASTX it should be at {:g}; export the file "
                 "again",
                 mark.line, mark.x * factor, expected);
    }
}

std::string unescaped(std::string_view text) {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char letter = text[i];
        if (letter == '%' && i + 2 < text.size()) {
            std::from_chars(&text[i + 1], &text[i + 2] + 1, letter, 16);
            i += 2;
        }
        result += static_cast<char>(letter);
    }
    return with_replacements(result);
}

Table spectrum_of(const Parameters& labels, std::vector<double> positions, std::vector<double> values) {
    const std::string x_units = value_of(labels, "XUNITS");
    const std::string y_units = value_of(labels, "YUNITS");
    const bool raman = lower(value_of(labels, "DATATYPE")).contains("raman");
    Table table = spectra_on(axis_in(raman ? "" : x_units, std::move(positions)),
                             y_units == "A" ? Quantity::absorbance : quantity_in(y_units), std::move(values));
    if (const std::string stated = value_of(labels, std::string(jcamp_quantity)); !stated.empty()) {
        table.quantity = quantity_named(stated);
        for (std::size_t number = 1; labels.contains(fmt::format("{}{}", jcamp_column, number)); ++number) {
            const std::vector<std::string> parts =
                split(labels.at(fmt::format("{}{}", jcamp_column, number)), '=');
            table.columns.push_back({unescaped(parts.front()), {unescaped(parts.back())}});
        }
        return table;
    }
    if (table.quantity == Quantity::transmittance || table.quantity == Quantity::reflectance)
        state_ratio(table, table.quantity);
    if (table.axis.unit == AxisUnit::index)
        table.notes.push_back(fmt::format(
            "The axis, in '{}', is no wavelength and no wavenumber, and counts as an index.", x_units));
    add_column(table, "title", value_of(labels, "TITLE"));
    return table;
}

class JcampReader {
public:
    explicit JcampReader(std::string_view text) : size_(text.size()) {
        for (const Record& record : labelled_records(text)) take(record);
        // Many programs leave out the end of the block that only links the others.
        const bool linked =
            open_.size() == 1 && number_in(open_.front(), "BLOCKS").value_or(ended_ + 1) <= ended_;
        if (!open_.empty() && !linked)
            fail(ErrorCode::format, "it has no ##END=; it is cut short, so copy or export it again");
        if (file_.blocks.empty())
            fail(ErrorCode::format, "it holds no spectrum: no ##XYDATA, ##XYPOINTS or ##PEAK TABLE");
        // A table of peaks beside a spectrum is a remark on that.
        if (std::ranges::none_of(file_.blocks, &TableBlock::chosen))
            for (TableBlock& block : file_.blocks) block.chosen = true;
    }

    TableFile result() && { return std::move(file_); }

private:
    void take(const Record& record) {
        if (record.label.empty()) return;
        const bool retitles = open_.size() == 1 && ended_ == 0 && !open_.back().contains("TITLE");
        if ((record.label == "TITLE" && !retitles) || (open_.empty() && ended_ == 0)) open_.emplace_back();
        if (std::ssize(open_) > limits::nesting)
            fail(ErrorCode::format, "its blocks are nested more than {} deep", limits::nesting);
        if (open_.empty()) return;
        if (record.label == "END") {
            if (lower(value_of(open_.back(), "DATATYPE")) == "link") file_.about.parameters = open_.back();
            open_.pop_back();
            ++ended_;
        } else if (record.label == "XYDATA" || record.label == "XYPOINTS" || record.label == "PEAKTABLE" ||
                   record.label == "DATATABLE") {
            add_block(record);
        } else {
            open_.back()[record.label] = record.value();
        }
    }

    void add_block(const Record& record) {
        std::string form = lower(record.lines.front().text);
        std::erase(form, ' ');
        const bool is_page = record.label == "DATATABLE";
        const Parameters labels = is_page ? page_labels(open_.back(), form) : open_.back();
        for (const auto& [name, value] : labels) spent_ += static_cast<double>(name.size() + value.size());
        const auto lines = std::span(record.lines).subspan(1);
        const double x_factor = number_in(labels, "XFACTOR").value_or(1);
        std::vector<double> positions;
        std::vector<double> values;
        if (form.contains("++")) {
            const double count = required(labels, "NPOINTS");
            spent_ += count;
            if (count < 1 || spent_ > most_points_per_byte * static_cast<double>(size_))
                fail(ErrorCode::format, "it claims {} points in {} bytes; it is damaged or cut short", count,
                     size_);
            const bool commas = (value_of(labels, "FIRSTX") + value_of(labels, "YFACTOR")).contains(",");
            JcampOrdinates ordinates = read_ordinates(lines, static_cast<std::size_t>(count), commas);
            values = std::move(ordinates.values);
            positions = evenly_spaced(required(labels, "FIRSTX"), required(labels, "LASTX"), values.size());
            check_marks(ordinates.marks, positions, x_factor);
        } else {
            const std::size_t group = std::min(form.find(".."), form.find(')')) - 1;
            if (!form.starts_with("(x") || (group != 2 && !form.starts_with("(xyw"))) {
                file_.about.notes.push_back(fmt::format("Left out a table of the form {}.",
                                                        with_replacements(record.lines.front().text)));
                return;
            }
            const std::vector<double> numbers = read_groups(lines);
            const std::size_t step = group == 2 ? 2 : 3;
            for (std::size_t i = 0; i + 1 < numbers.size(); i += step) {
                positions.push_back(numbers[i] * x_factor);
                values.push_back(numbers[i + 1]);
            }
            const auto found = static_cast<double>(values.size());
            if (const double count = number_in(labels, "NPOINTS").value_or(found);
                numbers.size() % step != 0 || count != found)
                fail(ErrorCode::format,
                     "line {}: {} numbers follow, and {} points take {}; the file is damaged or cut short",
                     record.lines.front().number, numbers.size(), count, count * static_cast<double>(step));
        }
        const double y_factor = number_in(labels, "YFACTOR").value_or(1);
        for (double& value : values) value *= y_factor;
        check_claim(spent_, size_, 2 * most_points_per_byte);
        file_.blocks.push_back({std::to_string(file_.blocks.size()),
                                spectrum_of(labels, std::move(positions), std::move(values)), labels,
                                record.label != "PEAKTABLE"});
    }

    std::size_t size_;
    double spent_ = 0;
    double ended_ = 0;
    std::vector<Parameters> open_;
    TableFile file_;
};

}  // namespace

TableFile parse_jcamp(std::string_view text) {
    return JcampReader(without_byte_order_mark(text)).result();
}

}  // namespace albedo::formats
