#pragma once

#include "console/routes.hpp"
#include "console/server.hpp"

namespace console {

/// The whole console, which serves for as long as it lives. Its end stores what was captured, and frees the
/// instruments.
class Console {
public:
    Console(const Path& folder, const Access& access);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console();

    std::string url() const { return server_.url(); }
    const Path& folder() const { return workspace_.folder.root(); }

private:
    Routes routes(const std::string& token);
    Json state(const Request& request);

    Workspace workspace_;
    Stations stations_;
    Training training_;
    Server server_;  // Last, so that it ends first.
};

}  // namespace console
