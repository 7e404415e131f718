#include "virtual/instrument.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include <fmt/core.h>

namespace albedo::simulation {
namespace {

wire::Text text(std::string_view source) {
    wire::Text result{};
    source.copy(result.data(), result.size());
    return result;
}

}  // namespace

Instrument::Instrument(Address& address, std::optional<Table> samples, Quantity native)
    : unit_(address.take_integer("unit", 1, 1, 9999)),
      seed_(address.take_integer("seed", 1, 0, std::numeric_limits<int>::max())),
      samples_(std::move(samples), native, seed_, address.take("class")),
      noise_level_(address.take_number("noise", 1, 0, 1e5)),
      drift_level_(address.take_number("drift", 1, 0, 100)),
      white_reflectance_(address.take_number("white", 1, 0, 1)),
      temperature_celsius_(address.take_number("temperature", 24, -40, 125)),
      trigger_period_us_(address.take_integer("trigger_ms", 0, 0, 3'600'000) * std::uint64_t{1000}),
      fault_(faults.parse(address.take("fault").value_or("none"))) {
    const auto mistake = address.take("mistake");
    if (!mistake) return;
    const std::vector<std::string> names = split(*mistake, ':');
    if (names.size() != 2)
        fail(ErrorCode::usage, "mistake={} must be ASKED:SHOWN, such as white:dark", *mistake);
    mistake_ = {plates.parse(names[0]), plates.parse(names[1])};
}

double Instrument::light_level(std::uint32_t counter, bool marked) const {
    switch (fault_) {
        case Fault::warming: return 1 - 0.05 * std::exp(counter / -300.0);
        case Fault::saturation: return marked ? 1.6 : 1;
        case Fault::aged_light: return marked ? 0.7 : 1;
        case Fault::weak_light: return marked ? 0.2 : 1;
        case Fault::dead_light: return marked ? 0 : 1;
        default: return 1;
    }
}

double Instrument::reflectance_of(Plate plain) const {
    return plain == Plate::grey                            ? 0.5
           : plain == Plate::white || plain == Plate::dots ? white_reflectance_
                                                           : 0;
}

std::uint64_t Instrument::now_us() const {
    return (std::chrono::steady_clock::now() - powered_at_) / std::chrono::microseconds(1);
}

std::int32_t Instrument::temperature_millicelsius() const {
    return static_cast<std::int32_t>(std::lround(temperature_celsius_ * 1000));
}

std::uint32_t Instrument::trigger_edges() const {
    return trigger_period_us_ == 0 ? 0 : static_cast<std::uint32_t>(now_us() / trigger_period_us_);
}

std::optional<std::uint32_t> Instrument::apply(wire::Setting setting) {
    if (setting.key == wire::Key::sample_position) return position_ = setting.value;
    if (setting.key != wire::Key::target) return std::nullopt;
    const bool is_own = setting.value <= static_cast<std::uint32_t>(wire::Target::dots) &&
                        (identity().capabilities & (wire::has_white_target << setting.value >> 1)) != 0;
    if (setting.value == 0 || is_own) target_ = static_cast<wire::Target>(setting.value);
    plate_ = static_cast<Plate>(target_);
    if (mistake_ && mistake_->first == plate_) plate_ = std::exchange(mistake_, std::nullopt)->second;
    return static_cast<std::uint32_t>(target_);
}

wire::Identity Instrument::identify(std::string_view prefix, std::string_view model,
                                    unsigned capabilities) const {
    capabilities |=
        wire::is_simulated | wire::has_sample_changer | wire::has_trigger_line | wire::has_white_target;
    return {.capabilities = static_cast<std::uint16_t>(capabilities),
            .serial = text(fmt::format("{}-{:04}", prefix, unit_)),
            .model = text(model),
            .firmware = text("simulation 1")};
}

Random Instrument::noise(std::uint64_t counter) const {
    return {for_noise, unit_, seed_, static_cast<std::uint64_t>(target_), position_, counter};
}

}  // namespace albedo::simulation
