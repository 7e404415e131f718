#include <filesystem>

#include <sys/resource.h>

#include "albedo/albedo.hpp"
#include "jobs.hpp"
#include "sdk/measurement/stamps.hpp"
#include "sdk/storage/segment.hpp"
#include "timing.hpp"

namespace albedo::bench {

Results live(Words words) {
    auto head = Head::open(words[0]);
    const Path folder = words[1];
    const Model model = Model::load(folder / "model");
    Results results;
    {
        std::vector<double> delays;
        for (Stream stream = head.stream({.count = 9, .model = model, .trigger = Trigger::manual}); delays.size() < 9;) {
            stream.trigger();
            const double last_frame = stream.next().info().time;
            delays.push_back(seconds_since_1970() - last_frame);
        }
        results["classified"] = median(delays);
    }
    constexpr std::size_t trays = 30;
    const auto stream_all = [&] {
        for (const Capture& each : head.stream({.count = trays, .model = model, .run = folder / "run"})) each.cube();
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
