// Ocean's array spectrometers with the legacy USB protocol.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "drivers/polled_spectrometer.hpp"
#include "drivers/registry.hpp"
#include "drivers/transports/bytes.hpp"
#include "drivers/transports/dialogue.hpp"
#include "drivers/transports/usb.hpp"
#include "wire/codec.hpp"

namespace albedo::drivers {
namespace {

using namespace std::chrono_literals;

constexpr int ocean_vendor = 0x2457;
constexpr double full_scale = 65535;

enum class Opcode : std::uint8_t {
    initialise = 0x01,
    integration = 0x02,
    read_slot = 0x05,
    spectrum = 0x09,
    trigger_mode = 0x0A,
    cooler = 0x71,
    temperature = 0x72,
    set_point = 0x73,
};

struct OceanModel {
    int product;
    const char* name;
    std::size_t pixels;
    bool nirquest;  ///< It is cooled, counts time in ms, flips each pixel's top bit, and ends a spectrum with
                    ///< 0x69.

    std::size_t spectrum_bytes() const { return 2 * pixels + (nirquest ? 1 : 0); }
};

constexpr std::array models{OceanModel{0x1026, "Ocean NIRQuest512", 512, true},
                            OceanModel{0x1028, "Ocean NIRQuest256", 256, true},
                            OceanModel{0x104B, "Ocean Flame-NIR", 128, false}};

template <class Number>
Number number_at(const std::string& bytes, std::size_t offset) {
    Number value = 0;
    wire::Reader(as_bytes(bytes).subspan(offset))(value);
    return value;
}

class Ocean final : public Device, PolledSpectrometer {
public:
    // A NIRQuest's reads are rounded up to whole packets. A Flame's spectrum may end without a short one.
    Ocean(const std::optional<UsbInterface>& usb, const OceanModel& model, Microseconds integration, Tap& tap,
          const Deadline& deadline)
        : model_(model),
          commands_(tap.connect([&] { return usb->stream(0x01, 0x81, 512); })),
          spectra_(tap.connect(
              [&] { return usb->stream(0x01, 0x82, model.nirquest ? 2048 : model.spectrum_bytes()); })) {
        send(deadline, Opcode::initialise);
        commands_.drain(100ms, deadline);
        spectra_.drain(10ms, deadline);
        send(deadline, Opcode::trigger_mode, std::uint16_t{0});
        serial_ = slot_text(0, deadline);
        read_coefficients(deadline);

        const std::string stored = slot(17, deadline);
        const double saturation =
            model.nirquest ? number_at<std::uint32_t>(stored, 4) : number_at<std::uint16_t>(stored, 4);
        if (saturation > 0 && saturation < full_scale) saturation_ = saturation;
        if (model.nirquest && stored[0] == 1) {
            send(deadline, Opcode::set_point, number_at<std::int16_t>(stored, 2));
            send(deadline, Opcode::cooler, std::uint16_t{1});
        }
        set_integration(integration, deadline);
    }

    Description description() const override {
        return {.serial = serial_,
                .model = model_.name,
                .settings = fmt::format("an integration time of {} us", integration_.count())};
    }

    /// The detector's, on which the dark depends.
    double temperature_celsius(const Deadline& deadline) override {
        if (!model_.nirquest) return not_a_number;
        return number_at<std::int16_t>(query(2, deadline, Opcode::temperature), 0) / 10.0;
    }

    Spectrometer* spectrometer() override { return this; }

private:
    Optics optics() const override {
        // The first read of a burst may take three spectra, some with the last time.
        return {.points = model_.pixels,
                .full_scale = full_scale,
                .scan_time = 4 * std::max(integration_, last_integration_),
                .output = Output::single_beam,
                .dark_offset = true,
                .integration = integration_,
                .nonlinearity = nonlinearity_};
    }

    Axis axis() const override { return axis_; }

    /// A time that is out of range would be ignored in silence.
    Microseconds set_integration(Microseconds wanted, const Deadline& deadline) override {
        const Microseconds unit = model_.nirquest ? 1ms : 1us;
        const auto units = std::clamp<Microseconds>(wanted, 1ms, model_.nirquest ? 1600s : 65s) / unit;
        send(deadline, Opcode::integration, static_cast<std::uint32_t>(units));
        last_integration_ = std::exchange(integration_, units * unit);
        stale_ = 2;
        return integration_;
    }

    int read(std::span<double> values, Request request, const Deadline& deadline) override {
        // The detector runs freely, so a spectrum may have begun before the sample or the time was changed.
        for (stale_ = std::max(stale_, request.first ? 1 : 0); stale_ > 0; --stale_) take_spectrum(deadline);
        const std::string bytes = take_spectrum(deadline);
        for (std::size_t pixel = 0; pixel < model_.pixels; ++pixel) {
            const int counts = number_at<std::uint16_t>(bytes, 2 * pixel) ^ (model_.nirquest ? 0x8000 : 0);
            values[pixel] = std::min(counts * full_scale / saturation_, full_scale);
        }
        return 0;
    }

    std::string take_spectrum(const Deadline& deadline) {
        if (requested_) await_abandoned(deadline);
        send(deadline, Opcode::spectrum);
        requested_ = true;
        std::string bytes = spectra_.read_exactly(model_.spectrum_bytes(), deadline);
        if (model_.nirquest && bytes.back() != 0x69)
            fail(ErrorCode::capture, "the spectrum does not end where the {}'s should", model_.name);
        if (spectra_.drain(0ms, deadline) > 0)
            fail(ErrorCode::capture, "the spectrum is longer than the {}'s should be", model_.name);
        requested_ = false;
        return bytes;
    }

    /// A spectrum that is still on its way would put every later one a request behind.
    void await_abandoned(const Deadline& deadline) {
        pause_until(Deadline::Clock::now() + 2 * std::max(integration_, last_integration_), deadline);
        spectra_.drain(100ms, deadline);
    }

    void read_coefficients(const Deadline& deadline) {
        const auto coefficient = [&](int index) {
            return parse_number(slot_text(index, deadline)).value_or(not_a_number);
        };
        const std::array c{coefficient(1), coefficient(2), coefficient(3), coefficient(4)};
        axis_.unit = AxisUnit::nanometre;
        for (std::size_t pixel = 0; pixel < model_.pixels; ++pixel) {
            const auto p = static_cast<double>(pixel);
            axis_.values.push_back(c[0] + p * (c[1] + p * (c[2] + p * c[3])));
        }
        // A unit that was never given a correction has no order, or only zeros.
        const double order = coefficient(14);
        for (int power = 0; power <= order && order < 8; ++power)
            nonlinearity_.push_back(coefficient(6 + power));
        if (std::ranges::all_of(nonlinearity_, [](double k) { return k == 0; })) nonlinearity_.clear();
        if (!(axis_.values.front() > 0 && axis_.values.back() > axis_.values.front()) ||
            std::ranges::any_of(nonlinearity_, [](double k) { return std::isnan(k); }))
            fail(ErrorCode::device,
                 "the wavelength or linearity coefficients in the device are damaged; have them restored");
    }

    std::string slot(int index, const Deadline& deadline) {
        const std::string answer = query(17, deadline, Opcode::read_slot, static_cast<std::uint8_t>(index));
        if (answer[0] != static_cast<char>(Opcode::read_slot) || answer[1] != index)
            fail(ErrorCode::device, "the device answered for another slot than {}; plug it in again", index);
        return answer.substr(2);
    }

    /// What follows the first NUL may be rubbish.
    std::string slot_text(int index, const Deadline& deadline) {
        const std::string bytes = slot(index, deadline);
        return std::string(trim(bytes.substr(0, bytes.find('\0'))));
    }

    template <class... Fields>
    std::string query(std::size_t size, const Deadline& deadline, Fields... fields) {
        commands_.drain(0ms, deadline);
        send(deadline, fields...);
        return commands_.read_exactly(size, deadline);
    }

    template <class... Fields>
    void send(const Deadline& deadline, Fields... fields) {
        std::array<std::uint8_t, 8> bytes{};
        commands_.send(as_text(std::span(bytes).first(wire::Writer(bytes)(fields...).size())), deadline);
    }

    OceanModel model_;
    Dialogue commands_;
    Dialogue spectra_;
    std::string serial_;
    Axis axis_;
    std::vector<double> nonlinearity_;
    double saturation_ = full_scale;
    Microseconds integration_{};
    Microseconds last_integration_{};
    int stale_ = 0;
    bool requested_ = false;
};

}  // namespace

std::string ocean_model(int vendor, int product) {
    const auto* model = std::ranges::find(models, product, &OceanModel::product);
    return vendor == ocean_vendor && model != models.end() ? model->name : "";
}

std::unique_ptr<Device> open_ocean(Address& address, Tap& tap, const Deadline& deadline) {
    const Microseconds integration(std::lround(1000 * address.take_number("integration_ms", 100, 1, 65'000)));
    address.check_all_taken();
    std::optional<UsbInterface> usb;
    const int product = tap.learn([&] {
        const UsbEntry entry = find_usb(address.target(), [](const UsbEntry& each) {
            return each.interface_number == 0 && !ocean_model(each.vendor, each.product).empty();
        });
        usb.emplace(entry);
        return entry.product;
    });
    const auto* model = std::ranges::find(models, product, &OceanModel::product);
    if (model == models.end()) fail(ErrorCode::device, "no known model has the product id {:#x}", product);
    return std::make_unique<Ocean>(usb, *model, integration, tap, deadline);
}

}  // namespace albedo::drivers
