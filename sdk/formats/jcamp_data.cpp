#include "formats/jcamp_data.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"

namespace albedo::formats {
namespace {

enum class Kind { value, difference, repeat };

struct Token {
    Kind kind;
    double value;
};

/// A letter stands for a number's kind, its sign and its first digit.
struct Alphabet {
    std::string_view letters;
    int first_digit;
    Kind kind;
    double sign;
};

constexpr std::array<Alphabet, 5> alphabets{{{"@ABCDEFGHI", 0, Kind::value, 1},
                                             {"abcdefghi", 1, Kind::value, -1},
                                             {"%JKLMNOPQR", 0, Kind::difference, 1},
                                             {"jklmnopqr", 1, Kind::difference, -1},
                                             {"STUVWXYZs", 1, Kind::repeat, 1}}};

constexpr std::string_view digits = "0123456789.";
constexpr std::string_view separators = " \t,;()";

[[noreturn]] void bad_line(const JcampLine& line, std::string_view cause) {
    fail(ErrorCode::format, "line {}: {}; the file is damaged, so copy or export it again", line.number,
         cause);
}

std::vector<Token> tokens_of(const JcampLine& line, std::string_view text) {
    // E is a digit as well as the mark of an exponent. Without a sign it is the mark only among plain
    // numbers.
    const bool plain = text.find_first_not_of(" \t,;()0123456789.+-Ee?") == std::string_view::npos &&
                       text.find_first_of(separators) != std::string_view::npos;
    const auto past_digits = [&](std::size_t from) {
        return std::min(text.find_first_not_of(digits, from), text.size());
    };
    std::vector<Token> tokens;
    for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;) {
        const std::string_view first = text.substr(at, 1);
        if (first == "?") {
            tokens.push_back({Kind::value, not_a_number});
            ++at;
            continue;
        }
        std::size_t end = past_digits(at + 1);
        const auto* alphabet = std::ranges::find_if(
            alphabets, [&](const Alphabet& each) { return each.letters.contains(first); });
        const bool coded = alphabet != alphabets.end();
        if (!coded && end + 1 < text.size() && std::string_view("Ee").contains(text[end]) &&
            std::string_view(plain ? "+-0123456789" : "+-").contains(text[end + 1]))
            end = past_digits(end + 2);
        std::string number(text.substr(at, end - at));
        if (coded)
            number.front() = static_cast<char>('0' + alphabet->first_digit +
                                               static_cast<int>(alphabet->letters.find(first)));
        const auto value = parse_number(number);
        if (!value) bad_line(line, fmt::format("'{}' is not a number", with_replacements(number)));
        tokens.push_back(coded ? Token{alphabet->kind, alphabet->sign * *value} : Token{Kind::value, *value});
        at = end;
    }
    return tokens;
}

}  // namespace

JcampOrdinates read_ordinates(std::span<const JcampLine> lines, std::size_t count, bool decimal_commas) {
    JcampOrdinates result;
    std::vector<double>& values = result.values;
    values.reserve(count);
    bool after_difference = false;
    for (const JcampLine& line : lines) {
        const std::vector<Token> tokens =
            tokens_of(line, decimal_commas ? with_point(line.text) : std::string(line.text));
        if (tokens.size() < 2) continue;
        if (tokens[0].kind != Kind::value || tokens[1].kind != Kind::value)
            bad_line(line, "it does not begin with an x and a y");
        // After a difference, the next line begins with the same value again, as a check. Some programs write
        // 0 in place of the very last one.
        const bool repeats = after_difference;
        const bool closing = values.size() == count && tokens.size() == 2 && tokens[1].value == 0;
        if (repeats && !closing &&
            !(std::abs(tokens[1].value - values.back()) <= 1e-6 * std::abs(values.back()) + 1e-9))
            bad_line(line, fmt::format("its check value is {}, and the line before ends on {}",
                                       tokens[1].value, values.back()));
        if (!closing)
            result.marks.push_back({line.number, tokens[0].value, values.size() - (repeats ? 1 : 0)});

        Token last = tokens[1];
        for (const Token& token : std::span(tokens).subspan(repeats ? 2 : 1)) {
            const double times = token.kind == Kind::repeat ? token.value - 1 : 1;
            if (token.kind != Kind::repeat) last = token;
            if (times != std::floor(times) || times > static_cast<double>(count - values.size()))
                bad_line(line, fmt::format("there are more than the {} points that the header gives", count));
            for (auto left = static_cast<std::size_t>(times); left > 0; --left)
                values.push_back(last.value + (last.kind == Kind::difference ? values.back() : 0));
        }
        after_difference = last.kind == Kind::difference;
    }
    if (values.size() != count)
        fail(ErrorCode::format,
             "a spectrum has {} of the {} points that its header gives; the file is damaged or cut short",
             values.size(), count);
    return result;
}

std::vector<double> read_groups(std::span<const JcampLine> lines) {
    std::vector<double> values;
    for (const JcampLine& line : lines)
        for (const Token& token : tokens_of(line, line.text)) {
            if (token.kind != Kind::value) bad_line(line, "pairs of x and y cannot be compressed");
            values.push_back(token.value);
        }
    return values;
}

}  // namespace albedo::formats
