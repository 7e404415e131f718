// The whole job on both virtual instruments, judged against what they really showed.
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

#include "commands.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

using Path = std::filesystem::path;

struct Plan {
    std::string name;
    std::string address;  ///< Lacks only the number of the seed.
    std::size_t training_captures;
    std::size_t captures;
};

albedo::Table collect(const std::string& title, albedo::Instrument& instrument,
                      const albedo::StreamOptions& options) {
    const albedo::Progress progress = progress_bar(title);
    albedo::Table table;
    for (const albedo::Capture& capture : instrument.stream(options)) {
        table.append(capture.table());
        progress(static_cast<double>(capture.info().number) / static_cast<double>(options.count));
    }
    return table;
}

/// Over the valid values. Both tables have their seeds in reading order.
double reflectance_rmse(const albedo::Table& measured, const albedo::Table& truth) {
    if (measured.rows() != truth.rows())
        throw albedo::Error(albedo::ErrorCode::mismatch,
                            fmt::format("{} seeds were found of {}", measured.rows(), truth.rows()));
    const std::vector<double> ours = measured.as(albedo::Quantity::reflectance).spectra;
    const std::vector<double> real = truth.as(albedo::Quantity::reflectance).spectra;
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < ours.size(); ++i)
        if (!std::isnan(ours[i])) {
            sum += std::pow(ours[i] - real[i], 2);
            ++count;
        }
    return std::sqrt(sum / count);
}

Json demonstrate(const Plan& plan, const Path& folder, bool force) {
    const auto file = [&](const std::string& ending) { return (folder / (plan.name + ending)).string(); };
    auto teacher = albedo::Instrument::open(plan.address + "1");
    say(fmt::format("{}: calibrating", teacher.info().model));
    teacher.calibrate({}, {.progress = progress_bar("Calibrating")});

    say("  training on samples of known class");
    const albedo::Table known = collect("Measuring", teacher, {.count = plan.training_captures});
    albedo::write_table(known, file("-training.csv"), force);
    const auto model = albedo::Model::train(known, {.progress = progress_bar("Training")});
    model.save(file(".model"), force);
    teacher.close();

    say("  measuring and classifying new samples");
    auto instrument = albedo::Instrument::open(plan.address + "2");
    const albedo::Table seeds =
        collect("Measuring", instrument,
                {.count = plan.captures, .model = model, .run = file("-run"), .overwrite = force});
    albedo::write_table(seeds, file("-seeds.csv"), force);
    if (instrument.info().kind == albedo::InstrumentKind::head)
        albedo::Run::open(file("-run")).capture(1).write_overlay((folder / "tray.png").string(), force);

    albedo::Table truth;
    for (std::size_t number = 1; number <= plan.captures; ++number) truth.append(instrument.truth(number));
    const albedo::Evaluation figures = model.evaluate(seeds, "label");
    return {{"seeds", seeds.rows()},
            {"accuracy", figures.accuracy},
            {"unknown_share", figures.unknown_share},
            {"reflectance_rmse", reflectance_rmse(seeds, truth)}};
}

}  // namespace

Result demo(const Arguments& arguments) {
    const Path folder = arguments.out;
    std::filesystem::create_directories(folder);
    if (!arguments.force && !std::filesystem::is_empty(folder))
        throw albedo::Error(
            albedo::ErrorCode::exists,
            arguments.out + " is not empty; choose another folder, or overwrite with --force");
    // The demo's calibrations stay out of the user's own history. No other thread exists yet.
    const Path home = folder / "demo-calibrations";
    std::filesystem::remove_all(home);
    setenv("ALBEDO_HOME", home.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
    catch_interrupts();

    Result result{{{"simulated", true}}};
    for (const Plan& plan : {Plan{"head", fmt::format("virtual:head?size={}&seed=", arguments.size), 3, 1},
                             Plan{"ftnir", "virtual:ftnir?seed=", 90, 60}}) {
        const Json& figures = result.json[plan.name] = demonstrate(plan, folder, arguments.force);
        result.text += fmt::format(
            "\n{:<6} {:>4} seeds, {:.1f}% classified right, reflectance within {:.5f} RMS of the truth",
            plan.name + ":", figures["seeds"].get<int>(), 100 * figures["accuracy"].get<double>(),
            figures["reflectance_rmse"].get<double>());
    }
    result.text +=
        fmt::format("\n\nThe instruments and the samples are simulated. See {} and the tables beside it.",
                    (folder / "tray.png").string());
    return result;
}

}  // namespace cli
