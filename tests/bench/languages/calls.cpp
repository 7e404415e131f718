// calls RUN MODEL TABLE prints the median seconds of the jobs that languages.py lists, as the others here do.
#include <fmt/format.h>

#include "../native/timing.hpp"
#include "albedo/albedo.hpp"

int main(int /*count*/, char** words) try {
    using namespace albedo;
    const Capture tray = Run::open(words[1]).capture(1);
    const Model model = Model::load(words[2]);
    const Table table = read_table(words[3]);
    const std::vector<double> values = table.spectrum(0);
    for (const double time :
         {median_seconds([&] { tray.cube(); }), median_seconds([&] { tray.within({}); }),
          median_seconds([&] { model.predict_one(values); }, 20'000),
          median_seconds([&] { model.predict(table); }, 50), median_seconds([&] { read_table(words[3]); }),
          median_seconds([&] { Model::train(table, {.recipe = "pls-da"}); })})
        fmt::print("{}\n", time);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
