#include "formats/bytes.hpp"

namespace albedo::formats {
namespace {

template <class Stored>
void convert(const char* from, std::endian order, std::size_t stride, std::span<float> to) {
    // The usual case stands apart, so that it vectorises.
    if (order == std::endian::native && stride == 1) {
        for (std::size_t i = 0; i < to.size(); ++i) {
            Stored value{};
            std::memcpy(&value, from + i * sizeof(Stored), sizeof(Stored));
            to[i] = static_cast<float>(value);
        }
        return;
    }
    for (std::size_t i = 0; i < to.size(); ++i)
        to[i] = static_cast<float>(load<Stored>(from + i * stride * sizeof(Stored), order));
}

template <class Natural>
auto converter(SampleType::Kind kind) {
    return kind == SampleType::natural ? convert<Natural> : convert<std::make_signed_t<Natural>>;
}

}  // namespace

void to_floats(const char* from, SampleType type, std::size_t stride, std::span<float> to) {
    const auto job = type.kind == SampleType::real ? (type.size == 4 ? convert<float> : convert<double>)
                     : type.size == 1              ? converter<std::uint8_t>(type.kind)
                     : type.size == 2              ? converter<std::uint16_t>(type.kind)
                     : type.size == 4              ? converter<std::uint32_t>(type.kind)
                                                   : converter<std::uint64_t>(type.kind);
    job(from, type.order, stride, to);
}

}  // namespace albedo::formats
