// The virtual multispectral head.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "virtual/instrument.hpp"
#include "virtual/scene.hpp"
#include "virtual/sensor.hpp"

namespace albedo::simulation {
namespace {

constexpr double white_counts = 3300;
constexpr double room_counts_per_us = 0.1;
constexpr float tray_reflectance = 0.04F;
constexpr float dot_reflectance = 0.06F;

struct Size {
    int width;
    int height;
};

Size take_size(Address& address) {
    const std::string text = address.take("size").value_or("2192");
    const auto sides = split(lower(text), 'x');
    const auto side = [&](const std::string& piece) {
        const double value = parse_number(piece).value_or(0);
        if (sides.size() > 2 || !(value >= 128 && value <= 8192) || value != std::floor(value))
            fail(ErrorCode::usage, "size={} must be SIDE or WIDTHxHEIGHT, each from 128 to 8192 pixels",
                 text);
        return static_cast<int>(value);
    };
    return {side(sides.front()), side(sides.back())};
}

/// A number up to 64 is a count of bands, and anything else is a list of wavelengths.
Axis take_bands(Address& address) {
    const std::vector<double> standard{365, 405, 430, 450, 470, 490, 515, 540, 570, 590,
                                       630, 645, 660, 690, 780, 850, 880, 940, 970};
    const std::string text = address.take("bands").value_or("19");
    std::vector<double> bands;
    for (const std::string& piece : split(text, ',')) bands.push_back(parse_number(piece).value_or(0));
    if (const double count = bands.front(); bands.size() == 1 && count >= 1 && count <= wire::max_leds) {
        bands.resize(static_cast<std::size_t>(count));
        for (std::size_t i = 0; i < bands.size(); ++i) {
            const double share =
                count < 2 ? 1 : static_cast<double>(i) / static_cast<double>(bands.size() - 1);
            bands[i] = bands.size() <= standard.size() ? standard[std::lround(share * 18)]
                                                       : std::round(std::lerp(365.0, 970.0, share));
        }
    }
    if (!std::ranges::all_of(bands, [](double nm) { return nm >= 200 && nm <= 3000; }) ||
        bands.size() > wire::max_leds ||
        std::ranges::adjacent_find(bands, std::greater_equal()) != bands.end())
        fail(ErrorCode::usage,
             "bands={} must be a count up to {}, or rising wavelengths in nm such as 450,660,850", text,
             wire::max_leds);
    return {AxisUnit::nanometre, bands};
}

class VirtualHead final : public Instrument {
public:
    VirtualHead(Address& address, std::optional<Table> table)
        : Instrument(address, std::move(table), Quantity::reflectance),
          size_(take_size(address)),
          bands_(take_bands(address)),
          seeds_(take_seed_count(address)),
          touching_(address.take_number("touching", 0, 0, 1)),
          distortion_(address.take_number("distortion", 0.01, -0.02, 0.1)),
          dark_reflectance_(address.take_number("dark", 0, 0, 1)),
          frame_us_(address.take_integer("frame_ms", 0, 0, 1000) * std::uint64_t{1000}),
          sensor_(size_.width, size_.height, noise_level(), flaws(0)),
          image_(static_cast<std::size_t>(size_.width) * size_.height),
          counts_(image_.size()) {}

    Table truth(std::uint32_t at) const override {
        Table table = samples().at(at, seeds_, bands_);
        const auto seeds = layout(at, table.rows());
        const auto add = [&](const std::string& name, auto measure) {
            std::erase_if(table.columns, [&](const Column& column) { return lower(column.name) == name; });
            Column& column = table.columns.emplace_back(Column{name});
            for (const Ellipse& seed : seeds)
                column.cells.push_back(fmt::format("{}", measure(seed) * mm_per_pixel));
        };
        add("x_mm", [](const Ellipse& seed) { return seed.centre.x; });
        add("y_mm", [](const Ellipse& seed) { return seed.centre.y; });
        add("length_mm", [](const Ellipse& seed) { return 2 * seed.semi_major; });
        add("width_mm", [](const Ellipse& seed) { return 2 * seed.semi_minor; });
        add("area_mm2", [](const Ellipse& seed) {
            return std::numbers::pi * seed.semi_major * seed.semi_minor * mm_per_pixel;
        });
        return table;
    }

    wire::Identity identity() const override {
        auto result = identify("VH", "Albedo virtual head",
                               wire::has_camera | wire::has_dark_target | wire::has_dot_target);
        result.leds = static_cast<std::uint8_t>(bands_.size());
        return result;
    }

    wire::Sensor sensor() const override {
        return {.width = static_cast<std::uint16_t>(size_.width),
                .height = static_cast<std::uint16_t>(size_.height),
                .saturation = ImageSensor::saturation,
                .min_exposure_us = 20,
                .max_exposure_us = 100'000,
                .dot_pitch_um = static_cast<std::uint32_t>(
                    std::lround(dot_pitch(size_.width, size_.height) * mm_per_pixel * 1000))};
    }

    wire::Led led(std::uint8_t index) const override {
        const auto white_pulse_us = static_cast<std::uint32_t>(led_flaws(index).uniform(200, 800));
        return {.wavelength_pm = static_cast<std::uint32_t>(std::lround(bands_.values[index] * 1000)),
                .min_pulse_us = 10,
                .max_pulse_us = 16 * white_pulse_us,
                .white_pulse_us = white_pulse_us,
                .max_duty_permille = 500};
    }

    void begin(const wire::Step& step) override {
        read_out_at_us_ = now_us() + frame_us_;
        Random random = noise(++frames_);
        Illumination light;
        if (step.led == wire::no_led && fault() == Fault::room_light) show(0);
        if (step.led != wire::no_led) {
            show(step.led);
            // Slow warming, and a jitter from pulse to pulse.
            const double drift = drift_level() * (4e-4 * std::sin(frames_ / 900.0) + 2e-4 * random.normal());
            const double white_us = led(step.led).white_pulse_us;
            light = {white_counts * (1 + drift) * light_level(frames_, step.led == bands_.size() / 2) *
                         dose(step.pulse_us, white_us) / dose(white_us, white_us),
                     bands_.values[step.led]};
        }
        if (fault() == Fault::room_light) light.white_counts += room_counts_per_us * step.exposure_us;
        sensor_.expose(image_, light, step.exposure_us / 1000.0, random, counts_);
        outcome_ = {
            .pulse_us = step.pulse_us,
            .exposure_us = step.exposure_us,
            .counter = frames_,
            .data = {reinterpret_cast<const std::uint8_t*>(counts_.data()), std::span(counts_).size_bytes()}};
    }

    std::optional<wire::Outcome> finish() override {
        return now_us() >= read_out_at_us_ ? std::optional(outcome_) : std::nullopt;
    }
    void lights_off() override {}

private:
    struct View {
        Plate plate;
        std::uint32_t position;
        std::size_t band;
        bool operator==(const View&) const = default;
    };

    std::size_t take_seed_count(Address& address) const {
        const auto capacity = static_cast<int>(tray_capacity(size_.width, size_.height));
        return address.take_integer("seeds", std::min(capacity, 600), 0, capacity);
    }

    /// An LED takes 8 us to rise, and dims as it warms.
    double dose(double pulse_us, double white_us) const {
        const double droop = fault() == Fault::nonlinear ? 0.25 : 0.004;
        return std::max(pulse_us - 8, 0.0) / (1 + droop * pulse_us / white_us);
    }

    Random led_flaws(std::size_t band) const { return flaws(std::lround(bands_.values[band])); }

    std::vector<Ellipse> layout(std::uint32_t at, std::size_t count) const {
        return lay_seeds(size_.width, size_.height, count, touching_, {for_layout, seed(), at});
    }

    /// Brings the reflectance that each pixel sees in this band into `image_`.
    void show(std::size_t band) {
        const View view{plate(), position(), band};
        if (view == shown_) return;
        const Lens lens(size_.width, size_.height, bands_.values[band], distortion_);
        if (plate() == Plate::sample) {
            if (!shown_ || shown_->plate != view.plate || shown_->position != view.position) {
                tray_ = samples().at(position(), seeds_, bands_);
                laid_ = layout(position(), tray_.rows());
            }
            std::ranges::fill(image_, tray_reflectance);
            // Seeds that touch share pixels, so one thread paints them all.
            const std::size_t painters = touching_ > 0 ? 1 : laid_.size();
            parallel_for(painters, [&](std::size_t first) {
                for (std::size_t i = first; i < laid_.size(); i += painters)
                    lens.paint(laid_[i], static_cast<float>(tray_.row(i)[band]), image_);
            });
        } else {
            const double level = plate() == Plate::dark   ? dark_reflectance_
                                 : plate() == Plate::none ? tray_reflectance
                                                          : reflectance_of(plate());
            std::ranges::fill(image_, static_cast<float>(level));
            const auto dots =
                plate() == Plate::dots ? lay_dots(size_.width, size_.height) : std::vector<Ellipse>();
            parallel_for(dots.size(), [&](std::size_t i) { lens.paint(dots[i], dot_reflectance, image_); });
            if (plate() == Plate::white) mark(lens, static_cast<float>(level));
        }
        shown_ = view;
    }

    void mark(const Lens& lens, float white) {
        Random random{for_layout, seed()};
        const Point at{random.uniform(-0.3, 0.3) * size_.width, random.uniform(-0.3, 0.3) * size_.height};
        const double radius = random.uniform(3, size_.height / 16.0);
        if (fault() == Fault::dirt)
            lens.paint({at, radius, 0.7 * radius, random.uniform(0, 3)}, 0.85F * white, image_);
        if (fault() == Fault::scratch)
            lens.paint({at, size_.height / 5.0, 1.2, random.uniform(0, 3)}, 0.8F * white, image_);
    }

    Size size_;
    Axis bands_;
    std::size_t seeds_;
    double touching_;
    double distortion_;
    double dark_reflectance_;
    std::uint64_t frame_us_;
    std::uint64_t read_out_at_us_ = 0;
    ImageSensor sensor_;
    std::optional<View> shown_;
    Table tray_;
    std::vector<Ellipse> laid_;
    std::vector<float> image_;
    std::vector<std::uint16_t> counts_;
    std::uint32_t frames_ = 0;
    wire::Outcome outcome_;
};

}  // namespace

std::shared_ptr<Instrument> make_head(Address& address, std::optional<Table> samples) {
    return std::make_shared<VirtualHead>(address, std::move(samples));
}

}  // namespace albedo::simulation
