// What a stream does about each kind of fault.
#include <thread>

#include <fmt/core.h>

#include "streaming/faulty_instrument.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using namespace std::chrono_literals;

struct FaultyHead {
    static constexpr const char* address = "virtual:head?size=200&bands=3";

    /// The fault follows the opening, and strikes within a frame.
    Stream stream(Fault fault, int strikes, std::uint64_t seed = 3) {
        head.follow({});
        Stream opened = begin_stream(
            connection, {.run = run, .overwrite = true, .trigger = Trigger::manual, .reconnect_s = 1});
        head.follow({fault, strikes, seed});
        opened.trigger();
        return opened;
    }

    Sandbox sandbox;
    std::string run = sandbox / "run";
    Table expected = measure(calibrated(address));
    FaultyInstrument head{address};
    std::shared_ptr<Connection> connection = head.connect();
};

}  // namespace

TEST_CASE_METHOD(FaultyHead,
                 "a frame that is lost, partial, unlit or out of step is retried, and then reported") {
    for (const Fault fault :
         {Fault::frame_lost, Fault::frame_short, Fault::led_reports_off, Fault::led_stays_dark,
          Fault::pulse_short, Fault::step_late, Fault::step_early, Fault::old_frames}) {
        CAPTURE(fault_names.at(static_cast<std::size_t>(fault)));
        Stream once = stream(fault, 1);
        const Capture capture = once.next();
        once.close();
        CHECK(capture.info().retries == 1);
        CHECK(rms_difference(capture.table().spectra, expected.spectra) < 5e-4);
        CHECK_THAT(read_file(run + "/journal.jsonl"), Catch::Contains("retry"));
    }
    CHECK_FAILS(stream(Fault::frame_short, 100).next(), capture, "VH-0001: 3 attempts failed");
    CHECK_FALSE(head.is_lit());
    const RunInfo stored = Run::open(run).info();
    CHECK(stored.captures == 0);
    CHECK(stored.state == "interrupted");
    CHECK_THAT(stored.failure, Catch::Contains("3 attempts failed"));
}

TEST_CASE_METHOD(FaultyHead, "frames from before the device was opened are not taken for new ones") {
    stream(Fault::old_frames, 0).next();
    connection = head.connect();
    CHECK(stream(Fault::old_frames, 1).next().info().retries == 1);
}

TEST_CASE_METHOD(FaultyHead, "a hardware fault is reported without a retry") {
    CHECK_FAILS(stream(Fault::hardware, 1).next(), device, "hardware fault");
    CHECK_FALSE(head.is_lit());
}

TEST_CASE_METHOD(FaultyHead,
                 "a wait for a stuck device times out, can be cancelled, and leaves the LEDs off") {
    Stream stuck = stream(Fault::stuck, 1);
    while (!head.struck()) REQUIRE_FALSE(stuck.ready(0.01));
    CHECK_FAILS(stuck.next(0.05), timeout, "no capture came");
    CHECK(head.is_lit());
    stuck.cancel();
    CHECK_FALSE(stuck.has_next());
    CHECK_FALSE(head.is_lit());
    CHECK(stream(Fault::stuck, 0).next().seeds().size() == 4);
}

TEST_CASE_METHOD(FaultyHead,
                 "a device that restarts or is plugged in again is reopened, and the gap is recorded") {
    for (const Fault fault : {Fault::reboot, Fault::unplugged}) {
        Stream going_on = stream(fault, 1);
        CHECK(rms_difference(going_on.next().table().spectra, expected.spectra) < 5e-4);
        going_on.close();
        const Run stored = Run::open(run);
        CHECK(stored.capture(1).info().reopenings == 1);
        REQUIRE(stored.info().gaps.size() == 1);
        CHECK(stored.info().gaps[0].capture == 1);
        CHECK(stored.info().state == "complete");
    }
}

TEST_CASE_METHOD(FaultyHead,
                 "another device at the address is refused, and the handle then says that it is lost") {
    CHECK_FAILS(stream(Fault::another_device, 1).next(), mismatch, "its serial number is XH-0001");
    CHECK_FAILS(stream(Fault::reboot, 0), disconnected, "open it again");
}

TEST_CASE_METHOD(FaultyHead,
                 "a device that is lost again and again ends the stream, which says that LEDs may be on") {
    CHECK_FAILS(stream(Fault::unplugged, 100).next(), disconnected, "LEDs may be on");
}

TEST_CASE_METHOD(
    FaultyHead,
    "a seed that moves between bands is flagged and has no spectrum, also when it is found again") {
    const Capture live = stream(Fault::seed_moves, 1).next();
    for (const Capture& tray : {live, Run::open(run).capture(1), Run::open(run).capture(1).within({})}) {
        CHECK(tray.table().column("flag").cells == std::vector<std::string>{"moved", "", "", ""});
        CHECK(tray.seeds()[0].moved);
        CHECK(std::ranges::all_of(tray.seeds()[0].spectrum, [](double value) { return std::isnan(value); }));
        CHECK(rms_difference(tray.seeds()[1].spectrum, expected.row(1)) < 5e-4);
    }
}

TEST_CASE("noise, flicker and seeds as dark as the tray are not taken for motion") {
    const Sandbox sandbox;
    const std::string dark = sandbox.write("dark.csv", "450,660,850\n0.3,0.3,0.04\n");
    calibrated("virtual:head?size=400&bands=450,660,850");
    for (const std::string options : {"noise=6", "noise=0", "drift=100"})
        for (const std::string& samples : {std::string(), "&samples=" + dark}) {
            const Table seeds =
                measure(Instrument::open(
                            fmt::format("virtual:head?size=400&bands=450,660,850&{}{}", options, samples)),
                        {.count = 4});
            CAPTURE(options, samples);
            CHECK(seeds.rows() > 0);
            CHECK(std::ranges::count(seeds.column("flag").cells, "moved") == 0);
        }
}

TEST_CASE_METHOD(FaultyHead,
                 "a reader that is too slow pauses the instrument, loses nothing, and can stop cleanly") {
    Stream slow = begin_stream(connection, {.count = 0, .run = run});
    for (std::size_t number = 1; number <= 3; ++number) {
        while (head.sequences() < number + 2) std::this_thread::sleep_for(5ms);
        std::this_thread::sleep_for(100ms);
        CHECK(head.sequences() == number + 2);
        CHECK(Run::open(run).info().state == "running");
        CHECK(slow.next().info().number == number);
    }
    slow.close();
    std::size_t handed_over = 3;
    for (const Capture& capture : slow) CHECK(capture.info().number == ++handed_over);
    CHECK(handed_over >= 5);
    CHECK(Run::open(run).info().captures == handed_over);
    CHECK(Run::open(run).info().state == "complete");
    CHECK_FALSE(head.is_lit());
}

}  // namespace albedo::test
