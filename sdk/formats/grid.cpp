#include "formats/grid.hpp"

namespace albedo::formats {

void GridRow::add(std::string_view cell) {
    owned += cell;
    ends.push_back(static_cast<std::uint32_t>(owned.size()));
    owned += ',';
}

std::size_t GridRow::filled(std::size_t most) const {
    std::size_t count = 0;
    for (std::size_t column = 0; column < size() && count < most; ++column)
        count += (*this)[column].empty() ? 0 : 1;
    return count;
}

Grid transposed(const Grid& grid) {
    Grid result{std::vector<GridRow>(grid.rows.front().size()), grid.separator};
    parallel_for(result.rows.size(), [&](std::size_t column) {
        result.rows[column].line = column + 1;
        for (const GridRow& row : grid.rows) result.rows[column].add(row[column]);
    });
    return result;
}

}  // namespace albedo::formats
