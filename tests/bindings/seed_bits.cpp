// The seeded job that each language repeats. Numbers are printed as their bits.
#include <bit>

#include <albedo/albedo.hpp>
#include <fmt/format.h>

int main() try {
    auto head = albedo::Head::open("virtual:head?size=400&bands=5");
    head.calibrate({});
    albedo::Table known;
    for (const albedo::Tray& tray : head.stream({.count = 6})) known.append(tray.table());
    const auto model = albedo::Model::train(known, {.recipe = "lda"});
    for (const albedo::Tray& tray :
         head.stream({.count = 2, .model = model, .fields = {{"lot", "Grün 🌱"}}})) {
        const albedo::Table& table = tray.table();
        for (std::size_t row = 0; const albedo::Seed& seed : tray.seeds()) {
            std::vector<double> numbers{seed.length, seed.confidence, seed.centre.x, seed.shape.beta_a};
            numbers.insert(numbers.end(), table.row(row).begin(), table.row(row).end());
            fmt::print("{} {}", seed.id, seed.label);
            for (const double number : numbers) fmt::print(" {}", std::bit_cast<std::int64_t>(number));
            for (const albedo::Column& column : table.columns)
                if (column.name != "time" && column.name != "calibration" && column.name != "tray")
                    fmt::print(" {}={}", column.name, column.cells[row]);
            fmt::print("\n");
            ++row;
        }
    }
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
