#include "support/support.hpp"

namespace albedo::test {
namespace {

namespace fs = std::filesystem;

struct Lab {
    Sandbox sandbox;
    Instrument head = calibrated("virtual:head?size=200&bands=3");
    std::string run = sandbox / "run";
};

}  // namespace

TEST_CASE_METHOD(Lab, "a run stands alone, and gives back what was measured") {
    Stream stream =
        head.stream({.count = 2, .run = run, .label = "Öl, \"fine\"", .fields = {{"lot/batch", "007"}}});
    stream.next();
    const Capture live = stream.next();
    stream.close();
    fs::remove_all(sandbox / "home");
    fs::rename(run, sandbox / "moved");

    const Run stored = Run::open(sandbox / "moved");
    CHECK(stored.info().seeds == 8);
    CHECK(stored.table().column("id").cells[5] == "c0002-s002");
    CHECK(stored.table().column("lot/batch").cells[7] == "007");
    CHECK(stored.table().column("label").cells[0] == "Öl, \"fine\"");
    const Capture again = stored.capture(2);
    CHECK(again.info().time == live.info().time);
    CHECK(again.table().spectra == live.table().spectra);
    CHECK(again.seeds()[3].outline.size() == live.seeds()[3].outline.size());
    CHECK(again.seeds()[3].length == Approx(live.seeds()[3].length));
    CHECK(again.within({}).table().spectra == live.table().spectra);
    CHECK(again.within({0, 0, 200, 100}).table().column("lot/batch").cells.size() == 2);
    CHECK_FAILS(stored.capture(3), usage, "has 2 captures");
}

TEST_CASE_METHOD(Lab, "labels are kept while a run is being written, and every table has the latest") {
    Stream stream = head.stream({.count = 2, .run = run, .label = "a", .trigger = Trigger::manual});
    stream.trigger();
    stream.next();
    Run early = Run::open(run);
    early.set_label({"c0001-s001", "c0001-s002", "c0001-s003"}, " b ");
    early.set_label({"c0001-s002"}, "");
    CHECK_FAILS(early.set_label({"c0001-s004", "c0001-s005"}, "c"), usage, "no seed 'c0001-s005'");
    CHECK_FAILS(early.set_label({"c0002-s001"}, "c"), usage, "no seed");
    CHECK_FAILS(early.set_label({"c0001-s004"}, "\xff"), usage, "UTF-8");
    stream.trigger();
    stream.next();
    stream.close();

    // As after a power cut.
    AppendFile(Path(run) / "labels.jsonl").append(R"({"run": "torn)");
    Run later = early.reopened();
    CHECK((early.info().captures == 1 && later.info().captures == 2 && later.info().seeds == 8));
    CHECK((later.info().has_images && later.info().state == "complete"));
    later.set_label({"c0002-s004"}, "c");
    const std::vector<std::string> first{"b", "", "b", "a"};
    CHECK(early.table_of(1).column("label").cells == first);
    CHECK(Run::open(run).capture(1).table().column("label").cells == first);
    CHECK(read_table(run).column("label").cells ==
          std::vector<std::string>{"b", "", "b", "a", "a", "a", "a", "c"});
    CHECK(Run::open(run).labels().size() == 4);

    measure(head, {.run = run, .overwrite = true, .label = "new"});
    CHECK_FAILS(later.set_label({"c0001-s001"}, "b"), mismatch, "replaced");
    CHECK(later.reopened().table().column("label").cells == std::vector<std::string>(4, "new"));
    CHECK(later.reopened().info().captures == 1);
}

TEST_CASE_METHOD(Lab, "a run is resumed, also under a new calibration, and is never overwritten unasked") {
    const Table first = measure(head, {.count = 2, .run = run, .fields = {{"lot", "7"}}});
    CHECK_FAILS(head.stream({.run = run}), exists, "--resume");
    CHECK_FAILS(head.stream({.count = 3, .run = run, .resume = true, .fields = {{"lot", "8"}}}), mismatch,
                "lot=8");
    CHECK_FAILS(calibrated("virtual:head?size=200&bands=2").stream({.count = 3, .run = run, .resume = true}),
                mismatch, "3 points");
    CHECK_FAILS(
        calibrated("virtual:head?size=200&bands=3&unit=2").stream({.count = 3, .run = run, .resume = true}),
        mismatch, "VH-0002");

    head.calibrate({});
    CHECK(measure(head, {.count = 3, .run = run, .resume = true}).rows() == 4);
    const Run stored = Run::open(run);
    CHECK(stored.table().select({0, 1, 2, 3, 4, 5, 6, 7}).spectra == first.spectra);
    CHECK(stored.table().column("lot").cells.back() == "7");
    CHECK(stored.capture(1).info().calibration != stored.capture(3).info().calibration);

    measure(head, {.run = run, .overwrite = true});
    CHECK(Run::open(run).info().captures == 1);
}

TEST_CASE_METHOD(Lab, "a folder with other files is never taken for a run, and a run has one writer") {
    fs::create_directory(run);
    const std::string thesis = sandbox.write("run/thesis.txt", "mine");
    CHECK_FAILS(head.stream({.run = run, .overwrite = true}), exists, "other files");
    fs::remove(thesis);

    const Stream writing = head.stream({.run = run, .trigger = Trigger::manual});
    Instrument other = Instrument::open("virtual:head?size=200&bands=3");
    CHECK_FAILS(other.stream({.run = run, .resume = true}), file, "being written");
    CHECK_FAILS(other.stream({.run = run, .overwrite = true}), file, "being written");
}

TEST_CASE_METHOD(Lab, "a missing or damaged part of a run is named") {
    measure(head, {.count = 3, .run = run});
    std::string bytes = read_file(sandbox / "run/captures/000003.h5");
    bytes[bytes.size() / 2] ^= 1;
    sandbox.write("run/captures/000003.h5", bytes);
    CHECK_FAILS(Run::open(run).capture(3), format, "000003.h5");
    fs::remove(sandbox / "run/captures/000002.h5");
    CHECK_FAILS(Run::open(run), format, "capture 2");
}

TEST_CASE("kernels share a segment, and keep their order") {
    const Sandbox sandbox;
    const Table live =
        measure(calibrated("virtual:ftnir", {.scans = 8}), {.count = 6, .run = sandbox / "run", .scans = 2});
    CHECK(std::distance(fs::directory_iterator(sandbox / "run/captures"), {}) < 6);
    const Run run = Run::open(sandbox / "run");
    CHECK(run.table().spectra == live.spectra);
    CHECK(run.capture(5).seeds().at(0).spectrum == live.spectrum(4));
}

}  // namespace albedo::test
