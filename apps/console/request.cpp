#include "console/request.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

namespace console {
namespace {

int whole(double value, const std::string& name) {
    if (!(value >= 0 && value <= 2e9 && value == std::floor(value)))
        throw Error(ErrorCode::usage,
                    fmt::format("{} must be a whole number from 0, and not {}", name, value));
    return static_cast<int>(value);
}

}  // namespace

Members::Members(Json object, std::initializer_list<std::string_view> known) : object_(std::move(object)) {
    if (!object_.is_object()) throw Error(ErrorCode::usage, "a JSON object is needed");
    for (const auto& member : object_.items())
        if (!std::ranges::contains(known, member.key()))
            throw Error(ErrorCode::usage, fmt::format("there is no member '{}'; the object may have: {}",
                                                      member.key(), fmt::join(known, ", ")));
}

Json Members::member(const std::string& name, bool (Json::*fits)() const noexcept, const char* kind,
                     Json otherwise) const {
    const auto found = object_.find(name);
    if (found == object_.end() || found->is_null()) return otherwise;
    if (!((*found).*fits)()) throw Error(ErrorCode::usage, fmt::format("{} must be {}", name, kind));
    return *found;
}

std::string Members::text(const std::string& name, const std::string& otherwise) const {
    return plain(member(name, &Json::is_string, "text", otherwise));
}

bool Members::flag(const std::string& name, bool otherwise) const {
    return member(name, &Json::is_boolean, "true or false", otherwise);
}

double Members::number(const std::string& name, double otherwise) const {
    return member(name, &Json::is_number, "a number", otherwise);
}

int Members::count(const std::string& name, int otherwise) const {
    return whole(number(name, otherwise), name);
}

std::vector<std::string> Members::texts(const std::string& name) const {
    const Json all = list(name);
    if (!std::ranges::all_of(all, &Json::is_string))
        throw Error(ErrorCode::usage, name + " must be a list of texts");
    return all;
}

Json Members::list(const std::string& name) const {
    return member(name, &Json::is_array, "a list", Json::array());
}

Json Members::object(const std::string& name) const {
    return member(name, &Json::is_object, "an object", Json::object());
}

std::string Request::text(const std::string& name) const {
    return parameters.contains(name) ? parameters.at(name) : "";
}

double Request::number(const std::string& name, double otherwise) const {
    return text(name).empty() ? otherwise : number_in(text(name), name);
}

int Request::count(const std::string& name, int otherwise) const {
    return text(name).empty() ? otherwise : whole(number(name), name);
}

Members Request::members(std::initializer_list<std::string_view> known) const {
    // Copying a value recurses as deep as it is nested.
    const auto check_depth = [](int depth, Json::parse_event_t, Json&) {
        if (depth > 8) throw Error(ErrorCode::usage, "the JSON is nested too deeply");
        return true;
    };
    try {
        return {body.empty() ? Json::object() : Json::parse(body, check_depth), known};
    } catch (const Json::exception& error) {
        throw Error(ErrorCode::usage, fmt::format("the request is not JSON: {}", error.what()));
    }
}

Reply Reply::of_file(const Path& path, std::shared_ptr<const void> owner) {
    if (!std::filesystem::is_regular_file(path))
        throw Refusal(Status::not_found, "there is no file " + path.filename().string());
    Reply reply(content_type(path), "");
    reply.file = path;
    reply.owner = std::move(owner);
    return reply;
}

std::string content_type(const Path& name) {
    static const std::map<Path, std::string> types{{".css", "text/css; charset=utf-8"},
                                                   {".csv", "text/csv; charset=utf-8"},
                                                   {".html", "text/html; charset=utf-8"},
                                                   {".js", "text/javascript; charset=utf-8"},
                                                   {".json", "application/json"},
                                                   {".png", "image/png"},
                                                   {".svg", "image/svg+xml"}};
    return types.contains(name.extension()) ? types.at(name.extension()) : "application/octet-stream";
}

std::vector<std::string> pieces_of(const std::string& text, char separator) {
    std::vector<std::string> pieces(1);
    for (const char letter : text)
        if (letter == separator)
            pieces.emplace_back();
        else
            pieces.back() += letter;
    return pieces;
}

double number_in(const std::string& text, const std::string& name) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
        throw Error(ErrorCode::usage, fmt::format("{} must be a number, and not '{}'", name, text));
    return value;
}

std::string plain(std::string text) {
    if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; }))
        throw Error(ErrorCode::usage, "names and labels cannot hold tabs, line breaks or the like");
    return text;
}

}  // namespace console
