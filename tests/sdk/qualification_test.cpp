#include <set>

#include "addresses.hpp"
#include "sdk/measurement/certificates.hpp"
#include "support/support.hpp"
#include "virtual/instrument.hpp"

namespace albedo::test {
namespace {

using Names = std::set<std::string>;

Qualification qualify(const Sandbox& sandbox, const std::string& address, const std::string& more = "",
                      bool correct = false) {
    QualificationOptions options{
        .profile = sandbox.write("profile.toml", "spectrometer.repeats = 3\nspectrometer.scans = 6\n" + more),
        .correct_axis = correct};
    options.calibration.scans = 16;
    return Instrument::open(address).qualify({}, options);
}

Names those(const Qualification& record, CheckStatus status) {
    Names names;
    for (const TestResult& test : record.tests)
        if (test.status == status) names.insert(test.name);
    return names;
}

double value(const Qualification& record, const std::string& name) {
    return std::ranges::find(record.tests, name, &TestResult::name)->value;
}

}  // namespace

TEST_CASE("a head's qualification finds the figures that the simulation was given") {
    const Sandbox sandbox;
    const Qualification record = qualify(sandbox, head);
    CHECK(record.passed);
    CHECK(those(record, CheckStatus::passed).size() == 9);
    CHECK(value(record, "gain_counts_per_electron") == Approx(0.25).epsilon(0.03));
    CHECK(value(record, "dark_noise_percent") * 40.95 == Approx(2.02).epsilon(0.03));
    CHECK(value(record, "dark_nonuniformity_percent") * 40.95 == Approx(1.58).epsilon(0.1));
    CHECK(value(record, "gain_nonuniformity_percent") == Approx(1.5).epsilon(0.05));
    CHECK_FAILS(Instrument::open(head).calibration(), calibration, "no calibration");
}

TEST_CASE("greys that are certified in percent give the low-flux tests too") {
    const Sandbox sandbox;
    QualificationOptions options{
        .profile = sandbox.write("profile.toml", "spectrometer.repeats = 3\nspectrometer.scans = 6")};
    options.calibration.certificates = parse_certificates(simulation::ftnir_standards(), "");
    for (Standard& grey : options.calibration.certificates.greys) {
        Spectrum& known = grey.reflectance;
        known.values =
            convert_values(known.values, Quantity::reflectance, known.quantity = Quantity::percent);
    }
    CHECK(those(Instrument::open(ftnir).qualify({}, options), CheckStatus::passed)
              .contains("low_flux_mean_noise_mau"));
}

TEST_CASE("each flaw fails its own tests, and no others") {
    const Sandbox sandbox;
    const auto failed = [&](const std::string& address, const std::string& profile = "") {
        const Qualification record = qualify(sandbox, address, profile);
        CHECK_FALSE(record.passed);
        CHECK_FALSE(history().back().passed);
        CHECK_THAT(read_file(record.certificate), Catch::Contains("Failed:"));
        return those(record, CheckStatus::failed);
    };
    CHECK(failed(head + "&fault=nonlinear") == Names{"linearity_error_percent"});
    CHECK(failed(head + "&noise=4.5") == Names{"dark_noise_percent"});
    CHECK(failed(head + "&drift=12", "head.led_repeatability_percent = { max = 0.1 }") ==
          Names{"led_repeatability_percent"});
    CHECK(failed(head, "head.registration_px = { max = 0.001 }") == Names{"registration_px"});
    CHECK(failed(ftnir + "&fault=nonlinear") == Names{"linearity_slope"});
    CHECK(failed(ftnir + "&laser_ppm=700") == Names{"wavelength_error_nm"});
    CHECK(failed(ftnir + "&noise=55") == Names{"low_flux_mean_noise_mau"});
}

TEST_CASE("a wrong axis is measured and corrected, and spectra then lie right on the same points") {
    const Sandbox sandbox;
    const std::string off = ftnir + "&laser_ppm=700";
    const auto error = [&] {
        const Instrument instrument = calibrated(off, {.scans = 16});
        const Table table = measure(instrument);
        return rms_difference(table.spectra, instrument.truth(1).resampled(table.axis).spectra);
    };
    const double before = error();
    CHECK(value(qualify(sandbox, off), "axis_scale_error_ppm") == Approx(700).margin(2));
    CHECK(error() == Approx(before).epsilon(0.1));
    qualify(sandbox, off, "", true);
    CHECK(error() < before / 5);
    const Qualification after = qualify(sandbox, off);
    CHECK(after.passed);
    CHECK(those(after, CheckStatus::passed).size() == 10);
    CHECK(value(after, "wavelength_error_nm") < 0.01);
}

TEST_CASE("a test without its standard is skipped, and a standard that shows no band fails") {
    const Sandbox sandbox;
    QualificationOptions options{
        .profile =
            sandbox.write("p.toml", "[spectrometer]\nrepeats = 3\nscans = 6\nlinearity_slope = false")};
    options.calibration.scans = 16;
    options.calibration.certificates.wavelength =
        Standard{"S-1", Spectrum(), Axis{AxisUnit::nanometre, {1261}}, 0.1, 4'000'000'000};
    const Qualification record = Instrument::open(ftnir).qualify({}, options);
    CHECK(those(record, CheckStatus::skipped) == Names{"linearity_slope", "linearity_intercept",
                                                       "low_flux_mean_noise_mau",
                                                       "low_flux_worst_noise_mau"});
    CHECK(those(record, CheckStatus::failed).contains("wavelength_error_nm"));
    options.correct_axis = true;
    CHECK_FAILS(Instrument::open(ftnir).qualify({}, options), mismatch, "was not corrected");
}

TEST_CASE("a wrong profile is refused before anything is measured") {
    const Sandbox sandbox;
    CHECK_FAILS(qualify(sandbox, head, "head.dark_noise = { max = 1 }"), format,
                "line 3: 'dark_noise' is not one of");
    CHECK_FAILS(qualify(sandbox, head, "head.registration_px = 0.1"), format, "must be like");
    CHECK_FAILS(qualify(sandbox, head, "head.registration_px = { max = '1' }"), format, "not a number");
    CHECK_FAILS(qualify(sandbox, head, "head.repeats = 1"), format, "from 3 to 60");
    CHECK(history().empty());
}

}  // namespace albedo::test
