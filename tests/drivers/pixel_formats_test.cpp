#include "drivers/genicam/pixel_formats.hpp"

#include "support/support.hpp"

namespace albedo::test {

TEST_CASE("pixel formats unpack as the standard lays them out") {
    using Pixels = std::vector<std::uint16_t>;
    const auto unpacked = [](std::string_view name, const std::vector<std::uint8_t>& bytes,
                             std::size_t count) {
        const auto& format = *std::ranges::find(genicam::pixel_formats, name, &genicam::PixelFormat::name);
        REQUIRE(format.bytes(count) == bytes.size());
        Pixels pixels(count);
        format.unpack(bytes.data(), pixels);
        return pixels;
    };
    CHECK(unpacked("Mono8", {1, 255}, 2) == Pixels{1, 255});
    CHECK(unpacked("Mono12", {0xBC, 0x0A}, 1) == Pixels{0xABC});
    CHECK(unpacked("Mono16", {0xCD, 0xAB}, 1) == Pixels{0xABCD});
    CHECK(unpacked("Mono12p", {0xBC, 0x3A, 0x12}, 2) == Pixels{0xABC, 0x123});
    CHECK(unpacked("Mono12Packed", {0xAB, 0x3C, 0x12, 0x45, 0x06}, 3) == Pixels{0xABC, 0x123, 0x456});
    CHECK(unpacked("Mono10p", {0xFF, 0x03, 0x50, 0x95, 0xAA}, 4) == Pixels{0x3FF, 0x000, 0x155, 0x2AA});
    CHECK(unpacked("Mono10Packed", {0xA9, 0x21, 0x56}, 2) == Pixels{0x2A5, 0x15A});
}

}  // namespace albedo::test
