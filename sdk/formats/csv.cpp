#include "formats/csv.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>

#include <csv.h>
#include <fmt/compile.h>
#include <fmt/format.h>

#include "core/fail.hpp"
#include "formats/bytes.hpp"
#include "formats/formula_guard.hpp"
#include "formats/grid_table.hpp"
#include "formats/headings.hpp"

namespace albedo::formats {
namespace {

/// The next place of one character, which is looked for again only once it has been passed.
class Finder {
public:
    Finder(std::string_view text, char wanted) : text_(text), wanted_(wanted) { look(0); }

    std::size_t from(std::size_t start) {
        if (found_ < start) look(start);
        return found_;
    }

private:
    void look(std::size_t start) { found_ = std::min(text_.find(wanted_, start), text_.size()); }

    std::string_view text_;
    char wanted_;
    std::size_t found_ = 0;
};

/// Whole records, which can be read apart from the rest.
struct Stretch {
    struct Record {
        std::size_t line;
        std::string_view text;
    };

    /// Cuts the text at the line ends that lie outside quotations.
    void find_records() {
        Finder feeds(text, '\n');
        Finder returns(text, '\r');
        Finder quotes(text, '"');
        for (std::size_t start = 0, end = 0; start < text.size();
             start = end + (text.substr(end, 2) == "\r\n" ? 2 : 1)) {
            for (std::size_t at = start;; at = std::min(quotes.from(quotes.from(at) + 1) + 1, text.size())) {
                end = std::min(feeds.from(at), returns.from(at));
                if (quotes.from(at) >= end) break;
            }
            ++lines;
            if (end > start) records.push_back({lines, text.substr(start, end - start)});
        }
    }

    std::string_view text;
    std::vector<Record> records{};
    std::size_t lines = 0;
};

std::vector<Stretch> stretches_of(std::string_view text) {
    constexpr std::size_t step = std::size_t{1} << 18;
    std::vector<std::size_t> quotes((text.size() / step) + 1);
    parallel_for(quotes.size(), [&](std::size_t index) {
        const std::string_view piece = text.substr(index * step, step);
        if (piece.contains('"')) quotes[index] = static_cast<std::size_t>(std::ranges::count(piece, '"'));
    });
    std::partial_sum(quotes.begin(), quotes.end(), quotes.begin());

    std::vector<Stretch> stretches;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
        end = std::min(((start / step) + 1) * step, text.size());
        for (bool quoted = quotes[start / step] % 2 == 1;
             end < text.size() && (quoted || text[end - 1] != '\n'); ++end)
            quoted = quoted != (text[end] == '"');
        stretches.push_back({text.substr(start, end - start)});
    }
    return stretches;
}

std::vector<GridRow> rows_of(std::string_view text) {
    std::vector<Stretch> stretches = stretches_of(text);
    parallel_for(stretches.size(), [&](std::size_t index) { stretches[index].find_records(); });
    std::size_t count = 0;
    for (const Stretch& stretch : stretches) count += stretch.records.size();
    std::vector<GridRow> rows;
    reserve_large(rows, count);
    for (std::size_t lines_before = 0; const Stretch& stretch : stretches) {
        for (const auto& [line, record] : stretch.records) rows.push_back({lines_before + line, record});
        lines_before += stretch.lines;
    }
    return rows;
}

/// A bit for each of 64 bytes, which is set where the byte is `wanted`. They are compared eight at a time.
std::uint64_t matches(const char* bytes, char wanted) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    constexpr std::uint64_t low_bits = 0x7F * ones;
    constexpr std::uint64_t gather = 0x0102040810204080;
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < 64; at += 8) {
        const std::uint64_t unlike = load<std::uint64_t>(bytes + at, std::endian::little) ^
                                     (ones * static_cast<unsigned char>(wanted));
        const std::uint64_t alike = ~(((unlike & low_bits) + low_bits) | unlike | low_bits);
        bits |= ((alike >> 7U) * gather) >> 56U << at;
    }
    return bits;
}

/// Adds the cells of `text`, which has no quotation and lies at `offset` in its row.
void add_ends(GridRow& row, std::string_view text, std::size_t offset, char separator) {
    thread_local std::vector<std::uint32_t> ends;
    ends.resize(std::max(ends.size(), text.size() + 1));
    std::uint32_t* next = ends.data();
    for (std::size_t at = 0; at < text.size(); at += 64) {
        std::array<char, 64> tail{};
        const bool whole = at + 64 <= text.size();
        if (!whole) text.copy(tail.data(), tail.size(), at);
        for (std::uint64_t bits = matches(whole ? &text[at] : tail.data(), separator); bits != 0;
             bits &= bits - 1)
            *next++ =
                static_cast<std::uint32_t>(offset + at + static_cast<std::size_t>(std::countr_zero(bits)));
    }
    *next++ = static_cast<std::uint32_t>(offset + text.size());
    row.ends.insert(row.ends.end(), ends.data(), next);
}

void add_plain(GridRow& row, std::string_view text, char separator) {
    add_ends(row, text, row.owned.size(), separator);
    row.owned.append(text).push_back(separator);
}

bool add_quoted(GridRow& row, std::string_view text, char separator) {
    const auto on_cell = [](void* data, std::size_t size, void* to) {
        static_cast<GridRow*>(to)->add({static_cast<const char*>(data), size});
    };
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, separator);
    csv_set_space_func(&parser, [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
    const bool whole = csv_parse(&parser, text.data(), text.size(), on_cell, nullptr, &row) == text.size() &&
                       csv_fini(&parser, on_cell, nullptr, &row) == 0;
    csv_free(&parser);
    return whole;
}

/// libcsv takes the cells from the first quoted one to the last. The others, which are the bulk of a table of
/// spectra, need only be found. False if a quotation is not closed, or has more text beside it.
bool find_cells(GridRow& row, char separator) {
    const std::string_view text = row.borrowed;
    const std::size_t quote = text.find('"');
    if (quote == std::string_view::npos) {
        add_ends(row, text, 0, separator);
        return true;
    }
    const std::size_t begin = text.rfind(separator, quote) + 1;
    const std::size_t end = std::min(text.find(separator, text.rfind('"')), text.size());
    if (begin > 0) add_plain(row, text.substr(0, begin - 1), separator);
    if (!add_quoted(row, text.substr(begin, end - begin), separator)) return false;
    if (end < text.size()) add_plain(row, text.substr(end + 1), separator);
    return true;
}

/// The one that gives the most rows of one length.
char separator_of(const std::vector<GridRow>& rows) {
    constexpr std::size_t sample_rows = 200;
    char best = ',';
    std::size_t most = 0;
    for (const char candidate : {'\t', ';', ','}) {
        std::map<std::size_t, std::size_t> rows_of_length;
        for (GridRow row : std::span(rows).first(std::min(rows.size(), sample_rows)))
            if (find_cells(row, candidate) && row.size() > 1 && ++rows_of_length[row.size()] > most) {
                most = rows_of_length[row.size()];
                best = candidate;
            }
    }
    return best;
}

std::string csv_cell(std::string_view text) {
    std::string cell = guarded(text);
    if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
    std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
    csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
    return quoted;
}

}  // namespace

Table parse_csv(std::string_view text) {
    // Some instruments' programs end a file with a zero or a Ctrl-Z.
    text = text.substr(0, text.find_last_not_of(std::string_view("\0\x1A", 2)) + 1);
    if (text.substr(0, 4096).contains('\0'))
        fail(ErrorCode::format, "the file is not UTF-8 text; save it again as CSV with the encoding UTF-8");
    Grid grid{rows_of(without_byte_order_mark(text))};
    grid.separator = separator_of(grid.rows);
    each_row(grid.rows.size(), [&](std::size_t index) {
        if (GridRow& row = grid.rows[index]; !find_cells(row, grid.separator))
            fail(ErrorCode::format, "row {} has a stray quotation mark; double it, and quote the whole cell",
                 row.line);
    });
    return table_of(std::move(grid));
}

std::string csv_text(const Table& table, bool with_headings) {
    const std::size_t rows = table.rows();
    std::vector<Column> columns = table.columns;
    if (const Axis& axis = table.axis; axis.size() > 0) {
        if (axis.unit != guess_unit(axis.values) || axis.unit == AxisUnit::index || axis.size() < 3)
            columns.push_back({unit_column, std::vector(rows, unit_name(axis.unit))});
        if (table.quantity != Quantity::unstated)
            columns.push_back({quantity_column, std::vector(rows, quantity_name(table.quantity))});
    }
    std::vector<std::string> lines(rows + 1);
    each_row(lines.size(), [&](std::size_t index) {
        if (index == 0 && !with_headings) return;
        std::string& line = lines[index];
        for (const Column& column : columns)
            line += csv_cell(index == 0 ? column.name : column.cells[index - 1]) + ',';
        const auto values = index == 0 ? std::span(table.axis.values) : table.row(index - 1);
        constexpr std::size_t longest_number = 32;
        thread_local std::string numbers;
        numbers.resize(values.size() * longest_number);
        char* end = numbers.data();
        for (const double value : values)
            end = fmt::format_to(end, FMT_COMPILE("{},"), std::isnan(value) ? std::abs(value) : value);
        line.append(numbers.data(), end);
        if (!line.empty()) line.back() = '\n';
    });
    return join(lines, "");
}

}  // namespace albedo::formats
