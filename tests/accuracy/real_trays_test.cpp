// Other people's photos of seeds, and cubes of salami.
#include <iostream>

#include <fmt/core.h>

#include "support/support.hpp"

namespace albedo::test {

TEST_CASE("real photos give their counts with no settings") {
    const auto [name, region, count] = GENERATE(table<std::string, Region, std::size_t>({
        {"pliman/soybean_touch.jpg", Region(), 30},
        {"pliman/soy_green.jpg", Region(), 9},
        {"plantcv/beans_img.jpg", Region{300, 1200, 2500, 2600}, 10},
        {"plantcv/IMG_9507.jpg", Region{400, 1000, 1740, 2000}, 13},
        {"plantcv/beans_img.jpg", Region(), 10},
        {"plantcv/IMG_9507.jpg", Region(), 13},
    }));
    CAPTURE(name, region.width);
    const Capture tray = Capture::of(read_cube(shared_file("images/trays/" + name)), {.region = region});
    // One of the nine soybeans touches the border.
    CHECK(tray.info().edge_objects == (count == 9 ? 1 : 0));
    CHECK(tray.seeds().size() + tray.info().edge_objects == count);
    const auto [least, most] = std::ranges::minmax(tray.table().numbers("area_px"));
    CHECK(most < 2 * least);
}

TEST_CASE("seeds on a saturated white are found among debris, and have spectra") {
    const Capture tray = Capture::of(read_cube(shared_file("images/trays/seedseg/VZ255_T1-2_BF_2_ch00.tif")));
    // The source's own program counts 46, cut ones included.
    CHECK(tray.seeds().size() + tray.info().edge_objects == 46);
    CHECK(std::ranges::count(tray.seeds(), 0, &Seed::invalid) > 40);
}

TEST_CASE("a model of salami's pixels on day 1 holds on later days as scikit-learn's does") {
    const auto cube_of = [](int day) {
        Cube cube(
            {514, 514,
             Axis{AxisUnit::index, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19}}});
        for (std::size_t band = 0; band < cube.bands(); ++band)
            std::ranges::copy(read_cube(shared_file(fmt::format("images/cubes/salami/day{:02}/band{:02}.png",
                                                                day, band + 1)))
                                  .values(),
                              cube.band(band).begin());
        return cube;
    };
    const auto pixels_of = [&](int day) {
        return painted_pixels(
            cube_of(day),
            read_cube(shared_file(fmt::format("images/cubes/salami/annotation_day{:02}.png", day))),
            {{"green", "fat"}, {"blue", "meat"}});
    };
    const Model model = Model::train(pixels_of(1), {.recipe = "lda"});
    for (const auto& [day, theirs] : {std::pair(6, 0.979), {13, 0.914}, {20, 0.861}, {28, 0.939}}) {
        const Evaluation figures = model.evaluate(pixels_of(day), "label");
        std::cout << "day " << day << ": " << figures.accuracy << " right, " << figures.unknown_share
                  << " unknown\n";
        CHECK(figures.accuracy == Approx(theirs).margin(0.01));
    }
}

}  // namespace albedo::test
