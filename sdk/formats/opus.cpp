#include "formats/opus.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/columns.hpp"
#include "formats/bytes.hpp"
#include "formats/headings.hpp"
#include "formats/limits.hpp"

namespace albedo::formats {
namespace {

/// OPUS itself makes room for 40 at a time.
constexpr std::size_t most_entries = 4096;

enum Role : unsigned { sample = 1, reference = 2, result = 3 };
enum Form : unsigned { plain = 0, information = 1, series = 2, compact = 4, text = 5 };

/// The bits of its type say what a block is.
struct Entry {
    std::uint32_t type;
    std::size_t offset;
    Bytes bytes;

    unsigned part() const { return type & 3U; }
    unsigned role() const { return type >> 2U & 3U; }
    unsigned parameter_set() const { return type >> 4U & 63U; }
    unsigned data_kind() const { return type >> 10U & 31U; }
    unsigned channel() const { return type >> 15U & 3U; }
    unsigned derivative() const { return type >> 17U & 3U; }
    unsigned form() const { return type >> 19U & 7U; }

    bool is_status() const { return parameter_set() == 1; }
    bool is_data() const { return parameter_set() == 0 && data_kind() != 0 && data_kind() != 13; }

    /// What a block of data and the block of its status have in common.
    std::uint32_t subject() const { return type & 0x3FFC0FU; }
};

struct DataKind {
    unsigned code;
    std::string_view name;
    Quantity quantity;
};

constexpr std::array<DataKind, 18> data_kinds{{
    {1, "Sc", Quantity::counts},
    {2, "Ig", Quantity::counts},
    {3, "Ph", Quantity::other},
    {4, "AB", Quantity::absorbance},
    {5, "TR", Quantity::transmittance},
    {6, "KM", Quantity::kubelka_munk},
    {7, "Trace", Quantity::other},
    {8, "GcIg", Quantity::counts},
    {9, "GcSc", Quantity::counts},
    {10, "Raman", Quantity::other},
    {11, "Emission", Quantity::other},
    {12, "Refl", Quantity::reflectance},
    {14, "Pw", Quantity::counts},
    {15, "LogRefl", Quantity::absorbance},
    {16, "ATR", Quantity::other},
    {17, "PAS", Quantity::other},
    {18, "ArithTR", Quantity::unstated},
    {19, "ArithAB", Quantity::unstated},
}};

constexpr unsigned match_kind = 22;

DataKind kind_of(const Entry& entry) {
    const auto* found = std::ranges::find(data_kinds, entry.data_kind(), &DataKind::code);
    if (found != data_kinds.end()) return *found;
    return {entry.data_kind(), entry.data_kind() == match_kind ? "Match" : "Data", Quantity::other};
}

std::string name_of(const Entry& entry) {
    std::string name(kind_of(entry).name);
    name += entry.role() == sample ? "Sm" : entry.role() == reference ? "Rf" : "";
    if (entry.part() == 1 || entry.part() == 2) name += entry.part() == 1 ? "_real" : "_imaginary";
    if (entry.derivative() > 0) name += fmt::format("_derivative{}", entry.derivative());
    if (entry.channel() > 0) name += fmt::format("_channel{}", entry.channel() + 1);
    if (entry.form() == series) name += "_series";
    return name;
}

/// Lower for what a user would rather call the file's spectrum.
int rank_of(const Entry& entry) {
    const bool aside = entry.data_kind() == 3 || entry.data_kind() == 7 || entry.data_kind() >= match_kind;
    return (aside ? 32 : 0) + (entry.data_kind() == 2 ? 16 : 0) +
           (entry.role() == reference ? 8
            : entry.role() == sample  ? 4
                                      : 0) +
           (entry.derivative() > 0 ? 2 : 0) + (entry.channel() > 0 ? 1 : 0);
}

std::vector<Entry> read_directory(const Bytes& file) {
    const Bytes directory = file.part(file.get<std::uint32_t>(12), file.get<std::uint32_t>(16), 12);
    std::vector<Entry> entries;
    double total = 0;
    for (std::size_t at = 0; at < directory.size() && directory.get<std::uint32_t>(at + 8) != 0; at += 12) {
        const auto type = directory.get<std::uint32_t>(at);
        const auto offset = directory.get<std::uint32_t>(at + 8);
        if (type == 0) continue;  // It was deleted.
        entries.push_back({type, offset, file.part(offset, directory.get<std::uint32_t>(at + 4), 4)});
        check_claim(total += static_cast<double>(entries.back().bytes.size()), file.size(), 2);
        if (entries.size() > most_entries) fail(ErrorCode::format, "it has over {} blocks", most_entries);
    }
    // Whatever is changed is written anew at the end, so the latest comes first here.
    std::ranges::stable_sort(entries, std::greater(), &Entry::offset);
    return entries;
}

Parameters read_parameters(const Bytes& block) {
    Parameters parameters;
    for (std::size_t at = 0; at + 8 <= block.size();) {
        const std::string name = block.part(at, 3).text();
        if (name == "END" || name.empty()) break;
        const auto type = block.get<std::uint16_t>(at + 4);
        const Bytes value = block.part(at + 8, block.get<std::uint16_t>(at + 6), 2);
        parameters[name] = type == 0   ? std::to_string(value.get<std::int32_t>(0))
                           : type == 1 ? fmt::format("{}", value.get<double>(0))
                                       : value.text();
        at += 8 + value.size();
    }
    return parameters;
}

std::string read_history(const Bytes& block) {
    std::vector<std::string> lines = split(from_latin1(block.view()), '\0');
    std::erase(lines, "");
    return join(lines, "\n");
}

double number(const Parameters& status, const std::string& name) {
    const auto value = parse_number(value_of(status, name));
    if (!value || !std::isfinite(*value))
        fail(ErrorCode::format, "its parameter {} is missing or damaged", name);
    return *value;
}

bool fits(const Entry& data, const Parameters& status) {
    const double points = parse_number(value_of(status, "NPT")).value_or(0);
    return points >= 1 && 4 * points <= static_cast<double>(data.bytes.size());
}

std::vector<double> read_values(const Entry& data, const Parameters& status) {
    const auto points = static_cast<std::size_t>(number(status, "NPT"));
    const double factor = status.contains("CSF") ? number(status, "CSF") : 1;
    const auto read = [&](const Bytes& bytes, std::size_t offset) {
        return value_of(status, "DPF") == "2" ? bytes.numbers<std::int32_t>(offset, points, factor)
                                              : bytes.numbers<float>(offset, points, factor);
    };
    if (data.form() != series)
        return read(data.bytes, data.form() == compact ? data.bytes.size() - 4 * points : 0);
    // Each spectrum of a series is followed by a record of its own.
    const std::size_t size = data.bytes.get<std::uint32_t>(12);
    const std::size_t stride = size + data.bytes.get<std::uint32_t>(16);
    std::vector<double> values;
    for (std::size_t index = 0; index < data.bytes.get<std::uint32_t>(4); ++index) {
        const auto spectrum =
            read(data.bytes.part(data.bytes.get<std::uint32_t>(8) + index * stride, size), 0);
        values.insert(values.end(), spectrum.begin(), spectrum.end());
    }
    return values;
}

Table read_data(const Entry& data, const Parameters& status) {
    const std::string unit = value_of(status, "DXU");
    const std::string words = unit == "WN" || (unit.empty() && data.data_kind() != 2) ? "1/cm"
                              : unit == "MI"                                          ? "um"
                              : unit == "NM"                                          ? "nm"
                                                                                      : "";
    Axis axis = axis_in(data.data_kind() == 10 ? "" : words,
                        evenly_spaced(number(status, "FXV"), number(status, "LXV"),
                                      static_cast<std::size_t>(number(status, "NPT"))));
    return spectra_on(std::move(axis), data.derivative() > 0 ? Quantity::other : kind_of(data).quantity,
                      read_values(data, status));
}

struct Status {
    const Entry* entry;
    Parameters parameters;
    bool taken = false;
};

/// Where a file has several blocks of one kind, the extremes that a status records tell whose it is.
Status* status_of(const Entry& data, std::vector<Status>& statuses) {
    std::vector<Status*> candidates;
    for (Status& status : statuses)
        if (!status.taken && status.entry->subject() == data.subject() && fits(data, status.parameters))
            candidates.push_back(&status);
    if (candidates.size() < 2) return candidates.empty() ? nullptr : candidates.front();
    const auto misfit = [&](const Status* status) {
        const std::vector<double> values = read_values(data, status->parameters);
        const auto near = [&](const char* name, double value) {
            return std::abs(parse_number(value_of(status->parameters, name)).value_or(0) - value) <=
                   1e-6 * std::abs(value);
        };
        const bool agrees =
            !values.empty() && near("MNY", std::ranges::min(values)) && near("MXY", std::ranges::max(values));
        return (agrees ? 0 : 2) + (status->entry->type >> 22U == data.type >> 22U ? 0 : 1);
    };
    Status* best = *std::ranges::min_element(candidates, {}, misfit);
    return misfit(best) < 3 ? best : nullptr;
}

void add_conditions(Table& table, const Parameters& parameters) {
    for (const auto& [column, name] :
         {std::pair(columns::resolution, "RES"), {columns::instrument, "INS"}, {"title", "SNM"}})
        if (const std::string value = value_of(parameters, name); !value.empty())
            add_column(table, column, value);
}

}  // namespace

TableFile parse_opus(std::string_view bytes) {
    const std::vector<Entry> entries = read_directory(Bytes(bytes));
    TableFile file;
    Parameters of_reference;
    std::vector<Status> statuses;
    std::vector<const Entry*> data;
    std::size_t unread = 0;
    for (const Entry& entry : entries) {
        if (entry.is_status())
            statuses.push_back({&entry, read_parameters(entry.bytes)});
        else if (entry.parameter_set() != 0 || (entry.data_kind() == 0 && entry.form() == information))
            (entry.role() == reference ? of_reference : file.about.parameters)
                .merge(read_parameters(entry.bytes));
        else if (entry.data_kind() == 0 && entry.form() == text)
            file.about.parameters.emplace("history", read_history(entry.bytes));
        else if (entry.is_data())
            data.push_back(&entry);
        else
            unread += entry.data_kind() == 0 ? 1 : 0;
    }
    std::ranges::stable_sort(data, {}, [](const Entry* entry) { return rank_of(*entry); });
    std::map<std::string, int> times_named;
    for (const Entry* entry : data) {
        Status* status = status_of(*entry, statuses);
        std::string name = name_of(*entry);
        if (!status) {
            const bool is_report = entry->form() != plain && entry->form() != series;
            unread += is_report ? 1 : 0;
            if (!is_report)
                file.about.notes.push_back(fmt::format("Left out a block {} that no parameters fit.", name));
            continue;
        }
        status->taken = true;
        if (const int times = ++times_named[name]; times > 1) name += fmt::format("_{}", times);
        TableBlock& block = file.blocks.emplace_back(TableBlock{
            name, concerning("block " + name, [&] { return read_data(*entry, status->parameters); }),
            status->parameters, file.blocks.empty() && file.about.notes.empty()});
        if (entry->role() == reference) block.parameters.insert(of_reference.begin(), of_reference.end());
        add_conditions(block.table, block.parameters);
        add_conditions(block.table, file.about.parameters);
    }
    if (file.blocks.empty())
        fail(ErrorCode::format, "it holds no spectrum; it may be a method or a report of OPUS");
    if (unread > 0) file.about.parameters["unread reports and pictures"] = std::to_string(unread);
    return file;
}

}  // namespace albedo::formats
