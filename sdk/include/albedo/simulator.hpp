#pragma once

#include <memory>
#include <string>

namespace albedo {

/// Serves a virtual instrument over TCP, on the loopback address only, to one host after another.
class Simulator {
public:
    /// Port 0 picks a free one.
    static Simulator listen(const std::string& address, int port = 0);

    /// What to give `Instrument::open`.
    std::string address() const;

    /// May be repeated. The end of the last handle closes too.
    void close();

private:
    struct Impl;
    explicit Simulator(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}

    std::shared_ptr<Impl> impl_;
};

}  // namespace albedo
