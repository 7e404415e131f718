// Programs differ in the namespace prefixes that they write, so elements are found by their local names.
#pragma once

#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "core/fail.hpp"

namespace albedo::formats {

/// The root element.
inline pugi::xml_node parse_xml(pugi::xml_document& document, std::string_view text) {
    const auto result = document.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
    if (!result)
        fail(ErrorCode::format, "its XML is damaged ({}); save the file again", result.description());
    return document.document_element();
}

inline std::string_view local_name(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

inline pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node node) { return local_name(node.name()) == name; });
}

inline std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
    std::vector<pugi::xml_node> found;
    for (const pugi::xml_node node : parent)
        if (local_name(node.name()) == name) found.push_back(node);
    return found;
}

inline std::string attribute(pugi::xml_node node, std::string_view name) {
    return node.find_attribute([&](pugi::xml_attribute each) { return local_name(each.name()) == name; })
        .value();
}

}  // namespace albedo::formats
