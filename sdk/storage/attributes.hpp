// Stores a struct's members as attributes. One function lists them, for writing and for reading alike.
#pragma once

#include <chrono>
#include <string>
#include <type_traits>

#include "core/names.hpp"
#include "formats/hdf5.hpp"

namespace albedo::storage {

struct AttributeWriter {
    formats::Hdf5Node node;

    void operator()(const char* name, const std::string& value) const { node.set(name, value); }
    void operator()(const char* name, std::chrono::microseconds value) const { (*this)(name, value.count()); }

    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
    void operator()(const char* name, Number value) const {
        node.set(name, static_cast<double>(value));
    }

    template <class Enum, std::size_t Count>
    void operator()(const char* name, Enum value, const Names<Enum, Count>& names) const {
        node.set(name, names.of(value));
    }
};

struct AttributeReader {
    formats::Hdf5Node node;

    void operator()(const char* name, std::string& value) const { value = node.text(name); }
    void operator()(const char* name, std::chrono::microseconds& value) const {
        value = std::chrono::microseconds(static_cast<long>(node.number(name)));
    }

    template <class Number>
    void operator()(const char* name, Number& value) const {
        value = static_cast<Number>(node.number(name));
    }

    template <class Enum, std::size_t Count>
    void operator()(const char* name, Enum& value, const Names<Enum, Count>& names) const {
        value = names.parse(node.text(name));
    }
};

}  // namespace albedo::storage
