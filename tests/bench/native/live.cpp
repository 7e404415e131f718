#include <filesystem>

#include <sys/resource.h>

#include "albedo/albedo.hpp"
#include "jobs.hpp"
#include "sdk/measurement/stamps.hpp"
#include "sdk/storage/segment.hpp"
#include "timing.hpp"

namespace albedo::bench {

namespace {

double classifying_delay(const std::string& address, const Model& model) {
    std::vector<double> delays(9);
    Stream stream =
        Head::open(address).stream({.count = delays.size(), .model = model, .trigger = Trigger::manual});
    for (double& delay : delays) {
        stream.trigger();
        const double last_frame = stream.next().info().time;
        delay = seconds_since_1970() - last_frame;
    }
    return median(delays);
}

}  // namespace

Results live(Words words) {
    const Path folder = words[0];
    const Model model = Model::load(folder / "model");
    Results results;
    // USB 3 carries a full-size frame in 25 ms.
    results["classified"] = classifying_delay("virtual:head?frame_ms=25", model);
    results["classified_unpaced"] = classifying_delay("virtual:head", model);
    auto head = Head::open("virtual:head");
    constexpr std::size_t trays = 30;
    const auto stream_all = [&] {
        for (const Capture& each : head.stream({.count = trays, .model = model, .run = folder / "run"}))
            each.cube();
    };
    results["stream"] = seconds(stream_all) / trays;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    results["peak_gb"] = 1024e-9 * static_cast<double>(usage.ru_maxrss);

    const Run run = Run::open(folder / "run");
    const Capture first = run.capture(1);
    results["store"] = median_seconds([&] {
        std::filesystem::remove(folder / "tray.h5");
        storage::write_segment({&first, 1}, folder / "tray.h5");
    });
    results["load"] = median_seconds([&] { run.capture(1); });
    return results;
}

}  // namespace albedo::bench
