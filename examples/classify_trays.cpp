// Calibrates a head, trains a model on trays of known seeds, and classifies a new tray.
#include <iomanip>
#include <iostream>

#include <albedo/albedo.hpp>

int main() try {
    auto head = albedo::Head::open("virtual:head?size=512");
    head.calibrate([](const albedo::Prompt& prompt) { std::cout << prompt.text << '\n'; });

    albedo::Table known;
    for (const albedo::Tray& tray : head.stream({.count = 6})) known.append(tray.table());
    const auto model = albedo::Model::train(known, {.label = "label", .recipe = "lda"});
    head.close();

    // The calibration is stored, so it serves whoever opens the head next.
    head = albedo::Head::open("virtual:head?size=512&seed=2");
    std::cout << std::fixed << std::setprecision(2);
    for (const albedo::Tray& tray : head.stream({.count = 1, .model = model}))
        for (const albedo::Seed& seed : tray.seeds())
            std::cout << seed.id << ' ' << seed.length << " mm " << seed.label << ' ' << seed.confidence
                      << '\n';
} catch (const albedo::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
