#pragma once

#include <atomic>

#include "console/folder.hpp"
#include "console/news.hpp"
#include "console/runs.hpp"

namespace console {

/// What all parts of the console share.
struct Workspace {
    explicit Workspace(const Path& root) : folder(root) {}

    /// Tells pages that labels or files have changed.
    void note_change() {
        ++changes;
        news.announce();
    }

    Folder folder;
    Runs runs{folder};
    News news;
    std::atomic<int> changes = 0;
};

/// The JSON that tells pages of something, which one thread changes while others read it.
class Bulletin {
public:
    Bulletin(News& news, Json first) : news_(news), json_(std::move(first)) {}

    Json read() const {
        const std::lock_guard lock(mutex_);
        return json_;
    }

    Json operator[](const std::string& name) const {
        const std::lock_guard lock(mutex_);
        return json_.at(name);
    }

    /// Replaces these members, and announces it if that changes anything.
    void post(const Json& members) {
        const std::lock_guard lock(mutex_);
        const std::string before = cli::text_of(json_);
        json_.update(members);
        if (cli::text_of(json_) != before) news_.announce();
    }

private:
    News& news_;
    mutable std::mutex mutex_;
    Json json_;
};

}  // namespace console
