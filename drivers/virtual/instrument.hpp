#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "albedo/table.hpp"
#include "core/address.hpp"
#include "virtual/random.hpp"
#include "virtual/samples.hpp"
#include "virtual/staging.hpp"
#include "wire/board.hpp"

namespace albedo::simulation {

/// A simulated board, with a changer for its references and samples, that knows the truth about them.
class Instrument : public wire::Board {
public:
    Instrument(const Instrument&) = delete;
    Instrument& operator=(const Instrument&) = delete;
    virtual ~Instrument() = default;

    /// One row for each seed at that position of the changer. A head's rows also have `x_mm` and `y_mm` from
    /// the middle of the view, `length_mm`, `width_mm` and `area_mm2`. May be called from any thread.
    virtual Table truth(std::uint32_t position) const = 0;

    std::uint64_t now_us() const override;
    std::int32_t temperature_millicelsius() const override;
    std::uint32_t trigger_edges() const override;
    std::optional<std::uint32_t> apply(wire::Setting setting) override;

protected:
    Instrument(Address& address, std::optional<Table> samples, Quantity native);

    /// Adds what every virtual instrument has to `capabilities`.
    wire::Identity identify(std::string_view prefix, std::string_view model, unsigned capabilities) const;

    /// A unit's flaws stay the same, whatever it is shown.
    Random flaws(std::uint64_t part) const { return {for_flaws, unit_, part}; }
    Random noise(std::uint64_t counter) const;

    std::uint64_t seed() const { return seed_; }
    const Samples& samples() const { return samples_; }
    Plate plate() const { return plate_; }
    Fault fault() const { return fault_; }

    /// The factor on the lamp or the LEDs after so many frames or scans. `marked` is the one that can fail.
    double light_level(std::uint32_t counter, bool marked) const;

    /// Of a plain plate.
    double reflectance_of(Plate plain) const;

    std::uint32_t position() const { return position_; }
    double noise_level() const { return noise_level_; }
    double drift_level() const { return drift_level_; }

private:
    std::uint64_t unit_;
    std::uint64_t seed_;
    Samples samples_;
    double noise_level_;
    double drift_level_;
    double white_reflectance_;
    double temperature_celsius_;
    std::uint64_t trigger_period_us_;
    std::chrono::steady_clock::time_point powered_at_ = std::chrono::steady_clock::now();
    Fault fault_;
    std::optional<std::pair<Plate, Plate>> mistake_;
    Plate plate_ = Plate::sample;
    wire::Target target_ = wire::Target::sample;
    std::uint32_t position_ = 0;
};

inline constexpr std::string_view ftnir_model = "Albedo virtual FT-NIR";

/// The certificates of the standards in its changer, as TOML.
std::string ftnir_standards();

/// Each takes its options from `address`. The caller reads the table that `samples=` names.
std::shared_ptr<Instrument> make_head(Address& address, std::optional<Table> samples = std::nullopt);
std::shared_ptr<Instrument> make_ftnir(Address& address, std::optional<Table> samples = std::nullopt);

}  // namespace albedo::simulation
