#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace albedo {

/// Without surrounding white space, no-break spaces included.
std::string_view trim(std::string_view text);

bool is_utf8(std::string_view text);

std::string from_latin1(std::string_view text);

/// With U+FFFD for whatever is not UTF-8.
std::string with_replacements(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

/// Lowers ASCII letters only, whatever the locale.
std::string lower(std::string_view text);

/// The trimmed pieces between separators.
std::vector<std::string> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& pieces, std::string_view separator = ", ");

/// The whole of `text` as a number with a decimal point, whatever the locale. "nan" is a number.
std::optional<double> parse_number(std::string_view text);

/// Turns decimal commas into points.
std::string with_point(std::string_view text);

}  // namespace albedo
