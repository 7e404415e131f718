#pragma once

#include <functional>
#include <ostream>
#include <span>
#include <string>

#include <catch2/catch.hpp>

#include "albedo/albedo.hpp"
#include "core/files.hpp"

namespace albedo::test {

/// A temporary folder, which is also ALBEDO_HOME while it lives.
class Sandbox {
public:
    Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    std::string operator/(const std::string& name) const { return (root_ / name).string(); }

    /// Returns the path.
    std::string write(const std::string& name, std::string_view bytes) const;

private:
    Path root_;
};

Path source_file(const std::string& name);

/// A file of real measurements. Without them the test is skipped, or fails if CI=true.
std::string shared_file(const std::string& name);

/// The message of the error with this code that `job` throws. Anything else fails the test.
std::string failure(ErrorCode code, const std::function<void()>& job);

double rms_difference(std::span<const double> a, std::span<const double> b);

Instrument calibrated(const std::string& address, const CalibrationOptions& options = {});
Table measure(Instrument instrument, const StreamOptions& options = {});

}  // namespace albedo::test

#define CHECK_FAILS(expression, code, text) \
    CHECK_THAT(albedo::test::failure(albedo::ErrorCode::code, [&] { expression; }), Catch::Contains(text))
