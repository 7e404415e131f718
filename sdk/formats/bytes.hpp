#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace albedo::formats {

template <class T>
T load(const char* from, std::endian order) {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), from, raw.size());
    if (order != std::endian::native) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
}

/// A stretch of a binary file. Whatever reaches beyond it throws, before anything is allocated.
class Bytes {
public:
    explicit Bytes(std::string_view bytes, std::endian order = std::endian::little)
        : bytes_(bytes), order_(order) {}

    std::size_t size() const { return bytes_.size(); }
    std::string_view view() const { return bytes_; }

    Bytes part(std::size_t offset, std::size_t count, std::size_t each = 1) const {
        if (offset > size() || count > (size() - offset) / each)
            fail(ErrorCode::format,
                 "it claims more than it holds; it is damaged or cut short, so copy or export it again");
        return Bytes(bytes_.substr(offset, count * each), order_);
    }

    template <class T>
    T get(std::size_t offset) const {
        return load<T>(part(offset, sizeof(T)).bytes_.data(), order_);
    }

    template <class T>
    std::vector<double> numbers(std::size_t offset, std::size_t count, double factor = 1) const {
        const char* from = part(offset, count, sizeof(T)).bytes_.data();
        std::vector<double> values(count);
        for (std::size_t i = 0; i < count; ++i) values[i] = factor * load<T>(from + i * sizeof(T), order_);
        return values;
    }

    /// Latin-1, up to the first zero.
    std::string text() const { return from_latin1(trim(bytes_.substr(0, bytes_.find('\0')))); }

private:
    std::string_view bytes_;
    std::endian order_;
};

/// How the values of an image are stored.
struct SampleType {
    enum Kind { natural, integer, real };

    Kind kind = natural;
    std::size_t size = 1;
    std::endian order = std::endian::little;

    bool operator==(const SampleType&) const = default;
};

/// Reads every `stride`th sample.
void to_floats(const char* from, SampleType type, std::size_t stride, std::span<float> to);

}  // namespace albedo::formats
