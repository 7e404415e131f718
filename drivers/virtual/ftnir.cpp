// The virtual FT-NIR spectrometer.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <utility>

#include <fmt/format.h>
#include <unsupported/Eigen/FFT>

#include "virtual/instrument.hpp"

namespace albedo::simulation {
namespace {

constexpr double laser_per_cm = 15798.0;
constexpr double lowest_per_cm = 3999;
constexpr double highest_per_cm = 10002;
constexpr std::size_t scan_points = 8100;
constexpr std::int32_t full_scale = (1 << 23) - 1;
constexpr double burst_counts = 6e6;
constexpr double noise_counts = 5;

/// Light is synthesised on a grid twice as fine as the scan resolves, so that the line shape is real.
constexpr std::size_t synthesis_size = 16384;
constexpr double line_spacing = 2 * laser_per_cm / synthesis_size;
constexpr std::size_t first_line = 1300;
constexpr std::size_t last_line = 6700;

/// The lamp's spectrum as the beam splitter and the detector pass it.
double throughput(double per_cm) {
    const auto edge = [](double x) { return 1 / (1 + std::exp(-x)); };
    return std::exp(-std::pow((per_cm - 6500) / 3100, 2)) * edge((per_cm - 3550) / 90) *
           edge((11300 - per_cm) / 160);
}

Axis lines(std::size_t every, double lowest, double highest) {
    Axis axis{AxisUnit::wavenumber};
    for (std::size_t line = first_line; line <= last_line; line += every)
        if (const double per_cm = static_cast<double>(line) * line_spacing;
            per_cm >= lowest && per_cm <= highest)
            axis.values.push_back(per_cm);
    return axis;
}

/// The changer's last positions hold the grey standards, and then one with these invented bands.
constexpr std::uint32_t first_standard = 4'000'000'000;
constexpr std::array greys{0.8, 0.4, 0.2, 0.1};
constexpr std::array bands_per_cm{5210.5, 6790.0, 7333.3, 8190.8, 9305.2};

double bell(double x, double centre, double width) {
    return std::exp(-std::pow((x - centre) / width, 2));
}

double standard(std::size_t number, double per_cm) {
    if (number < greys.size()) return greys.at(number);
    double absorbance = 0.05;
    for (const double band : bands_per_cm) absorbance += 0.4 * bell(per_cm, band, 35);
    return std::pow(10, -absorbance);
}

class VirtualFtnir final : public Instrument {
public:
    VirtualFtnir(Address& address, std::optional<Table> table)
        : Instrument(address, std::move(table), Quantity::absorbance),
          spike_period_(address.take_integer("spike_every", 0, 0, 1'000'000)),
          stretch_(1 + 1e-6 * address.take_number("laser_ppm", 0, -5000, 5000)) {
        fft_.SetFlag(Eigen::FFT<double>::HalfSpectrum);
        double total = 0;
        for (const double per_cm : lines_.values) total += throughput(per_cm);
        Random random = flaws(0);
        for (auto& response : responses_) {
            const double constant = random.uniform(-0.6, 0.6);
            const double curvature = random.uniform(0.3, 0.7);
            for (const double per_cm : lines_.values)
                response.push_back(
                    std::polar(throughput(per_cm) * burst_counts * synthesis_size / (2 * total),
                               constant + curvature * std::pow((per_cm - 7000) / 3000, 2)));
        }
        // The electronics add an offset, and a hum that is locked to the start of the scan.
        for (std::size_t i = 0; i < scan_points; ++i)
            pickup_.push_back(900 + 25 * std::sin(1.13 * static_cast<double>(i)));
    }

    Table truth(std::uint32_t at) const override {
        return samples().at(at, 1, lines(2, lowest_per_cm, highest_per_cm)).as(Quantity::absorbance);
    }

    wire::Identity identity() const override {
        return identify("VF", ftnir_model, wire::has_interferometer | wire::has_lamp_switch);
    }

    wire::Interferometer interferometer() const override {
        return {.path_step_cm = 1 / (2 * laser_per_cm),
                .lowest_per_cm = lowest_per_cm,
                .highest_per_cm = highest_per_cm,
                .points = scan_points,
                .full_scale = full_scale,
                .scan_us = 1000,
                .sides = 2,
                .directions = 2};
    }

    std::optional<std::uint32_t> apply(wire::Setting setting) override {
        if (setting.key != wire::Key::lamp) return Instrument::apply(setting);
        lamp_on_ = setting.value != 0;
        return lamp_on_ ? 1 : 0;
    }

    void begin(const wire::Step& /*step*/) override {
        Random random = noise(++scans_);
        synthesise(random);
        const auto first = noise_.slice(random);
        const auto second = noise_.slice(random);
        if (spike_period_ != 0 && scans_ % spike_period_ == 0)
            signal_[random.below(scan_points)] += 0.02 * burst_counts;
        for (std::size_t i = 0; i < scan_points; ++i) {
            const double level =
                signal_[i] + pickup_[i] + noise_level() * noise_counts * (first[i] + second[i]);
            counts_[i] =
                static_cast<std::int32_t>(std::lrint(std::clamp<double>(level, -full_scale, full_scale)));
        }
    }

    std::optional<wire::Outcome> finish() override {
        return wire::Outcome{
            .counter = scans_,
            .direction = static_cast<std::uint8_t>(scans_ % 2),
            .data = {reinterpret_cast<const std::uint8_t*>(counts_.data()), std::span(counts_).size_bytes()}};
    }

    void lights_off() override {}

private:
    std::vector<double> in_view() const {
        Axis real = lines_;
        for (double& per_cm : real.values) per_cm /= stretch_;
        const bool is_standard = plate() == Plate::sample && position() >= first_standard;
        std::vector<double> values =
            plate() == Plate::sample && !is_standard
                ? samples().at(position(), 1, real).spectra
                : std::vector(real.size(), plate() == Plate::none ? 0.01 : reflectance_of(plate()));
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (is_standard) values[i] = standard(position() - first_standard, real.values[i]);
            if (plate() == Plate::white && fault() == Fault::dirt)
                values[i] *= 1 - 0.1 * bell(real.values[i], 5800, 200);
            if (fault() == Fault::nonlinear) values[i] = std::pow(values[i], 0.9);
        }
        return values;
    }

    void synthesise(Random& random) {
        if (const std::pair view(plate(), position()); view != std::exchange(shown_, view))
            reflectance_ = in_view();
        const double drift = drift_level() * (6e-5 * std::sin(scans_ / 3000.0) + 3e-5 * random.normal());
        const double lamp = (lamp_on_                       ? 1 + drift
                             : fault() == Fault::room_light ? 0.05
                                                            : 0) *
                            light_level(scans_, true);
        const double burst = scan_points / 2.0 + 3 * std::sin(scans_ / 40.0) + random.normal();
        const double turn_per_line = -2 * std::numbers::pi * burst / synthesis_size;
        const std::complex<double> turn = std::polar(1.0, turn_per_line);
        std::complex<double> delay = std::polar(1.0, turn_per_line * first_line);
        for (std::size_t i = 0; i < lines_.size(); ++i, delay *= turn)
            spectrum_[first_line + i] = lamp * reflectance_[i] * responses_.at(scans_ % 2)[i] * delay;
        fft_.inv(signal_.data(), spectrum_.data(), synthesis_size);
    }

    std::uint32_t spike_period_;
    double stretch_;
    Axis lines_ = lines(1, 0, laser_per_cm);
    std::array<std::vector<std::complex<double>>, 2> responses_;
    std::vector<double> pickup_;
    NoiseTable noise_{scan_points};
    Eigen::FFT<double> fft_;

    bool lamp_on_ = true;
    std::uint32_t scans_ = 0;
    std::optional<std::pair<Plate, std::uint32_t>> shown_;
    std::vector<double> reflectance_;
    std::vector<std::complex<double>> spectrum_ = std::vector<std::complex<double>>(synthesis_size / 2 + 1);
    std::vector<double> signal_ = std::vector<double>(synthesis_size);
    std::vector<std::int32_t> counts_ = std::vector<std::int32_t>(scan_points);
};

}  // namespace

std::string ftnir_standards() {
    std::string text = fmt::format("[wavelength]\nposition = {}\nbands_per_cm = [{}]\n",
                                   first_standard + greys.size(), fmt::join(bands_per_cm, ", "));
    for (std::uint32_t position = first_standard; const double grey : greys)
        text += fmt::format("[[grey]]\nposition = {}\nreflectance = {}\n", position++, grey);
    return text;
}

std::shared_ptr<Instrument> make_ftnir(Address& address, std::optional<Table> samples) {
    return std::make_shared<VirtualFtnir>(address, std::move(samples));
}

}  // namespace albedo::simulation
