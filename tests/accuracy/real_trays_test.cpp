// Other people's photos of seeds.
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
    CHECK(tray.seeds().size() == count);
    CHECK(tray.info().edge_objects == 0);
    const auto [least, most] = std::ranges::minmax(tray.table().numbers("area_px"));
    CHECK(most < 2 * least);
}

TEST_CASE("seeds on a saturated white are found among debris, and have spectra") {
    const Capture tray = Capture::of(read_cube(shared_file("images/trays/seedseg/VZ255_T1-2_BF_2_ch00.tif")));
    // The source's own program counts 46, cut ones included.
    CHECK(tray.seeds().size() + tray.info().edge_objects == 46);
    CHECK(std::ranges::count(tray.seeds(), 0, &Seed::invalid) > 40);
}

}  // namespace albedo::test
