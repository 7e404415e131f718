// Everything that parses a file's bytes, for the fuzzers and for the seeded tests alike.
#pragma once

#include <map>

#include "formats/content.hpp"
#include "parsers/targets.hpp"

namespace albedo::test {

/// An ENVI header and its data, or the parts of a workbook, stand in one input with this between them.
inline constexpr std::string_view between_parts = "<|>";

std::string joined_parts(const std::map<std::string, std::string>& parts);
formats::TableFile parse_joined_workbook(std::string_view input);
formats::CubeSource parse_joined_envi(std::string_view input);

std::vector<ParserTarget> file_targets();

inline std::vector<ParserTarget> parser_targets() {
    std::vector<ParserTarget> all = device_targets();
    for (const ParserTarget& target : file_targets()) all.push_back(target);
    return all;
}

}  // namespace albedo::test
