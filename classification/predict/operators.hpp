// The one place where a fitted step is applied, in training as in prediction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <model_generated.h>

#include "predict/kernels.hpp"

namespace albedo::predict {

/// FlatBuffers leaves out an empty list. Its verifier lets a misaligned one pass, which counts as empty here.
template <class T>
std::span<const T> view(const flatbuffers::Vector<T>* list) {
    const bool usable = list && reinterpret_cast<std::uintptr_t>(list->data()) % alignof(T) == 0;
    return usable ? std::span(list->data(), list->size()) : std::span<const T>();
}

/// Whether `apply` stays within bounds for an input of this size. A `Join` is the runner's to do.
bool is_sound(const schema::Node& node, std::size_t input_size);

/// `out` has the node's size, and does not overlap `in`.
void apply(const schema::Node& node, Values in, std::span<double> out);

/// Some operators take one lane after another, for which `spare` has room: one of `in` and one of `out`.
void apply(const schema::Node& node, Block in, std::span<Lanes> out, std::span<double> spare);

}  // namespace albedo::predict
