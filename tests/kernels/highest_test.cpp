#include "formats/highest.hpp"

#include <cmath>
#include <vector>

#include "instruction_sets.hpp"

namespace albedo::test {

TEST_CASE("the highest finite value is found wherever it lies") {
    on_every_instruction_set([] {
        for (const std::size_t size : {3, 16, 37})
            for (std::size_t place = 0; place < size; ++place) {
                std::vector<float> values(size, 1000);
                values[place] = 4095;
                values[(place + 1) % size] = NAN;
                values[(place + 2) % size] = INFINITY;
                formats::Highest highest;
                highest.show(values);
                highest.show(std::vector{-5000.0F});
                CHECK(highest.value() == 4095);
                CHECK(highest.shown() == size + 1);
            }
    });
}

}  // namespace albedo::test
