// The Si-Ware NeoSpectra kit's TCP service. It is asked for single-beam spectra only, so the references stay
// on the host, and nothing that it stores is ever changed.
#include <array>
#include <cmath>
#include <optional>

#include "core/text.hpp"
#include "drivers/polled_spectrometer.hpp"
#include "drivers/registry.hpp"
#include "drivers/transports/bytes.hpp"
#include "drivers/transports/dialogue.hpp"
#include "drivers/transports/sockets.hpp"
#include "wire/codec.hpp"

namespace albedo::drivers {
namespace {

using namespace std::chrono_literals;

enum class Operation : std::uint32_t { read_id = 1, single_beam = 3 };

constexpr std::size_t slots = 4096;
constexpr std::size_t spectrum_size = 8 + 16 * slots;
constexpr std::array point_counts{65, 129, 257, 513, 1024, 2048, 4096};
constexpr std::uint32_t happ_genzel = 2;
constexpr std::uint32_t fft_of_32k = 3;

wire::Reader reader_of(std::string_view bytes) {
    return wire::Reader(as_bytes(bytes));
}

class NeoSpectra final : public Device, PolledSpectrometer {
public:
    NeoSpectra(Address& address, Tap& tap, const Deadline& deadline)
        : target_(address.target()),
          tap_(tap),
          scan_ms_(address.take_integer("scan_ms", 200, 10, 600'000)),
          points_(address.take_integer("points", 257, 1, slots)) {
        if (!std::ranges::contains(point_counts, points_))
            fail(ErrorCode::usage, "points must be 65, 129, 257, 513, 1024, 2048 or 4096");
        address.check_all_taken();
        serial_ = ask(Operation::read_id, deadline);
        serial_ = trim(serial_.substr(0, serial_.find('\0')));
    }

    Description description() const override {
        return {.serial = serial_,
                .model = "Si-Ware NeoSpectra",
                .settings = fmt::format("{} points in {} ms", points_, scan_ms_)};
    }

    Spectrometer* spectrometer() override { return this; }

private:
    Optics optics() const override {
        return {.points = slots, .scan_time = scan_ms_ * 1ms, .output = Output::single_beam};
    }
    Axis axis() const override { return axis_; }

    int read(std::span<double> values, Request /*request*/, const Deadline& deadline) override {
        const std::string body = ask(Operation::single_beam, deadline);
        if (body.front() != 0)
            fail(ErrorCode::device, "the scan failed with status {}; restart the device",
                 static_cast<std::uint8_t>(body.front()));
        wire::Reader fields = reader_of(body);
        std::uint32_t status = 0;
        std::uint32_t count = 0;
        fields(status, count);
        if (status != 0 || body.size() != spectrum_size || std::cmp_not_equal(count, points_))
            fail(ErrorCode::capture, "the spectrum has {} points in {} bytes, not {} in {}", count,
                 body.size(), points_, spectrum_size);

        wire::Reader positions = reader_of(std::string_view(body).substr(8 + 8 * slots));
        axis_ = Axis{AxisUnit::wavenumber};
        for (double& value : values.first(count)) {
            std::int64_t level = 0;
            std::int64_t position = 0;
            fields(level);
            positions(position);
            value = std::ldexp(static_cast<double>(level), -33);
            axis_.values.push_back(std::ldexp(static_cast<double>(position), -30));
        }
        return 0;
    }

    /// Answers have no ids, so after one that was not read to its end both connections are made anew.
    std::string ask(Operation operation, const Deadline& deadline) {
        if (std::exchange(interrupted_, true)) {
            requests_.reset();
            answers_.reset();
            const auto endpoint = host_and_port(target_, 5000);
            const auto connect = [&](int offset) {
                return tap_.connect([&] {
                    return connect_tcp('[' + endpoint.first + ']', endpoint.second + offset, deadline);
                });
            };
            requests_.emplace(connect(0)).drain(100ms, deadline);
            answers_.emplace(connect(1));
        }
        const auto point_code =
            static_cast<std::uint32_t>(std::ranges::find(point_counts, points_) - point_counts.begin() + 1);
        std::array<std::uint8_t, 192> request{};
        wire::Writer{request}(operation, 0U, 0U, fft_of_32k, scan_ms_, point_code, 0U, happ_genzel);
        requests_->send(as_text(request), deadline);

        std::uint32_t size = 0;
        reader_of(answers_->read_exactly(4, deadline))(size);
        if (size == 0 || size > spectrum_size)
            fail(ErrorCode::device, "the answer claims {} bytes; check that the address is a NeoSpectra's",
                 size);
        std::string body = answers_->read_exactly(size, deadline);
        interrupted_ = false;
        return body;
    }

    std::string target_;
    Tap& tap_;
    int scan_ms_;
    int points_;
    std::optional<Dialogue> requests_;
    std::optional<Dialogue> answers_;
    bool interrupted_ = true;
    std::string serial_;
    Axis axis_;
};

}  // namespace

std::unique_ptr<Device> open_neospectra(Address& address, Tap& tap, const Deadline& deadline) {
    return std::make_unique<NeoSpectra>(address, tap, deadline);
}

}  // namespace albedo::drivers
