#include "calibration/flat_field.hpp"

#include <cmath>

#include "support/support.hpp"

namespace albedo::test {

using namespace calibration;

TEST_CASE("a reference is invalid where it saturates, or where W - D is under three standard errors") {
    Average white(3, 4095);
    Average dark(3, 4095);
    for (const float noise : {-1.0F, 1.0F, -1.0F, 1.0F}) {
        white.add<float>(std::vector<float>{102.5F + noise, 102.4F + noise, 4094 + noise});
        dark.add<float>(std::vector<float>(3, 100 + noise));
    }
    // Each mean has a standard error of sqrt(1 / 3), so the limit is 2.449.
    const FlatField<float> field = flat_field(std::move(white).result(), std::move(dark).result(), 4095);
    CHECK(field.white[0] == Approx(102.5));
    CHECK(std::isnan(field.white[1]));
    CHECK(std::isnan(field.white[2]));
    CHECK(field.invalid_count() == 2);
}

}  // namespace albedo::test
