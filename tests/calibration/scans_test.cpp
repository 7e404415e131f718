#include <cmath>
#include <numbers>
#include <random>

#include "calibration/fourier.hpp"
#include "calibration/scan_references.hpp"
#include "core/statistics.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using namespace calibration;

constexpr std::size_t points = 2000;
constexpr ScanFormat format{points, 1 / 32000.0, 4000, 10000, 1e9, 2};

/// A flat band of light, whose two directions differ in phase, and whose burst wanders by many fringes.
class Source {
public:
    Scans scans(double reflectance, double noise, std::size_t count, double burst_at = 1000) {
        Scans result;
        for (std::size_t scan = 0; scan < count; ++scan) {
            const double burst = burst_at + 4 * normal_(random_);
            Bins bins(2049);
            for (int k = 400; k < 1400; ++k) {
                const double edge = std::min({1.0, (k - 400) / 60.0, (1400 - k) / 60.0});
                const double phase =
                    (scan % 2 == 0 ? 1.1 : -1.3) + 2e-6 * k * k - 2 * std::numbers::pi * k * burst / 4096;
                bins[k] =
                    std::polar(1e5 * reflectance * std::pow(std::sin(edge * std::numbers::pi / 2), 2), phase);
            }
            const std::vector<double> signal = inverse(bins);
            for (std::size_t i = 0; i < points; ++i)
                result.counts.push_back(signal[i] + 500 + 2 * std::sin(1.3 * static_cast<double>(i)) +
                                        noise * normal_(random_));
            result.directions.push_back(scan % 2);
        }
        return result;
    }

    ScanCorrection correction(double noise, TransformChoice choice = {}) {
        return ScanCorrection(
            average_white(format, average_dark(format, scans(0, noise, 32)), scans(1, noise, 32), choice));
    }

private:
    std::mt19937 random_{1};
    std::normal_distribution<double> normal_;
};

}  // namespace

TEST_CASE("scans are averaged coherently in each direction, and the dark's hum is removed") {
    Source source;
    const Phase phase = GENERATE(Phase::mertz, Phase::magnitude);
    const Reflectance result = source.correction(0.01, {.phase = phase})(source.scans(0.3, 0.01, 8));
    CHECK(result.rejected_scans == 0);
    CHECK(rms_difference(result.values, std::vector(result.values.size(), 0.3)) < 2e-5);
}

TEST_CASE("a dark sample in noise is not darkened by the dark's rectified noise") {
    Source source;
    const ScanCorrection correction =
        source.correction(100, {.phase = GENERATE(Phase::mertz, Phase::magnitude)});
    const Reflectance result = correction(source.scans(0.05, 100, 32));
    CHECK(mean(result.values) == Approx(0.05).margin(0.001));

    // What subtracting the dark's magnitude would have cost.
    const ScanReferences& references = correction.references();
    const auto level = [&](const std::vector<double>& scan) {
        return median(
            single_beam(scan, 1000, {references.transform.apodisation, 2048, false, Phase::magnitude}));
    };
    CHECK(level(references.dark[0]) / 1e5 > 0.003);
}

TEST_CASE("spoiled scans are rejected, and too many fail the capture") {
    Source source;
    const ScanCorrection correction = source.correction(1);
    Scans scans = source.scans(0.5, 1, 16);
    scans.counts[3 * points + 700] += 300;
    scans.counts[4 * points + 1000] = 1e9;
    for (double& value : std::span(scans.counts).subspan(6 * points, points)) value *= 0.9;
    const Reflectance result = correction(scans);
    CHECK(result.rejected_scans == 3);
    CHECK(rms_difference(result.values, std::vector(result.values.size(), 0.5)) < 2e-4);

    for (const int scan : {9, 11}) scans.counts[scan * points + 100] += 500;
    CHECK_FAILS(correction(scans), capture, "5 of 16 scans are spoiled");
}

TEST_CASE("single-sided scans give the same reflectance") {
    Source source;
    ScanFormat single = format;
    single.double_sided = false;
    const ScanCorrection correction(average_white(single, average_dark(single, source.scans(0, 0.01, 8)),
                                                  source.scans(1, 0.01, 8, 300), {.zero_filling = 2}));
    const std::vector<double> values = correction(source.scans(0.3, 0.01, 4, 300)).values;
    CHECK(values.size() == 1537);
    CHECK(rms_difference(values, std::vector(values.size(), 0.3)) < 1e-4);
}

TEST_CASE("a dark with light in it, and a white without, are refused") {
    Source source;
    CHECK_FAILS(average_dark(format, source.scans(0.01, 1, 8)), calibration, "light comes in");
    CHECK_FAILS(average_white(format, average_dark(format, source.scans(0, 1, 8)), source.scans(0, 1, 8), {}),
                calibration, "no centre burst");
}

}  // namespace albedo::test
