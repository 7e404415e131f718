#include <cmath>
#include <thread>

#include "addresses.hpp"
#include "core/statistics.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

const CalibrationOptions quick{.scans = 8};

}  // namespace

TEST_CASE("no reflectance without a fitting calibration") {
    const Sandbox sandbox;
    CHECK_FAILS(measure(Instrument::open(head), {.run = sandbox / "run"}), calibration,
                "VH-0001: it has no calibration");
    CHECK_FALSE(std::filesystem::exists(sandbox / "run"));

    const std::string id = calibrated(head).calibration().id;
    CHECK_FAILS(measure(Instrument::open(head + "&unit=2")), calibration, "VH-0002: it has no calibration");
    CHECK_FAILS(measure(Instrument::open("virtual:head?size=208&bands=3")), calibration,
                "frame size is 208 x 208, and was 200 x 200");
    CHECK_FAILS(measure(Instrument::open("virtual:head?size=200&bands=2")), calibration, "list of bands");
    CHECK_FAILS(measure(Instrument::open(head + "&temperature=30")), calibration,
                "temperature is 30.0 C, and was 24.0 C");

    CHECK_FAILS(measure(calibrated("virtual:head?size=200&bands=2", {.valid_hours = 1e-9})), calibration,
                "expired");
    CHECK(Instrument::open(head).calibration().id == id);
}

TEST_CASE("a reference that cannot be right is refused, and leaves the last calibration in force") {
    const Sandbox sandbox;
    const std::string id = calibrated(head).calibration().id;
    CHECK_FAILS(calibrated(head + "&white=0.01"), calibration, "check that the white plate is in place");
    CHECK_FAILS(calibrated("virtual:ftnir?white=0", quick), calibration, "no centre burst");
    CHECK_FAILS(calibrated(head, {.frames = 1}), usage, "frames");
    CHECK_FAILS(calibrated(ftnir, {.apodisation = "hamming"}), usage, "norton-beer-medium");

    Procedure procedure = Instrument::open(head + "&dark=0.9").begin_calibration();
    procedure.proceed();
    CHECK_FAILS(procedure.proceed(), calibration, "check that the dark plate is in place");
    CHECK(procedure.prompt().reference == Reference::dark);
    CHECK(Instrument::open(head).calibration().id == id);
}

TEST_CASE("certificates turn relative reflectance into the true one") {
    const Sandbox sandbox;
    const auto error = [](const Instrument& instrument) {
        return rms_difference(measure(instrument, {.scans = 4}).spectra, instrument.truth(1).spectra);
    };
    const std::string plates = head + "&white=0.9&dark=0.05";
    CHECK_FAILS(calibrated(plates), calibration, "give its certificate");
    CHECK(error(calibrated(head + "&white=0.9")) > 0.01);
    const Spectrum white =
        read_certificate(sandbox.write("white.csv", "nm;R (%)\n300;90,0\n700;90,0\n1100;90,0\n"));
    const Instrument certified =
        calibrated(plates, {.certificates = Certificates{white, read_certificate("5%")}});
    CHECK(error(certified) < 1e-3);
    CHECK(measure(certified).column("reference_basis").cells[0] == "certified");

    CHECK(error(calibrated("virtual:ftnir?white=0.9",
                           {.certificates = Certificates{read_certificate("0.9")}, .scans = 8})) < 2e-4);
    CHECK_FAILS(calibrated(ftnir, {.certificates = Certificates{white}, .scans = 8}), mismatch,
                "the white's certificate");
    CHECK_FAILS(calibrated(head, {.certificates = Certificates{read_certificate("0.02"), white}}), usage,
                "check their order");
}

TEST_CASE("the spectrometer gives the paper's 1557 points, and rejects spikes") {
    const Sandbox sandbox;
    Instrument instrument = calibrated("virtual:ftnir?spike_every=11", {.scans = 16});
    const Capture kernel = instrument.stream().next();
    const Table& table = kernel.table();
    CHECK(table.axis.size() == 1557);
    CHECK(table.axis.values.front() == Approx(1037 * 2 * 15798.0 / 8192));
    CHECK(table.quantity == Quantity::absorbance);
    CHECK(kernel.info().rejected_scans == 3);
    CHECK(rms_difference(table.spectra, instrument.truth(1).spectra) < 1e-4);
    CHECK_FAILS(kernel.cube(), usage, "no image");
}

TEST_CASE("a seed that saturates is invalid in that band, and is not classified") {
    const Sandbox sandbox;
    const Model model = Model::train(measure(calibrated(head), {.count = 12}), {.recipe = "lda"});
    const std::string samples =
        sandbox.write("samples.csv", "id,365,590,970\nfine,0.1,0.3,0.5\nbright,0.1,0.3,1.5\n");
    const Capture tray = Instrument::open(head + "&samples=" + samples).stream({.model = model}).next();
    REQUIRE(tray.table().column("sample_id").cells == std::vector<std::string>{"fine", "bright"});
    const Seed& bright = tray.seeds()[1];
    CHECK(bright.spectrum[1] == Approx(0.3).margin(0.002));
    CHECK(std::isnan(bright.spectrum[2]));
    CHECK(bright.invalid > 500);
    CHECK(bright.label == "invalid");
    CHECK(tray.seeds()[0].label != "invalid");
    CHECK(tray.cube().invalid_count() > 500);
}

TEST_CASE("a reflectance below 0 has no absorbance, and stays counted in the file and in a model's verdict") {
    const Sandbox sandbox;
    const Model model = Model::train(measure(calibrated("virtual:ftnir", quick), {.count = 30, .scans = 2}),
                                     {.recipe = "lda"});
    const std::string black = sandbox.write("black.csv", "900,1500,2000,2600\n0.001,0.001,0.001,0.001\n");
    const Instrument spectrometer =
        Instrument::open("virtual:ftnir?noise=2000&quantity=reflectance&samples=" + black);
    const Table seeds = measure(spectrometer, {.model = model, .run = sandbox / "run"});
    const double invalid = seeds.numbers("invalid").at(0);
    CHECK(invalid > 100);
    CHECK(seeds.column("predicted").cells[0] == "invalid");
    write_table(Run::open(sandbox / "run").table(), sandbox / "seeds.csv");
    CHECK(static_cast<double>(describe(sandbox / "seeds.csv").blocks.at(0).invalid) == invalid);
}

TEST_CASE("an empty or unchanged sample is flagged") {
    const Sandbox sandbox;
    calibrated(head);
    CHECK(Instrument::open(head + "&seeds=0").stream().next().info().empty);
    CHECK(measure(Instrument::open(head), {.count = 2}).column("flag").cells.back().empty());

    const std::string samples = sandbox.write(
        "samples.csv", "id,1000,1500,2500\na,0.5,0.6,0.9\nb,0.5,0.6,0.9\nc,0.5,0.62,0.9\nd,2,2,2\n");
    const std::vector<std::string> flags{"", "unchanged", "", "empty"};
    Instrument spectrometer = calibrated(ftnir + "&samples=" + samples, quick);
    CHECK(measure(spectrometer, {.count = 4, .scans = 4}).column("flag").cells == flags);
    for (const std::size_t count : {1, 4})
        measure(spectrometer, {.count = count, .run = sandbox / "run", .resume = true, .scans = 4});
    CHECK(Run::open(sandbox / "run").table().column("flag").cells == flags);
}

TEST_CASE("a virtual head takes at least the time of its readout over each frame") {
    const Sandbox sandbox;
    calibrated(head);
    Stream stream = Instrument::open(head + "&frame_ms=60").stream({.count = 2});
    const double first = stream.next().info().time;
    CHECK(stream.next().info().time - first >= 0.29);  // Three bands, the dark and the repeat.
}

TEST_CASE("a manual stream waits for its word, and an instrument does one thing at a time") {
    const Sandbox sandbox;
    Instrument instrument = calibrated(head);
    Stream stream = instrument.stream({.count = 2, .trigger = Trigger::manual});
    CHECK_FAILS(stream.next(0.05), timeout, "trigger()");
    CHECK_FAILS(instrument.stream(), usage, "busy");
    stream.trigger();
    CHECK(stream.next().info().number == 1);

    std::jthread([&] { instrument.close(); }).join();
    CHECK_FALSE(stream.has_next());
    CHECK_FAILS(stream.next(), usage, "ended");
    stream.close();
    stream.close();
    instrument.close();
    CHECK_FAILS(instrument.stream(), disconnected, "closed");
}

TEST_CASE("hardware triggers that a slow reader misses are recorded") {
    const Sandbox sandbox;
    Stream stream = calibrated(head + "&trigger_ms=5")
                        .stream({.count = 4, .run = sandbox / "run", .trigger = Trigger::line});
    // Three trays fill the stream, so the fourth waits for the reader.
    while (Run::open(sandbox / "run").info().captures < 3)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    CHECK(Run::open(sandbox / "run").info().captures == 3);
    std::vector<CaptureInfo> captures;
    for (const Capture& capture : stream) captures.push_back(capture.info());
    CHECK(captures.at(3).missed_triggers >= 10);
    CHECK(captures[3].trigger == captures[2].trigger + captures[3].missed_triggers + 1);
    CHECK_THAT(read_file(sandbox / "run/journal.jsonl"), Catch::Contains("gap"));
    CHECK_FAILS(Instrument::open(head).stream({.trigger = Trigger::line, .line_timeout_s = 0.05}).next(),
                timeout, "check the trigger");
}

TEST_CASE("an instrument over TCP gives the same as in process") {
    const Sandbox sandbox;
    const std::string address = GENERATE(head, ftnir);
    const Table local = measure(calibrated(address, quick), {.scans = 4});
    Simulator simulator = Simulator::listen(address);
    CHECK(measure(calibrated(simulator.address(), quick), {.scans = 4}).spectra == local.spectra);

    Instrument remote = Instrument::open(simulator.address());
    CHECK_FAILS(Instrument::open(simulator.address()), device, "in use");
    simulator.close();
    CHECK_FAILS(measure(remote), disconnected, "V");
    remote.close();
    CHECK_FAILS(Instrument::open(simulator.address()), disconnected, simulator.address());
}

TEST_CASE("a wrong address, model or field is refused before anything is measured") {
    const Sandbox sandbox;
    CHECK_FAILS(Instrument::open("virtual:camera"), usage, "virtual:head");
    CHECK_FAILS(Instrument::open("virtual:head?sise=200"), usage, "sise");
    CHECK_FAILS(Head::open("virtual:ftnir"), usage, "not a head");
    const Model model = Model::train(measure(calibrated(head), {.count = 12}), {.recipe = "lda"});
    CHECK_FAILS(calibrated(ftnir, quick).stream({.model = model, .run = sandbox / "run"}), mismatch,
                "does not fit the model");
    CHECK_FAILS(Instrument::open(head).stream({.run = sandbox / "run", .fields = {{"ID", "1"}}}), usage,
                "cannot be called 'ID'");
    CHECK_FALSE(std::filesystem::exists(sandbox / "run"));
}

}  // namespace albedo::test
