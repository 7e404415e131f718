// A sorter that accepts the amber kernels of a spectrometer, by the runtime's C API. Each gets its decision
// in order and by its deadline: one that is late, invalid or unknown is rejected. Arguments: the deadline in
// milliseconds from a kernel's arrival, the instrument's address, and the number of kernels.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <memory>

#include <albedo/albedo.hpp>
#include <albedo/predict.h>

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

albedo::Instrument ready(const std::string& address) {
    auto spectrometer = albedo::Spectrometer::open(address);
    spectrometer.calibrate([](const albedo::Prompt&) {});
    return spectrometer;
}

/// Done once, and on a larger computer.
void train(const std::string& path) {
    albedo::Table known;
    for (const albedo::Capture& kernel : ready("virtual:ftnir?seed=7").stream({.count = 90, .scans = 4}))
        known.append(kernel.table());
    albedo::Model::train(known, {.recipe = "lda"}).save(path, true);
}

class Judge {
public:
    explicit Judge(const std::string& path) {
        albedo_model* opened = nullptr;
        if (const albedo_model_status status = albedo_model_open(path.c_str(), &opened))
            throw std::runtime_error(albedo_model_message(status));
        model_.reset(opened);
        scratch_.resize(albedo_model_describe(opened)->scratch_size);
    }

    /// A class, "unknown" or "invalid".
    std::string_view operator()(const std::vector<double>& spectrum) {
        albedo_prediction prediction;
        albedo_model_predict(model_.get(), spectrum.data(), spectrum.size(), scratch_.data(), scratch_.size(),
                             &prediction);
        if (prediction.verdict == ALBEDO_KNOWN)
            return albedo_model_describe(model_.get())->classes[prediction.best];
        return prediction.verdict == ALBEDO_UNKNOWN ? "unknown" : "invalid";
    }

private:
    std::unique_ptr<albedo_model, void (*)(albedo_model*)> model_{nullptr, albedo_model_close};
    std::vector<double> scratch_;
};

/// The spectra of kernels that were given up may still come first.
std::string_view decide(albedo::Stream& stream, Judge& judge, std::size_t number, Seconds allowed,
                        std::vector<double>& delays_ms) {
    const auto deadline = Clock::now() + allowed;
    stream.trigger();
    while (Clock::now() < deadline && stream.ready(std::max(Seconds(deadline - Clock::now()).count(), 0.0))) {
        const albedo::Capture kernel = stream.next();
        if (kernel.info().number != number) continue;
        const std::string_view verdict = judge(kernel.table().spectra);
        const Seconds now = std::chrono::system_clock::now().time_since_epoch();
        delays_ms.push_back(1000 * (now.count() - kernel.info().time));
        if (Clock::now() < deadline) return verdict;
    }
    return "late";
}

}  // namespace

int main(int count, char** words) try {
    const std::size_t kernels = count > 3 ? std::stoul(words[3]) : 30;
    const Seconds allowed((count > 1 ? std::stod(words[1]) : 100) / 1000);
    train("sorter.model");
    Judge judge("sorter.model");

    albedo::Stream stream = ready(count > 2 ? words[2] : "virtual:ftnir")
                                .stream({.count = kernels, .scans = 4, .trigger = albedo::Trigger::manual});
    std::map<std::string_view, int> counts;
    std::vector<double> delays_ms;
    for (std::size_t number = 1; number <= kernels; ++number) {
        const std::string_view verdict = decide(stream, judge, number, allowed, delays_ms);
        std::cout << number << (verdict == "amber" ? " accept " : " reject ") << verdict << '\n';
        ++counts[verdict];
    }
    stream.close();
    for (const auto& [verdict, total] : counts) std::cout << verdict << ": " << total << '\n';
    std::ranges::sort(delays_ms);
    if (delays_ms.size() >= 1000)
        std::cout << "ms from the last scan to the decision: median " << delays_ms[delays_ms.size() / 2]
                  << " and 99.9th percentile " << delays_ms[delays_ms.size() * 999 / 1000] << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
