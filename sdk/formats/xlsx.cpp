#include "formats/xlsx.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <memory>

#include <fmt/format.h>
#include <zip.h>

#include "formats/grid_table.hpp"
#include "formats/limits.hpp"
#include "formats/xml.hpp"

namespace albedo::formats {
namespace {

using Parts = std::function<std::optional<std::string>(const std::string&)>;

/// Excel's own.
constexpr std::size_t most_columns = 16384;

/// How much larger than its XML a sheet may become, through empty cells and shared texts.
constexpr double sheet_expansion = 16;

std::size_t index_in(std::string_view text) {
    std::size_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

/// The row, from 1, and the column, from 0, of a cell such as "AB12".
std::pair<std::size_t, std::size_t> place_of(std::string_view name) {
    std::size_t column = 0;
    for (; !name.empty() && name.front() >= 'A' && name.front() <= 'Z' && column <= most_columns;
         name.remove_prefix(1))
        column = column * 26 + static_cast<std::size_t>(name.front() - 'A' + 1);
    if (column == 0 || column > most_columns)
        fail(ErrorCode::format, "a cell's address is damaged; save the file again");
    return {index_in(name), column - 1};
}

/// Text in several fonts comes as a list of runs.
std::string text_of(pugi::xml_node item) {
    std::string text = child(item, "t").child_value();
    for (const pugi::xml_node run : children(item, "r")) text += child(run, "t").child_value();
    return text;
}

bool is_date_format(std::size_t id, std::string_view code) {
    char closing = 0;
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (closing != 0)
            closing = code[i] == closing ? '\0' : closing;
        else if (code[i] == '"' || code[i] == '[')
            closing = code[i] == '[' ? ']' : '"';
        else if (std::string_view("\\_*").contains(code[i]))
            ++i;
        else if (std::string_view("ydhsYDHS").contains(code[i]))
            return true;
    }
    return (id >= 14 && id <= 22) || (id >= 45 && id <= 47);
}

class Workbook {
public:
    explicit Workbook(const Parts& parts) : parts_(parts) {
        if (!parts_("xl/workbook.xml"))
            fail(ErrorCode::format,
                 "it is a zip archive, but no Excel workbook; unpack it, or save it as .xlsx or CSV");
        root_ = open(document_, "workbook.xml");
        pugi::xml_document links;
        for (const pugi::xml_node link : children(open(links, "_rels/workbook.xml.rels"), "Relationship")) {
            const std::string target = targets_[attribute(link, "Id")] = attribute(link, "Target");
            if (attribute(link, "Type").ends_with("/sharedStrings")) read_texts(target);
            if (attribute(link, "Type").ends_with("/styles")) read_styles(target);
        }
    }

    /// The largest sheet is the chosen one, unless another has as many columns.
    TableFile read() {
        TableFile file;
        std::vector<std::pair<std::string, Grid>> sheets;
        for (const pugi::xml_node sheet : children(child(root_, "sheets"), "sheet")) {
            const std::string name = with_replacements(attribute(sheet, "name"));
            const std::string state = attribute(sheet, "state");
            if (!state.empty() && state != "visible")
                file.about.notes.push_back(fmt::format("Left out the hidden sheet {}.", name));
            else if (Grid grid = read_sheet(targets_[attribute(sheet, "id")]); !grid.rows.empty())
                sheets.emplace_back(name, std::move(grid));
        }
        if (sheets.empty()) fail(ErrorCode::format, "all of its sheets are empty");
        const auto width = [](const auto& sheet) { return sheet.second.rows.front().size(); };
        const auto largest = std::ranges::max_element(
            sheets, {}, [&](const auto& sheet) { return width(sheet) * sheet.second.rows.size(); });
        const bool clear = std::ranges::count(sheets, width(*largest), width) == 1;
        for (auto& sheet : sheets) try {
                Table table =
                    concerning("sheet " + sheet.first, [&] { return table_of(std::move(sheet.second)); });
                file.blocks.push_back({sheet.first, std::move(table), {}, clear && &sheet == &*largest});
            } catch (const Error& error) {
                if (&sheet == &*largest) throw;
                file.about.notes.push_back(fmt::format("Left out {}.", error.what()));
            }
        return file;
    }

private:
    pugi::xml_node open(pugi::xml_document& document, const std::string& target) {
        const auto xml =
            parts_((std::filesystem::path("xl") / target).lexically_normal().relative_path().string());
        if (!xml)
            fail(ErrorCode::format, "its part {} is missing; save the file again", with_replacements(target));
        xml_bytes_ += xml->size();
        return parse_xml(document, *xml);
    }

    void read_texts(const std::string& target) {
        pugi::xml_document document;
        for (const pugi::xml_node item : children(open(document, target), "si"))
            texts_.push_back(text_of(item));
    }

    void read_styles(const std::string& target) {
        pugi::xml_document document;
        const pugi::xml_node styles = open(document, target);
        Parameters codes;
        for (const pugi::xml_node format : children(child(styles, "numFmts"), "numFmt"))
            codes[attribute(format, "numFmtId")] = attribute(format, "formatCode");
        for (const pugi::xml_node style : children(child(styles, "cellXfs"), "xf")) {
            const std::string id = attribute(style, "numFmtId");
            is_date_.push_back(is_date_format(index_in(id), value_of(codes, id)));
        }
    }

    /// A date is stored as a number of days, which must not pass for a measurement.
    std::string date_text(double days) const {
        using namespace std::chrono;
        const std::string system = attribute(child(root_, "workbookPr"), "date1904");
        const sys_days origin = system == "1" || system == "true" ? 1904y / 1 / 1 : 1899y / 12 / 30;
        const sys_seconds time = origin + seconds(std::llround(days * 86400));
        const year_month_day day(floor<std::chrono::days>(time));
        const hh_mm_ss clock(time - sys_days(day));
        const std::string date =
            fmt::format("{}-{:02}-{:02}", static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                        static_cast<unsigned>(day.day()));
        const std::string hour = fmt::format("{:02}:{:02}:{:02}", clock.hours().count(),
                                             clock.minutes().count(), clock.seconds().count());
        return days < 1 ? hour : clock.to_duration() == 0s ? date : date + ' ' + hour;
    }

    std::string cell_text(pugi::xml_node cell) const {
        const std::string type = attribute(cell, "t");
        std::string value = child(cell, "v").child_value();
        if (type == "inlineStr") return text_of(child(cell, "is"));
        if (value.empty()) {
            if (child(cell, "f") && type != "str")
                fail(
                    ErrorCode::format,
                    "the formula in cell {} has no stored result; open the file in a spreadsheet and save it",
                    with_replacements(attribute(cell, "r")));
            return "";
        }
        if (type == "b") return value == "0" ? "FALSE" : "TRUE";
        if (type == "s") {
            if (index_in(value) >= texts_.size())
                fail(ErrorCode::format, "a cell's text is missing; save the file again");
            return texts_[index_in(value)];
        }
        const auto number = type.empty() || type == "n" ? parse_number(value) : std::nullopt;
        if (!number) return value;
        const std::size_t style = index_in(attribute(cell, "s"));
        const bool is_date = style < is_date_.size() && is_date_[style] && *number >= 0 && *number < 3e6;
        return is_date ? date_text(*number) : fmt::format("{}", *number);
    }

    /// A label in cells that were merged down a column is stored once, and holds for each of those rows.
    static std::multimap<std::size_t, std::pair<std::size_t, std::size_t>> merged_columns(
        pugi::xml_node sheet) {
        std::multimap<std::size_t, std::pair<std::size_t, std::size_t>> column_and_last_row;
        for (const pugi::xml_node merged : children(child(sheet, "mergeCells"), "mergeCell")) {
            const std::vector<std::string> corners = split(attribute(merged, "ref"), ':');
            const auto [top, left] = place_of(corners.front());
            if (const auto [bottom, right] = place_of(corners.back()); left == right)
                column_and_last_row.emplace(top, std::pair(left, bottom));
        }
        return column_and_last_row;
    }

    Grid read_sheet(const std::string& target) {
        pugi::xml_document document;
        const pugi::xml_node sheet = open(document, target);
        const auto merged = merged_columns(sheet);
        std::map<std::size_t, std::pair<std::size_t, std::string>> carried;
        Grid grid;
        std::size_t line = 0;
        std::size_t widest = 0;
        for (const pugi::xml_node row : children(child(sheet, "sheetData"), "row")) {
            line = row.attribute("r") ? index_in(attribute(row, "r")) : line + 1;
            std::map<std::size_t, std::string> cells;
            for (std::size_t column = 0; const pugi::xml_node cell : children(row, "c")) {
                if (cell.attribute("r")) column = place_of(attribute(cell, "r")).second;
                if (std::string text = cell_text(cell); !text.empty())
                    spend((cells[column] = std::move(text)).size());
                ++column;
            }
            if (cells.empty()) continue;
            for (auto [each, end] = merged.equal_range(line); each != end; ++each)
                carried[each->second.first] = {each->second.second, cells[each->second.first]};
            std::erase_if(carried, [&](const auto& each) { return each.second.first < line; });
            for (const auto& [column, label] : carried) spend((cells[column] = label.second).size() + 1);
            GridRow& added = grid.rows.emplace_back(GridRow{line});
            for (const auto& [column, text] : cells) {
                pad(added, column);
                added.add(text);
            }
            widest = std::max(widest, added.size());
        }
        for (GridRow& row : grid.rows) pad(row, widest);
        return grid;
    }

    void pad(GridRow& row, std::size_t size) {
        spend(size - row.size());
        while (row.size() < size) row.add("");
    }

    void spend(std::size_t bytes) {
        check_claim(static_cast<double>(spent_ += bytes), xml_bytes_, sheet_expansion);
    }

    const Parts& parts_;
    std::size_t xml_bytes_ = 0;
    std::size_t spent_ = 0;
    pugi::xml_document document_;
    pugi::xml_node root_;
    Parameters targets_;
    std::vector<std::string> texts_;
    std::vector<bool> is_date_;
};

}  // namespace

TableFile parse_workbook(const Parts& part) {
    return Workbook(part).read();
}

TableFile parse_xlsx(std::string_view bytes) {
    const auto damaged = [] {
        fail(ErrorCode::format, "its zip archive is damaged or cut short; copy or save the file again");
    };
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open_from_source(source, ZIP_RDONLY, nullptr),
                                                           zip_discard);
    if (!archive) {
        zip_source_free(source);
        damaged();
    }
    std::size_t unpacked = 0;
    return parse_workbook([&](const std::string& name) -> std::optional<std::string> {
        zip_stat_t entry{};
        if (zip_stat(archive.get(), name.c_str(), ZIP_FL_NOCASE, &entry) != 0) return std::nullopt;
        check_claim(static_cast<double>(unpacked) + static_cast<double>(entry.size), bytes.size(),
                    limits::deflation);
        unpacked += entry.size;
        if (unpacked > limits::file_bytes) fail(ErrorCode::format, "it unpacks to over 4 GB; split it");
        const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
            zip_fopen_index(archive.get(), entry.index, 0), zip_fclose);
        // Only reading past the end has the checksum tested.
        std::string xml(entry.size + 1, '\0');
        if (!file || zip_fread(file.get(), xml.data(), entry.size) != static_cast<zip_int64_t>(entry.size) ||
            zip_fread(file.get(), &xml.back(), 1) != 0)
            damaged();
        xml.pop_back();
        return xml;
    });
}

}  // namespace albedo::formats
