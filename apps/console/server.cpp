#include "console/server.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <future>

#include <fmt/format.h>
#include <httplib.h>
#include <unistd.h>

namespace console {
namespace {

/// Each open page keeps one of them waiting for news.
constexpr std::size_t threads = 32;

/// With its developer tools open, Chromium counts a picture that it already has as a connection.
constexpr auto page_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self' "
    "data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// A report has its styles and pictures within it, and runs nothing.
constexpr auto file_policy =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

bool is_url_letter(unsigned char letter) {
    return (letter < 128 && std::isalnum(letter) != 0) || letter == '-' || letter == '_';
}

std::string lowered(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

/// In a time that does not tell how much of it was right.
bool same_secret(const std::string& given, const std::string& secret) {
    unsigned difference = given.size() == secret.size() ? 0 : 1;
    for (std::size_t i = 0; i < given.size(); ++i)
        difference |= static_cast<unsigned char>(given[i] ^ secret[i % secret.size()]);
    return difference == 0;
}

std::string without_port(const std::string& host) {
    return host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
}

/// Adds the path's parameters if it fits the route's.
bool match(const Route& route, const std::string& path, Request& request) {
    const std::vector<std::string> wanted = pieces_of(route.path, '/');
    const std::vector<std::string> given = pieces_of(path, '/');
    if (!std::ranges::equal(wanted, given, [](const std::string& pattern, const std::string& piece) {
            return pattern.starts_with('{') ? !piece.empty() : pattern == piece;
        }))
        return false;
    for (std::size_t i = 0; i < wanted.size(); ++i)
        if (wanted[i].starts_with('{'))
            request.parameters[wanted[i].substr(1, wanted[i].size() - 2)] = given[i];
    return true;
}

/// Counted as it arrives, since a chunked or compressed body does not declare its size.
std::string read_body(const httplib::Request& from, const httplib::ContentReader& read, std::size_t most) {
    if (!from.has_header("Content-Length") && !from.has_header("Transfer-Encoding")) return "";
    if (from.is_multipart_form_data())
        throw Error(ErrorCode::usage, "send the content itself, and not a form");
    std::string body;
    std::size_t size = 0;
    const bool whole = read([&](const char* bytes, std::size_t count) {
        size += count;
        if (size <= most) body.append(bytes, count);
        // A client that is still sending would miss the answer, so a little more is read, and dropped.
        return size <= 2 * most;
    });
    if (size > most)
        throw Refusal(Status::too_large, fmt::format("the request may have {} MB at most", most >> 20U));
    if (!whole) throw Error(ErrorCode::usage, "the request was cut short");
    return body;
}

Status status_of(const Error& error) {
    if (const auto* refusal = dynamic_cast<const Refusal*>(&error)) return refusal->status;
    return error.code() == ErrorCode::usage  ? Status::bad_request
           : error.code() == ErrorCode::file ? Status::failed
                                             : Status::conflict;
}

void send_file(const Reply& reply, httplib::Response& to) {
    std::string name;
    for (const unsigned char letter : reply.file.filename().string())
        name += is_url_letter(letter) || letter == '.' ? fmt::format("{:c}", static_cast<char>(letter))
                                                       : fmt::format("%{:02X}", letter);
    to.set_header("Content-Disposition",
                  fmt::format("{}; filename*=UTF-8''{}",
                              reply.type.starts_with("text/html") ? "inline" : "attachment", name));
    const std::size_t size = std::filesystem::file_size(reply.file);
    if (size == 0) return to.set_content("", reply.type);
    to.set_content_provider(size, reply.type,
                            [file = std::make_shared<std::ifstream>(reply.file, std::ios::binary),
                             owner = reply.owner](std::size_t, std::size_t left, httplib::DataSink& sink) {
                                std::vector<char> piece(std::min<std::size_t>(left, 1U << 20U));
                                return file->read(piece.data(), std::ssize(piece)) &&
                                       sink.write(piece.data(), piece.size());
                            });
}

void send(const std::function<Reply()>& answer, httplib::Response& to) {
    const auto refuse = [&](Status status, ErrorCode code, const char* message) {
        to.status = static_cast<int>(status);
        if (status == Status::no_token) to.set_header("WWW-Authenticate", "Bearer");
        to.set_content(cli::text_of(cli::failure_json(code, message)), "application/json");
    };
    try {
        const Reply reply = answer();
        to.status = 200;
        to.set_header("Content-Security-Policy", reply.file.empty() ? page_policy : file_policy);
        if (!reply.file.empty()) return send_file(reply, to);
        to.set_content(reply.body, reply.type);
    } catch (const Error& error) {
        refuse(status_of(error), error.code(), error.what());
    } catch (const std::exception& error) {
        refuse(Status::failed, ErrorCode::file, error.what());
    }
}

}  // namespace

std::string random_token() {
    std::array<unsigned char, 20> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0)
        throw Error(ErrorCode::file, "the system gives no random numbers; name a token with --token-file");
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string read_token(const Path& path) {
    std::ifstream file(path);
    if (!file) throw Error(ErrorCode::file, "cannot read the token from " + path.string());
    std::string token;
    std::string more;
    file >> token >> more;
    if (token.size() < 16 || token.size() > 256 || !more.empty() ||
        !std::ranges::all_of(token, is_url_letter))
        throw Error(ErrorCode::usage,
                    path.string() + " must hold one token of 16 to 256 letters, digits, - and _");
    return token;
}

class Server::Impl {
public:
    Impl(Access access, std::vector<Route> routes) : access_(std::move(access)), routes_(std::move(routes)) {
        access_.names.insert(access_.names.end(), {"localhost", "127.0.0.1", "::1", access_.host});
        std::ranges::transform(access_.names, access_.names.begin(), lowered);
        configure();
        const int asked = access_.port;
        if (asked == 0) access_.port = http_.bind_to_any_port(access_.host);
        if (asked == 0 ? access_.port < 0 : !http_.bind_to_port(access_.host, asked))
            throw Error(ErrorCode::file,
                        fmt::format("cannot listen on port {} of {}; if another console has it, "
                                    "use that one, or choose another with --port",
                                    asked, access_.host));
        listening_ = std::async(std::launch::async, [this] { http_.listen_after_bind(); });
    }

    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;

    /// A server that has not begun to listen cannot yet be stopped.
    ~Impl() {
        while (!http_.is_running() &&
               listening_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
            continue;
        http_.stop();
    }

    std::string url() const {
        const std::string& host = access_.host;
        return fmt::format("http://{}:{}/?token={}",
                           host == "0.0.0.0" || host == "::" ? "localhost"
                           : host.contains(':')              ? '[' + host + ']'
                                                             : host,
                           access_.port, access_.token);
    }

private:
    void configure() {
        std::signal(SIGPIPE, SIG_IGN);
        http_.new_task_queue = [] { return new httplib::ThreadPool(threads); };
        // The library's default would let a second console share the port.
        http_.set_socket_options([](socket_t socket) {
            const int yes = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        http_.set_tcp_nodelay(true);
        // So the unread body of a refused request is never taken for the next request.
        http_.set_keep_alive_max_count(1);
        http_.set_keep_alive_timeout(1);
        http_.set_default_headers({{"Cache-Control", "no-store"},
                                   {"Cross-Origin-Resource-Policy", "same-origin"},
                                   {"Referrer-Policy", "no-referrer"},
                                   {"X-Content-Type-Options", "nosniff"}});
        http_.set_pre_routing_handler([this](const httplib::Request& from, httplib::Response& to) {
            // Replies are sent whole and as they are: compressing one takes longer than making it.
            auto& own = const_cast<httplib::Request&>(from);
            own.ranges.clear();
            own.headers.erase("Accept-Encoding");
            if ((from.method == "POST" || from.method == "PUT") && !objection_to(from))
                return httplib::Server::HandlerResponse::Unhandled;
            send([&] { return answer(from, nullptr); }, to);
            return httplib::Server::HandlerResponse::Handled;
        });
        const auto with_body = [this](const httplib::Request& from, httplib::Response& to,
                                      const httplib::ContentReader& read) {
            send([&] { return answer(from, &read); }, to);
        };
        http_.Post(R"([\s\S]*)", with_body).Put(R"([\s\S]*)", with_body);
    }

    std::optional<Refusal> objection_to(const httplib::Request& from) const {
        // A page from elsewhere can point a name of its own at this computer.
        const std::string host = lowered(from.get_header_value("Host"));
        if (const std::string name = without_port(host); !std::ranges::contains(access_.names, name) &&
                                                         name != from.local_addr &&
                                                         "::ffff:" + name != from.local_addr)
            return Refusal(
                Status::forbidden,
                "the console is not known by that name; use its address, or add the name with --name");
        if (const std::string origin = lowered(from.get_header_value("Origin"));
            from.has_header("Origin") && origin != "http://" + host && origin != "https://" + host)
            return Refusal(Status::forbidden, "pages from elsewhere may not use the console");

        // The page's own files have it in their path, which their imports inherit.
        const std::vector<std::string> path = pieces_of(from.path, '/');
        if (!same_secret(from.get_header_value("Authorization"), "Bearer " + access_.token) &&
            !same_secret(path.size() > 2 && path[1] == "page" ? path[2] : from.get_param_value("token"),
                         access_.token))
            return Refusal(Status::no_token,
                           "this needs the console's token; use the whole address that it printed");
        return std::nullopt;
    }

    Reply answer(const httplib::Request& from, const httplib::ContentReader* read) const {
        if (const auto objection = objection_to(from)) throw Refusal(*objection);
        Request request;
        request.parameters.insert(from.params.begin(), from.params.end());
        for (const Route& route : routes_)
            if (route.method == from.method && match(route, from.path, request)) {
                if (read) request.body = read_body(from, *read, route.most_bytes);
                return route.answer(request);
            }
        throw Refusal(Status::not_found,
                      fmt::format("there is no {} {}; /api/ lists what there is", from.method, from.path));
    }

    Access access_;
    std::vector<Route> routes_;
    httplib::Server http_;
    std::future<void> listening_;  // Last, so that it ends first.
};

Server::Server(const Access& access, std::vector<Route> routes)
    : impl_(std::make_unique<Impl>(access, std::move(routes))) {}

Server::~Server() = default;

std::string Server::url() const {
    return impl_->url();
}

}  // namespace console
