#pragma once

#include <atomic>
#include <optional>

#include "sdk/acquisition/connection.hpp"

namespace albedo {

/// The steps behind a `Procedure`. The last one leaves a result.
class Procedure::Impl {
public:
    explicit Impl(std::shared_ptr<Connection> on) : connection(std::move(on)) {}
    virtual ~Impl() = default;

    /// After a failure it may be called again.
    virtual void perform(const Connection::Lease& lease) = 0;

    std::shared_ptr<Connection> connection;
    std::vector<Prompt> prompts;
    std::atomic<std::size_t> step = 0;
    std::optional<CalibrationInfo> calibration;
    std::optional<Qualification> qualification;
};

}  // namespace albedo
