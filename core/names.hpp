#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace albedo {

/// The words for an enumeration whose values count from 0.
template <class Enum, std::size_t Count>
struct Names {
    std::string_view subject;
    std::array<std::string_view, Count> words;

    std::string of(Enum value) const { return std::string(words.at(static_cast<std::size_t>(value))); }

    Enum parse(std::string_view word) const {
        const auto found = std::ranges::find(words, lower(trim(word)));
        if (found == words.end())
            fail(ErrorCode::usage, "'{}' is not a known {}; use one of: {}", word, subject,
                 join(std::vector<std::string>(words.begin(), words.end())));
        return static_cast<Enum>(found - words.begin());
    }
};

}  // namespace albedo
