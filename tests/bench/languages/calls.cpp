// calls RUN MODEL TABLE prints the median seconds of a cube and of one prediction, as the others here do.
#include <fmt/format.h>

#include "../timing.hpp"
#include "albedo/albedo.hpp"

int main(int /*count*/, char** words) try {
    const albedo::Capture tray = albedo::Run::open(words[1]).capture(1);
    const auto model = albedo::Model::load(words[2]);
    const std::vector<double> values = albedo::read_table(words[3]).spectrum(0);
    fmt::print("{} {}\n", albedo::median_seconds([&] { tray.cube(); }),
               albedo::median_seconds([&] { model.predict_one(values); }, 20'000));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
