// HTTP, and the guards that every request passes.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "console/request.hpp"

namespace console {

struct Access {
    std::string host = "127.0.0.1";  ///< The address to listen on.
    int port = 8765;                 ///< 0 picks a free one.
    std::string token;
    std::vector<std::string> names;  ///< Of this computer, which a request's Host may have.
};

std::string random_token();
std::string read_token(const Path& path);

/// Answers on threads of its own from when it is made until it ends.
class Server {
public:
    Server(const Access& access, std::vector<Route> routes);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    /// Of the page, with the token.
    std::string url() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace console
