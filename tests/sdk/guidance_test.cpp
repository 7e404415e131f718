// What a calibration notices, on the virtual instruments.
#include <thread>

#include <fmt/core.h>

#include "addresses.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

struct Staged {
    std::string option;
    Reference step;
    std::string cause;
    std::string remedy;
};

/// Returns the procedure at the step that failed.
Procedure check_caught(const std::string& address, const Staged& staged) {
    CAPTURE(address, staged.option);
    Procedure procedure = Instrument::open(address + '&' + staged.option).begin_calibration({.scans = 32});
    while (procedure.prompt().reference != staged.step) procedure.proceed();
    CHECK_THAT(failure(ErrorCode::calibration, [&] { procedure.proceed(); }),
               Catch::Contains(staged.cause) && Catch::Contains(staged.remedy));
    REQUIRE(procedure.prompt().reference == staged.step);
    return procedure;
}

double error_of(const Instrument& instrument, const StreamOptions& options = {}) {
    const Table truth = instrument.truth(1);
    const Table table = measure(instrument, options);
    return rms_difference(table.spectra,
                          table.axis == truth.axis ? truth.spectra : truth.resampled(table.axis).spectra);
}

}  // namespace

TEST_CASE("a wrong plate is named, and only its step is repeated") {
    using enum Reference;
    for (const Staged& staged : {
             Staged{"mistake=white:none", white, "no plate", "white plate is in place"},
             Staged{"mistake=white:dark", white, "dark plate", "white plate is in place"},
             Staged{"mistake=white:dots", white, "this is the dotted plate", "put the white plate"},
             Staged{"mistake=white:sample", white, "shows a sample", "put the white plate"},
             Staged{"mistake=white:grey", white, "too dark for the white", "put the white plate"},
             Staged{"mistake=dark:white", dark, "this is the white", "dark plate is in place"},
             Staged{"mistake=dark:dots", dark, "dotted plate", "dark plate is in place"},
             Staged{"mistake=dark:none", dark, "no plate", "put the dark plate"},
             Staged{"mistake=dark:sample", dark, "another one", "put the dark plate"},
             Staged{"mistake=dots:white", dots, "looks like the white plate", "put the dotted plate"},
             Staged{"mistake=dots:none", dots, "no plate", "put the dotted plate"},
             Staged{"mistake=dots:sample", dots, "a sample", "put the dotted plate"},
         }) {
        const Sandbox sandbox;
        Procedure procedure = check_caught(head, staged);
        CHECK(history().empty());
        while (!procedure.done()) procedure.proceed();
        CHECK(error_of(Instrument::open(head)) < 5e-4);
    }
}

TEST_CASE("a head's faults are named with their remedy, and the good calibration stays") {
    const Sandbox sandbox;
    const std::string good = calibrated(head).calibration().id;
    constexpr Reference white = Reference::white;
    for (const Staged& staged : {
             Staged{"fault=saturation", white, "saturates at 590 nm", "shorten the strobe"},
             Staged{"fault=dead-light", white, "590 nm is dead", "cable"},
             Staged{"fault=weak-light", white, "590 nm is weak", "lengthen"},
             Staged{"fault=aged-light", white, "590 nm is weak: it has lost 30%", "--fresh"},
             Staged{"fault=room-light", white, "room light", "shade"},
             Staged{"fault=warming", white, "still warming up", "wait"},
             Staged{"white=0.7", white, "70% of the last", "--fresh"},
             Staged{"dark=0.02", Reference::dark, "dark has changed by 2.0%", "clean"},
         })
        check_caught(head, staged);
    for (int seed = 1; seed <= 8; ++seed) {
        check_caught(head, {fmt::format("fault=dirt&seed={}", seed), white, "has dirt", "clean it"});
        check_caught(head,
                     {fmt::format("fault=scratch&seed={}", seed), white, "has a scratch", "replace it"});
    }
    CHECK(Instrument::open(head).calibration().id == good);
    CHECK(calibrated(head + "&fault=dirt", {.accept_marks = true}).calibration().id != good);
    CHECK(calibrated(head + "&fault=aged-light", {.fresh = true}).calibration().id != good);
}

TEST_CASE("a spectrometer's faults and wrong references are named, and the good calibration stays") {
    const Sandbox sandbox;
    constexpr Reference white = Reference::white;
    for (const Staged& staged : {
             Staged{"mistake=white:none", white, "no plate", "put the white"},
             Staged{"fault=dead-light", white, "lamp is dead", "check"},
             Staged{"fault=saturation", white, "saturate", "lower its gain"},
             Staged{"fault=warming", white, "still warming up", "wait"},
             Staged{"fault=room-light", Reference::dark, "light comes in", "block the beam"},
         })
        check_caught(ftnir, staged);
    const std::string good = calibrated(ftnir, {.scans = 32}).calibration().id;
    for (const Staged& staged : {
             Staged{"mistake=white:sample", white, "another plate", "put the white"},
             Staged{"mistake=white:grey", white, "another plate", "put the white"},
             Staged{"fault=weak-light", white, "light is weak", "--fresh"},
             Staged{"fault=dirt", white, "dirt", "clean it"},
         })
        check_caught(ftnir, staged);
    CHECK(Instrument::open(ftnir).calibration().id == good);
}

TEST_CASE("an instrument that is left to warm up passes in the end") {
    const Sandbox sandbox;
    Procedure procedure = Instrument::open(head + "&fault=warming").begin_calibration();
    int refusals = 0;
    while (!procedure.done() && refusals < 100) try {
            procedure.proceed();
        } catch (const Error&) {
            ++refusals;
        }
    CHECK(procedure.done());
    CHECK(refusals > 3);
}

TEST_CASE("defective pixels are mapped and mended, and leave no hole in a cube") {
    const Sandbox sandbox;
    Instrument instrument = calibrated("virtual:head?size=600&bands=2&seeds=0");
    CHECK(instrument.calibration().mended == 8);
    CHECK(instrument.calibration().invalid == 0);
    const Cube cube = instrument.stream().next().cube();
    CHECK(std::ranges::all_of(cube.values(), [](float value) { return std::abs(value - 0.04) < 0.02; }));
}

TEST_CASE("an instrument with its own references renews them during a run, with the same certificates") {
    const Sandbox sandbox;
    const std::string address = GENERATE(head, ftnir);
    CalibrationOptions options{.valid_hours = 8.0 / 3600, .scans = 8, .apodisation = "happ-genzel"};
    options.certificates.white = read_certificate("0.9");
    Instrument instrument = calibrated(address + "&white=0.9", options);
    const double expires = instrument.calibration().expires;
    Stream stream = instrument.stream({.count = 2, .run = sandbox / "run", .trigger = Trigger::manual});
    stream.trigger();
    const Capture first = stream.next();
    std::this_thread::sleep_for(std::chrono::duration<double>(expires - first.info().time));
    stream.trigger();
    const Capture second = stream.next();
    stream.close();

    CHECK(second.info().calibration != first.info().calibration);
    CHECK(history().back().id == second.info().calibration);
    CHECK(second.table().column("reference_basis").cells[0] == "certified");
    const Table stored = Run::open(sandbox / "run").capture(2).table();
    CHECK(rms_difference(stored.spectra, instrument.truth(2).resampled(stored.axis).spectra) < 5e-4);
}

TEST_CASE("a file of certificates gives plates, pitch and standards, and a wrong one names its line") {
    const Sandbox sandbox;
    sandbox.write("white.csv", "nm;R %\n300;89\n700;90\n1000;91\n");
    const Certificates read = read_certificates(sandbox.write("plates.toml", R"(
        white = { serial = "<b>W-17", reflectance = "white.csv" }
        dark = { serial = 4711, reflectance = "5%" }
        dots = { serial = "G-1", pitch_mm = 1.12 }
        wavelength = { bands_nm = [1935, 1261.5] }
        grey = [{ reflectance = 20 }, { reflectance = 0.1, position = 3 }])"));
    CHECK(read.dark_serial == "4711");
    CHECK(read.wavelength.bands.values == std::vector{1261.5, 1935.0});
    CHECK(read.greys.at(0).reflectance.values == std::vector{0.2});
    CHECK(read.greys.at(1).position == 3);

    const CalibrationInfo info =
        calibrated(head + "&white=0.9&dark=0.05", {.certificates = read}).calibration();
    CHECK(info.mm_per_pixel == Approx(0.08).epsilon(0.01));
    CHECK_THAT(read_file(info.certificate), Catch::Contains("&#60;b&#62;W-17") && !Catch::Contains("<b>"));

    CHECK_FAILS(read_certificates(sandbox.write("a.toml", "[dots]\npitch = 2")), format,
                "line 2: 'pitch' is not one of");
    CHECK_FAILS(read_certificates(sandbox.write("a.toml", "white = 0.99")), format, "must be a table");
    CHECK_FAILS(read_certificates(sandbox.write("a.toml", "[wavelength]\nbands_nm = ['x']")), format,
                "as a list");
}

}  // namespace albedo::test
