// Keeps a spreadsheet from running a cell's text as a formula.
#pragma once

#include <string>
#include <string_view>

#include "core/text.hpp"

namespace albedo::formats {

/// Guards before it count as part of a formula, so that a cell that has one of its own keeps it.
inline bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos && std::string_view("=+-@\t\r").contains(text[first]) &&
           !parse_number(text);
}

inline std::string guarded(std::string_view text) {
    return (looks_like_formula(text) ? "'" : "") + std::string(text);
}

inline std::string_view unguarded(std::string_view cell) {
    return cell.starts_with('\'') && looks_like_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace albedo::formats
