// The files that are compiled into the program.
#include <algorithm>

#include "console/routes.hpp"

namespace console {
namespace {

struct File {
    std::string_view name;
    std::string_view content;
};

constexpr File files[] = {
#include "console_files.inc"
};

Reply file_named(const std::string& name) {
    const File* found = std::ranges::find(files, name, &File::name);
    if (found == std::end(files)) throw Refusal(Status::not_found, "the page has no file " + name);
    return {content_type(name), std::string(found->content)};
}

}  // namespace

Reply openapi() {
    return file_named("openapi.json");
}

Routes page_routes(const std::string& token) {
    const auto page = [token](const Request&) {
        constexpr std::string_view mark = "{token}";
        Reply reply = file_named("index.html");
        for (std::size_t at = 0; (at = reply.body.find(mark, at)) != std::string::npos;)
            reply.body.replace(at, mark.size(), token);
        return reply;
    };
    return {{"GET", "/", page}, {"GET", "/page/{token}/{file}", [](const Request& request) {
                                     return file_named(request.text("file"));
                                 }}};
}

}  // namespace console
