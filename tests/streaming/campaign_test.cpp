// Seeded faults, each followed by a comparison with the simulation's truth.
#include <future>
#include <iostream>
#include <map>

#include <fmt/format.h>

#include "streaming/faulty_instrument.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using namespace std::chrono_literals;

/// Another tray's seed, or another band, differs by far more.
constexpr double head_tolerance = 0.004;
constexpr double absorbance_tolerance = 0.001;

struct Tally {
    std::map<std::string, int> right;
    std::map<std::string, int> refused;
    int moved = 0;
    std::vector<std::string> problems;
};

/// Takes captures from one instrument, and opens it again after each error.
class Worker {
public:
    explicit Worker(const std::string& address) : instrument_(address), is_head_(address.contains("head")) {}

    Tally run(int captures, std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const auto kinds = static_cast<std::size_t>(is_head_ ? Fault::stuck : Fault::led_reports_off);
        for (std::size_t kind = seed; captures > 0; ++kind) {
            const Plan plan{static_cast<Fault>(kind % kinds), random() % 6 == 0 ? 100 : 1, random()};
            name_ = fault_names.at(kind % kinds);
            const std::string problem = suffer(plan);
            if (!problem.empty())
                tally_.problems.push_back(
                    fmt::format("{} x{} from {}: {}", name_, plan.strikes, plan.seed, problem));
            captures -= instrument_.struck() ? 1 : 0;
        }
        stream_.reset();
        connection_.reset();
        return tally_;
    }

private:
    /// Says what was wrong, if anything.
    std::string suffer(const Plan& plan) {
        instrument_.follow({});
        if (!stream_) {
            connection_.reset();
            connection_ = instrument_.connect();
            stream_ = begin_stream(
                connection_,
                {.count = 0, .scans = FaultyInstrument::scans, .trigger = Trigger::manual, .reconnect_s = 3});
        }
        instrument_.follow(plan);
        stream_->trigger();
        if (!stream_->ready(200)) return "it hangs";
        try {
            const Capture capture = stream_->next();
            tally_.right[name_] += instrument_.struck() ? 1 : 0;
            return instrument_.is_lit() ? "the LED is on" : compare(capture, plan);
        } catch (const Error& error) {
            stream_.reset();
            ++tally_.refused[name_];
            return judge(error);
        }
    }

    std::string compare(const Capture& capture, const Plan& plan) {
        const Table truth =
            connection_->simulation()->truth(static_cast<std::uint32_t>(capture.info().number - 1));
        if (capture.seeds().size() != truth.rows()) return "it has another number of seeds";
        for (std::size_t row = 0; row < truth.rows(); ++row) {
            const Seed& seed = capture.seeds()[row];
            if (seed.moved && row == 0 && plan.fault == Fault::seed_moves && std::isnan(seed.spectrum[0])) {
                ++tally_.moved;
                continue;
            }
            for (std::size_t i = 0; i < seed.spectrum.size(); ++i)
                if (!(std::abs(seed.spectrum[i] - truth.row(row)[i]) <
                      (is_head_ ? head_tolerance : absorbance_tolerance)))
                    return fmt::format("seed {} has {} in place of {}", row, seed.spectrum[i],
                                       truth.row(row)[i]);
        }
        return "";
    }

    std::string judge(const Error& error) {
        const std::string_view message = error.what();
        if (!instrument_.struck()) return fmt::format("without a fault it says: {}", message);
        if (!message.starts_with(connection_->info().serial))
            return fmt::format("it names no device: {}", message);
        if (instrument_.is_lit() && message.contains("LEDs may be on")) std::this_thread::sleep_for(1100ms);
        return instrument_.is_lit() ? fmt::format("the LED is on after: {}", message) : "";
    }

    FaultyInstrument instrument_;
    bool is_head_;
    std::shared_ptr<Connection> connection_;
    std::optional<Stream> stream_;
    std::string name_;
    Tally tally_;
};

/// Most of a fault's time is spent waiting, so many instruments run at once. Every fifth is a spectrometer.
void run_campaign(int instruments, int captures_each) {
    const Sandbox sandbox;
    const std::string head = "virtual:head?size=200&bands=3";
    const std::string ftnir = "virtual:ftnir?noise=1";
    calibrated(head);
    calibrated(ftnir, {.scans = 16});
    std::vector<std::future<Tally>> workers(instruments);
    for (int number = 0; auto& worker : workers)
        worker = std::async(std::launch::async, [&, seed = ++number] {
            return Worker(fmt::format("{}&seed={}", seed % 5 == 0 ? ftnir : head, seed))
                .run(captures_each, seed);
        });

    Tally all;
    for (auto& worker : workers) {
        const Tally tally = worker.get();
        for (const auto& [name, count] : tally.right) all.right[name] += count;
        for (const auto& [name, count] : tally.refused) all.refused[name] += count;
        all.moved += tally.moved;
        for (const std::string& problem : tally.problems) FAIL_CHECK(problem);
    }
    int right = 0;
    int refused = 0;
    for (const std::string name : std::span(fault_names).first(static_cast<std::size_t>(Fault::stuck))) {
        std::cout << fmt::format("{:18} {:5} right {:5} refused\n", name, all.right[name], all.refused[name]);
        CHECK(all.right[name] + all.refused[name] > 0);
        right += all.right[name];
        refused += all.refused[name];
    }
    std::cout << fmt::format("{} right, {} of them with a seed flagged as moved; {} refused\n", right,
                             all.moved, refused);
    CHECK(right + refused == instruments * captures_each);
    CHECK(right > 2 * refused);
    CHECK(all.moved > 0);
}

}  // namespace

TEST_CASE("240 faulted captures each end in a right result or a clear error") {
    run_campaign(20, 12);
}

TEST_CASE("10,000 faulted captures each end in a right result or a clear error", "[slow]") {
    run_campaign(50, 200);
}

}  // namespace albedo::test
