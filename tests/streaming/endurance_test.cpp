#include <csignal>
#include <fstream>
#include <future>
#include <iostream>

#include <fmt/format.h>
#include <sys/resource.h>

#include "sdk/storage/numbered_files.hpp"
#include "support/support.hpp"

// HDF5 1.10 loses about a kilobyte with each file that it fails to close. Each test has its own process.
static bool hdf5_has_leaked = false;

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): LeakSanitizer's name
extern "C" int __lsan_is_turned_off() {
    return hdf5_has_leaked ? 1 : 0;
}

namespace albedo::test {
namespace {

namespace fs = std::filesystem;

long entries(const char* folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

struct Usage {
    double megabytes = 0;
    long handles = entries("/proc/self/fd");
    long threads = entries("/proc/self/task");

    Usage() {
        std::ifstream("/proc/self/statm") >> megabytes >> megabytes;
        megabytes *= 4096e-6;
    }
};

/// Stores and classifies each capture. Its file is then deleted, since a disk would not hold them all.
void soak(const std::string& address, std::size_t count) {
    const Sandbox sandbox;
    Instrument instrument = calibrated(address);
    const Model model =
        Model::train(measure(instrument, {.count = 60, .scans = 2}), {.label = "label", .recipe = "lda"});
    std::vector<Usage> floors;
    for (const Capture& capture :
         instrument.stream({.count = count + 100, .model = model, .run = sandbox / "run", .scans = 2})) {
        const std::size_t number = capture.info().number;
        fs::remove(storage::numbered_file(sandbox / "run/captures", number));
        if (number > count || number % 10 != 0) continue;
        // Captures under way come and go, so each tenth of the run is judged by its least.
        const Usage now;
        if (floors.size() <= (number - 1) * 10 / count) floors.push_back(now);
        floors.back().megabytes = std::min(floors.back().megabytes, now.megabytes);
        floors.back().handles = std::min(floors.back().handles, now.handles);
        floors.back().threads = std::min(floors.back().threads, now.threads);
    }
    const Usage& early = floors.at(1);
    const Usage& late = floors.at(9);
    std::cout << fmt::format("{}: {:.1f} to {:.1f} MB, {} to {} handles, {} to {} threads\n", address,
                             early.megabytes, late.megabytes, early.handles, late.handles, early.threads,
                             late.threads);
    CHECK(late.megabytes < early.megabytes + 4);
    CHECK(late.handles <= early.handles);
    CHECK(late.threads <= early.threads);
}

}  // namespace

TEST_CASE("100,000 trays keep memory and file handles flat", "[slow]") {
    soak("virtual:head?size=128&bands=2", 100'000);
}

TEST_CASE("100,000 kernels keep memory and file handles flat", "[slow]") {
    soak("virtual:ftnir", 100'000);
}

TEST_CASE("threads write, read and close HDF5 files at once") {
    const Sandbox sandbox;
    const std::string address = "virtual:head?size=200&bands=3";
    calibrated(address);
    std::vector<std::future<bool>> threads(4);
    for (int number = 0; auto& thread : threads)
        thread = std::async(std::launch::async, [&, run = sandbox / fmt::format("run{}", ++number)] {
            bool same = true;
            for (const Capture& live : Instrument::open(address).stream({.count = 5, .run = run})) {
                const Capture stored = Run::open(run).capture(live.info().number);
                write_cube(stored.cube(), run + ".h5", true);
                same &= stored.table().spectra == live.table().spectra &&
                        read_cube(run + ".h5").info().width == 200;
            }
            return same;
        });
    for (auto& thread : threads) CHECK(thread.get());
}

TEST_CASE("a stream can be cancelled and closed from several threads at any moment") {
    const Sandbox sandbox;
    const std::string address = GENERATE("virtual:head?size=200&bands=3", "virtual:ftnir");
    calibrated(address, {.scans = 8});
    for (int round = 0; round < 12; ++round) {
        Instrument instrument = Instrument::open(address);
        Stream stream =
            instrument.stream({.count = 0, .run = sandbox / "run", .overwrite = true, .scans = 2});
        const auto later = [&](const std::function<void()>& job) {
            return std::async(std::launch::async, [=] {
                std::this_thread::sleep_for(std::chrono::milliseconds(round * round));
                job();
            });
        };
        std::array ends{later([&] { stream.close(); }), later([&] { instrument.close(); })};
        std::size_t handed_over = 0;
        for (const Capture& capture : stream) handed_over = capture.info().number;
        for (auto& end : ends) end.get();
        CHECK(Run::open(sandbox / "run").info().captures == handed_over);
    }
}

TEST_CASE(
    "a program goes on after a write that failed, with the earlier file whole and no handle left open") {
    const Sandbox sandbox;
    Instrument head = calibrated("virtual:head?size=200&bands=3");
    const Cube cube = head.stream({.run = sandbox / "run"}).next().cube();
    write_cube(cube, sandbox / "cube.h5");
    const std::string before = read_file(sandbox / "cube.h5");
    const long handles = Usage().handles;

    hdf5_has_leaked = true;
    rlimit unlimited{};
    getrlimit(RLIMIT_FSIZE, &unlimited);
    std::signal(SIGXFSZ, SIG_IGN);
    for (rlim_t room = 10; room < before.size(); room *= 3) {
        const rlimit limit{room, unlimited.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
        std::string message;
        try {
            write_cube(cube, sandbox / "cube.h5", true);
        } catch (const Error& error) {
            message = error.what();
        }
        setrlimit(RLIMIT_FSIZE, &unlimited);
        CHECK_THAT(message, Catch::Contains("cube.h5: File too large"));
    }
    CHECK(read_file(sandbox / "cube.h5") == before);
    CHECK(Usage().handles == handles);
    CHECK(measure(head, {.count = 2, .run = sandbox / "run", .resume = true}).rows() == 4);
}

}  // namespace albedo::test
