#include "support/support.hpp"

namespace albedo::test {

TEST_CASE(
    "recorded traffic is replayed through the driver to the same bits, and never calibrates the real "
    "device") {
    const Sandbox sandbox;
    const std::string file = sandbox / "traffic";
    Simulator simulator = Simulator::listen(GENERATE("virtual:head?size=200&bands=3", "virtual:ftnir"));
    const auto work = [&](const OpenOptions& options, std::size_t count) {
        Instrument instrument = Instrument::open(simulator.address(), options);
        instrument.calibrate({}, {.scans = 8});
        return measure(instrument, {.count = count, .scans = 2});
    };
    const Table live = work({.record = file}, 2);
    const std::string calibration = Instrument::open(simulator.address()).calibration().id;
    const Table replayed = work({.replay = file}, 2);
    CHECK(replayed.spectra == live.spectra);
    CHECK(replayed.column("instrument").cells[0] == "replay-" + live.column("instrument").cells[0]);
    CHECK(Instrument::open(simulator.address()).calibration().id == calibration);
    simulator.close();

    CHECK_FAILS(work({.record = file}, 1), exists, "traffic exists");
    CHECK_FAILS(work({.replay = file}, 3), mismatch, "the recording ends here");
    CHECK_FAILS(
        Instrument::open(simulator.address(), {.replay = file}).calibrate({}, {.frames = 3, .scans = 9}),
        mismatch, "something else than in the recording");
    const std::string bytes = read_file(file);
    CHECK_FAILS(work({.replay = sandbox.write("torn", bytes.substr(0, bytes.size() / 2))}, 2), mismatch,
                "ends here");
    CHECK_FAILS(work({.replay = sandbox.write("text", "hello")}, 1), format, "no recording");
}

}  // namespace albedo::test
