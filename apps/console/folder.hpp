#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "console/request.hpp"

namespace console {

/// The console's folder. Every name that a request gives becomes a path here, or not at all.
class Folder {
public:
    /// Makes it if need be.
    explicit Folder(const Path& root);

    const Path& root() const { return root_; }

    /// Of something directly inside, which may not exist yet. Refuses a name that could lead elsewhere, and
    /// whatever is or holds a symbolic link.
    Path path(const std::string& name) const;

    /// The same for a file that must exist and have that extension.
    Path file(const std::string& name, const std::string& extension) const;

    /// Of all that `path` would not refuse by its own name or kind, sorted.
    std::vector<std::string> names() const;

    /// An instrument's address, with the files that it names looked for here.
    std::string address(const std::string& given) const;

    albedo::Model model(const std::string& name) const;

    /// Keeps an uploaded file. Another of that name is never replaced.
    void store(const std::string& name, const std::string& bytes) const;

    /// A path with that name, for a file that is gone with the last copy of the result.
    std::shared_ptr<const Path> scratch(const std::string& name) const;

    /// What the console keeps from one start to the next, or null.
    Json recall(const std::string& topic, const std::string& key) const;
    void remember(const std::string& topic, const std::string& key, const Json& value);

private:
    /// On the disk when this returns.
    std::shared_ptr<const Path> written_aside(const std::string& name, const std::string& bytes) const;

    Path root_;
    mutable std::mutex mutex_;
    Json memory_ = Json::object();
};

}  // namespace console
