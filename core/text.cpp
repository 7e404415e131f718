#include "core/text.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

namespace albedo {

std::string_view trim(std::string_view text) {
    constexpr std::string_view no_break_space = "\xC2\xA0";
    const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    while (!text.empty()) {
        if (is_space(text.front()))
            text.remove_prefix(1);
        else if (is_space(text.back()))
            text.remove_suffix(1);
        else if (text.starts_with(no_break_space))
            text.remove_prefix(no_break_space.size());
        else if (text.ends_with(no_break_space))
            text.remove_suffix(no_break_space.size());
        else
            break;
    }
    return text;
}

bool is_utf8(std::string_view text) {
    using namespace boost::locale::utf;
    for (auto next = text.begin(); next != text.end();)
        if (!is_valid_codepoint(utf_traits<char>::decode(next, text.end()))) return false;
    return true;
}

std::string from_latin1(std::string_view text) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
    return boost::locale::conv::utf_to_utf<char>(std::u32string(bytes, bytes + text.size()));
}

std::string with_replacements(std::string_view text) {
    using Utf8 = boost::locale::utf::utf_traits<char>;
    std::string result;
    for (auto next = text.begin(); next != text.end();) {
        const auto first = next;
        const auto letter = Utf8::decode(next, text.end());
        const bool valid = boost::locale::utf::is_valid_codepoint(letter);
        if (!valid) next = first + 1;
        Utf8::encode(valid ? letter : 0xFFFD, std::back_inserter(result));
    }
    return result;
}

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string lower(std::string_view text) {
    std::string result(text);
    for (char& c : result)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> pieces;
    while (true) {
        const auto end = text.find(separator);
        pieces.emplace_back(trim(text.substr(0, end)));
        if (end == std::string_view::npos) return pieces;
        text.remove_prefix(end + 1);
    }
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    return fmt::to_string(fmt::join(pieces, separator));
}

std::optional<double> parse_number(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

std::string with_point(std::string_view text) {
    std::string result(text);
    std::ranges::replace(result, ',', '.');
    return result;
}

}  // namespace albedo
