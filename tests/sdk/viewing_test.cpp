// What a screen needs: live views, pictures, plots, previews and the state of a calibration.
#include <cmath>

#include "addresses.hpp"
#include "formats/photos.hpp"
#include "sdk/acquisition/live_view.hpp"
#include "sdk/measurement/calibration.hpp"
#include "sdk/measurement/capture_data.hpp"
#include "sdk/measurement/stamps.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

Cube decoded(const Snapshot& snapshot) {
    const std::string bytes(snapshot.jpeg.begin(), snapshot.jpeg.end());
    return formats::parse_jpeg(bytes).load();
}

/// Of stripes whose edges rise evenly over so many pixels.
double sharpness_of_edges(double width_px) {
    constexpr int side = 200;
    std::vector<float> values;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
            values.push_back(static_cast<float>(
                0.1 + 0.6 * std::clamp(0.5 + (std::abs(x % 40 - 20) - 10) / width_px, 0.0, 1.0)));
    return acquisition::sharpness({values, side, side});
}

}  // namespace

TEST_CASE("sharpness falls as edges widen") {
    for (const double width_px : {2.0, 4.0, 10.0})
        CHECK(sharpness_of_edges(width_px) == Approx(2 / width_px).epsilon(0.01));
}

TEST_CASE("a head's live view shows exposure and focus, and does not disturb the calibration") {
    const Sandbox sandbox;
    Procedure procedure = Instrument::open(head + "&mistake=white:dots").begin_calibration();
    CHECK(procedure.prompts().size() == 3);
    CHECK(procedure.look().band == 1);
    CHECK_FAILS(procedure.look(3), usage, "no band 3");
    CHECK_FAILS(procedure.proceed(), calibration, "dotted plate");
    CHECK(procedure.look().sharpness > 0.3);

    procedure.proceed();
    const LiveView white = procedure.look(0);
    CHECK(std::isnan(white.sharpness));
    CHECK(white.fill == Approx(0.75).margin(0.2));
    CHECK(white.saturated < 0.002);
    CHECK(decoded(white.picture).spectrum(100, 100)[1] > 180);
    while (!procedure.done()) procedure.proceed();
    CHECK_FAILS(procedure.look(), usage, "no more steps");
}

TEST_CASE("a live view marks what saturates") {
    const Sandbox sandbox;
    Procedure procedure = Instrument::open(head + "&fault=saturation").begin_calibration();
    CHECK_FAILS(procedure.proceed(), calibration, "saturates");
    const LiveView view = procedure.look();
    CHECK(view.fill == 1);
    CHECK(view.saturated > 0.3);
    const std::vector<double> middle = decoded(view.picture).spectrum(100, 100);
    CHECK(middle[0] - middle[1] > 200);
}

TEST_CASE("a spectrometer's live view has the shape of the white that is then calibrated") {
    const Sandbox sandbox;
    Instrument instrument = Instrument::open("virtual:ftnir");
    Procedure procedure = instrument.begin_calibration({.scans = 16});
    procedure.proceed();
    const LiveView view = procedure.look();
    procedure.proceed();
    CHECK(view.fill == Approx(0.5).margin(0.45));
    CHECK(view.saturated == 0);

    const Capture kernel = instrument.stream().next();
    const Calibration& calibration = *kernel.data().calibration;
    const auto peak_of = [](const Axis& axis, const std::vector<double>& values) {
        return axis.values[std::ranges::max_element(values) - values.begin()];
    };
    CHECK(peak_of(view.spectrum.axis, view.spectrum.values) ==
          Approx(peak_of(calibration.axis(), calibration.white_spectrum())).epsilon(0.02));
}

TEST_CASE("a snapshot averages blocks of pixels, in one band or in colour") {
    const Cube cube(
        CubeInfo{96, 50, Axis{AxisUnit::nanometre, {440, 490, 540, 590, 640, 660}}, Quantity::reflectance});
    for (std::size_t i = 0; i < cube.frame().pixels(); ++i)
        cube.band(4)[i] = i % 96 < 48 && i % 3 == 0 ? 0.6F : 0;
    const Capture tray = Capture::holding(cube);
    CHECK(tray.cube_info().height == 50);

    const Snapshot band = tray.snapshot({.band = 4, .side = 40});
    CHECK((band.width == 32 && band.height == 16 && !band.true_colour));
    // A reflectance of 0.2 is 124 in sRGB.
    CHECK_THAT(decoded(band).spectrum(4, 8), Catch::Approx(std::vector<double>(3, 124)).margin(2));
    CHECK(decoded(band).spectrum(28, 8)[0] < 2);

    const Snapshot colour = tray.snapshot({.side = 40});
    const std::vector<double> red = decoded(colour).spectrum(4, 8);
    CHECK((colour.true_colour && red[0] > red[1] + 50));
    CHECK(tray.snapshot().width == 96);
    CHECK_FAILS(tray.snapshot({.band = 6}), usage, "no band 6");
    CHECK_FAILS(tray.snapshot({.side = 0}), usage, "side of 0");
}

TEST_CASE("a stream shows a capture before it hands it over, and keeps only the newest") {
    const Sandbox sandbox;
    Instrument instrument = calibrated(head);
    Stream stream =
        instrument.stream({.count = 3, .run = sandbox / "run", .trigger = Trigger::manual, .previews = true});
    CHECK_FALSE(stream.has_preview(0));
    CHECK_FAILS(stream.preview(), usage, "no preview");
    stream.trigger();
    REQUIRE(stream.has_preview(60));
    const Capture first = stream.preview();
    CHECK(first.table().spectra == stream.next().table().spectra);
    CHECK_FALSE(stream.has_preview(0));

    stream.trigger();
    stream.trigger();
    CHECK(stream.next().info().number == 2);
    CHECK(stream.next().info().number == 3);
    CHECK(stream.preview().info().number == 3);
    CHECK_FALSE(stream.has_preview(0));
    stream.close();
    CHECK_FAILS(instrument.stream().has_preview(0), usage, "previews");
}

TEST_CASE("a calibration is missing, valid, due or expired") {
    using enum CalibrationState;
    const Sandbox sandbox;
    const CalibrationStatus before = Instrument::open(head).calibration_status();
    CHECK((before.state == missing && before.reason.ends_with("calibrate it first")));
    Instrument instrument = calibrated(head);
    CHECK(instrument.calibration_status().state == valid);
    CHECK(instrument.calibration_status().calibration.id == instrument.calibration().id);
    CHECK(Instrument::open(head + "&temperature=19.5").calibration_status().state == due);
    CHECK(Instrument::open(head + "&temperature=18.5").calibration_status().state == expired);
    CHECK(Instrument::open("virtual:head?size=200&bands=2").calibration_status().state == missing);

    for (const auto& [hours_old, state] : {std::pair(20.9, valid), {21.1, due}, {24.1, expired}}) {
        Calibration calibration{.tolerance_kelvin = 5};
        calibration.info.time = seconds_since_1970() - 3600 * hours_old;
        calibration.info.expires = calibration.info.time + 24 * 3600;
        CHECK(calibration.status(0).state == state);
    }
}

TEST_CASE("plots are files that stand alone, and names in them stay text") {
    const ModelInfo model{.classes = {"<b>", "a&b"}, .confusion = {{7, 1, 0}, {0, 9, 2}}};
    CHECK_THAT(plot_confusion(model).svg, Catch::StartsWith("<svg xmlns=") &&
                                              Catch::Contains("&#60;b&#62;") && Catch::Contains(">9<") &&
                                              !Catch::Contains("<b>"));
    CHECK_FAILS(plot_confusion(ModelInfo()), usage, "no confusion matrix");
    const Axis axis{AxisUnit::nanometre, {400, 500}};
    CHECK_THAT(plot_spectrum(Spectrum{axis, Quantity::reflectance, {0.1, 0.2}}).svg,
               Catch::Contains("Wavelength (nm)"));
    CHECK_FAILS(plot_spectrum(Spectrum{axis, Quantity::reflectance, {0.1}}), usage, "1 values for 2 points");

    std::vector records(2, HistoryEntry{.serial = "A", .figures = {{"flare", 0.01}}});
    records[1].figures["only_once"] = records[1].time = 3600;
    REQUIRE(plot_drift(records).size() == 1);
    CHECK(plot_drift(records).front().caption == "flare");
    records[1].serial = "B";
    CHECK_FAILS(plot_drift(records), usage, "one instrument at a time");
}

}  // namespace albedo::test
