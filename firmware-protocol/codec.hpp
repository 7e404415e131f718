// Little-endian encoding of fields, and of messages that list theirs in `fields`.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "wire/packet.hpp"

namespace albedo::wire {

/// ASCII, padded with zero bytes.
using Text = std::array<char, 32>;

/// What does not fit is left out.
class Writer {
public:
    explicit Writer(Buffer space) : space_(space) {}

    template <class... Fields>
    Writer& operator()(const Fields&... fields) {
        (put(fields), ...);
        return *this;
    }

    std::size_t size() const { return size_; }

private:
    template <class Field>
    void put(Field field) {
        if constexpr (std::is_same_v<Field, Text>) {
            for (const char letter : field) put(letter);
        } else if constexpr (std::is_class_v<Field>) {
            field.fields(*this);
        } else if constexpr (std::is_same_v<Field, double>) {
            put(std::bit_cast<std::uint64_t>(field));
        } else {
            for (std::size_t i = 0; i < sizeof(Field) && size_ < space_.size(); ++i)
                space_[size_++] = static_cast<std::uint8_t>(static_cast<std::uint64_t>(field) >> (8 * i));
        }
    }

    Buffer space_;
    std::size_t size_ = 0;
};

/// Bytes after the last field are allowed, so that a message can grow within a version.
class Reader {
public:
    explicit Reader(Bytes bytes) : rest_(bytes) {}

    /// False if the bytes ran out, now or earlier.
    template <class... Fields>
    bool operator()(Fields&... fields) {
        (get(fields), ...);
        return complete_;
    }

    Bytes rest() const { return rest_; }

private:
    template <class Field>
    void get(Field& field) {
        if constexpr (std::is_same_v<Field, Text>) {
            for (char& letter : field) get(letter);
        } else if constexpr (std::is_class_v<Field>) {
            field.fields(*this);
        } else if (rest_.size() < sizeof(Field)) {
            complete_ = false;
        } else {
            std::uint64_t bits = 0;
            for (std::size_t i = 0; i < sizeof(Field); ++i) bits |= std::uint64_t{rest_[i]} << (8 * i);
            rest_ = rest_.subspan(sizeof(Field));
            if constexpr (std::is_same_v<Field, double>)
                field = std::bit_cast<double>(bits);
            else
                field = static_cast<Field>(bits);
        }
    }

    Bytes rest_;
    bool complete_ = true;
};

}  // namespace albedo::wire
