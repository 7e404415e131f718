// What the API's routes take and give, apart from how it travels.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "results/results.hpp"

namespace console {

using albedo::Error;
using albedo::ErrorCode;
using cli::Json;
using Path = std::filesystem::path;

enum class Status {
    bad_request = 400,
    no_token = 401,
    forbidden = 403,
    not_found = 404,
    conflict = 409,
    too_large = 413,
    failed = 500,
};

/// An error that chooses its HTTP status.
struct Refusal : Error {
    Refusal(Status answer, const std::string& message) : Error(ErrorCode::usage, message), status(answer) {}

    Status status;
};

/// A JSON object of a request. A member that is unknown or of the wrong type is refused, and one that is
/// missing or null has its default.
class Members {
public:
    Members(Json object, std::initializer_list<std::string_view> known);

    std::string text(const std::string& name, const std::string& otherwise = "") const;
    bool flag(const std::string& name, bool otherwise = false) const;
    double number(const std::string& name, double otherwise = 0) const;

    /// A whole number from 0.
    int count(const std::string& name, int otherwise = 0) const;

    std::vector<std::string> texts(const std::string& name) const;
    Json list(const std::string& name) const;
    Json object(const std::string& name) const;

private:
    Json member(const std::string& name, bool (Json::*fits)() const noexcept, const char* kind,
                Json otherwise) const;

    Json object_;
};

struct Request {
    std::map<std::string, std::string> parameters;  ///< Of the path and of the query.
    std::string body;

    std::string text(const std::string& name) const;
    bool flag(const std::string& name) const { return text(name) == "true"; }
    double number(const std::string& name, double otherwise = 0) const;

    /// A whole number from 0.
    int count(const std::string& name, int otherwise = 0) const;

    Members members(std::initializer_list<std::string_view> known) const;
};

struct Reply {
    Reply(const Json& json) : type("application/json"), body(cli::text_of(json)) {}
    Reply(std::string content_type, std::string content)
        : type(std::move(content_type)), body(std::move(content)) {}

    /// A page is shown, and any other file is saved by that name. `owner` lives until it has been sent.
    static Reply of_file(const Path& path, std::shared_ptr<const void> owner = nullptr);

    std::string type;
    std::string body;
    Path file;
    std::shared_ptr<const void> owner;
};

struct Route {
    std::string method;
    std::string path;  ///< A part in braces is a parameter.
    std::function<Reply(const Request&)> answer;
    std::size_t most_bytes = std::size_t{1} << 20;
};

/// By the extension.
std::string content_type(const Path& name);

std::vector<std::string> pieces_of(const std::string& text, char separator);

/// The whole of the text as a finite number.
double number_in(const std::string& text, const std::string& name);

/// Throws if the text has a control character, which no page, plot or table could show.
std::string plain(std::string text);

}  // namespace console
