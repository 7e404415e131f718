#include "sdk/storage/journal.hpp"

#include <cmath>

#include "core/text.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo::storage {

void Journal::mend() {
    if (const std::string text = read_file(path_); !text.empty() && !text.ends_with('\n')) file_.append("\n");
}

void Journal::append(const Json& content) {
    Json line{{"time", iso_time(seconds_since_1970())}};
    line.update(content);
    const std::lock_guard lock(mutex_);
    // It may quote what a device sent.
    file_.append(line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

void Journal::each_line(const Path& path, const std::function<void(const Json&)>& visit) {
    std::error_code ignored;
    for (const std::string& text :
         split(std::filesystem::exists(path, ignored) ? read_file(path) : "", '\n')) {
        try {
            visit(Json::parse(text));
        } catch (const Json::exception&) {
            // A torn line.
        }
    }
}

void Journal::record(const std::string& event, std::size_t capture, const std::string& detail) {
    append({{"capture", capture}, {"event", event}, {"detail", detail}});
}

void Journal::describe(const Path& path, RunInfo& info) {
    bool stopped = false;
    each_line(path, [&](const Json& line) {
        const std::string event = line.at("event");
        const std::string detail = line.at("detail");
        if (event == "gap") info.gaps.push_back({line.at("capture"), line.at("time"), detail});
        if (event == "start")
            info.planned =
                static_cast<std::size_t>(std::fmin(std::fmax(parse_number(detail).value_or(0), 0), 1e15));
        if (event == "start" || event == "end") info.failure = event == "end" ? detail : "";
        stopped = event == "end" && detail.empty();
    });
    const bool complete = info.planned > 0 ? info.captures >= info.planned : stopped;
    info.state = complete ? "complete" : AppendFile::is_held(path) ? "running" : "interrupted";
}

}  // namespace albedo::storage
