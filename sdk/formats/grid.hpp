#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/large_pages.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace albedo::formats {

/// The cells of one line of a table. Each is followed by one byte that is not part of it.
struct GridRow {
    std::size_t size() const { return ends.size(); }

    /// Trimmed, and empty beyond the end of the row.
    [[gnu::always_inline]] std::string_view operator[](std::size_t column) const {
        if (column >= ends.size()) return {};
        const std::size_t start = column == 0 ? 0 : ends[column - 1] + 1;
        const std::string_view cell((owned.empty() ? borrowed.data() : owned.data()) + start,
                                    ends[column] - start);
        const auto is_plain = [](unsigned char letter) { return letter > ' ' && letter < 128; };
        return cell.empty() || (is_plain(cell.front()) && is_plain(cell.back())) ? cell : trim(cell);
    }

    void add(std::string_view cell);

    /// The cells that are not empty, counted no further than `most`.
    std::size_t filled(std::size_t most) const;

    std::size_t line = 0;  ///< As an editor or a spreadsheet counts.
    std::string_view borrowed{};
    std::string owned{};  ///< In place of `borrowed`.
    std::vector<std::uint32_t> ends{};
};

/// The cells of a table, before they have any meaning.
struct Grid {
    std::vector<GridRow> rows{};
    char separator = 0;  ///< 0 for a sheet.
};

/// With the rows as columns. A column's number becomes the `line`.
Grid transposed(const Grid& grid);

template <class T>
void reserve_large(std::vector<T>& values, std::size_t count) {
    values.reserve(count);
    claim_large_pages(values.data(), count * sizeof(T));
}

/// `parallel_for`, in stretches, since one row is too little work to hand out.
template <class Job>
void each_row(std::size_t count, Job job) {
    const std::size_t stretch = count / 256 + 1;
    parallel_for((count + stretch - 1) / stretch, [&](std::size_t part) {
        for (std::size_t index = part * stretch; index < std::min(count, (part + 1) * stretch); ++index)
            job(index);
    });
}

}  // namespace albedo::formats
