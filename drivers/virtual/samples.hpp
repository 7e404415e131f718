#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "albedo/table.hpp"

namespace albedo::simulation {

/// What a virtual instrument is shown: the rows of a user's table, or three invented classes.
class Samples {
public:
    /// `native` is what the table is taken to hold if it does not say. `only_class` narrows the built-in
    /// ones.
    Samples(std::optional<Table> table, Quantity native, std::uint64_t seed,
            const std::optional<std::string>& only_class);

    /// The samples at one position of the changer: their named columns, and their reflectance on `axis`.
    /// A table is dealt out in order, so its last tray may be part empty; then it starts again.
    Table at(std::uint32_t position, std::size_t per_position, const Axis& axis) const;

private:
    Table invented(std::size_t first, std::size_t count, const Axis& axis) const;

    std::optional<Table> table_;
    std::uint64_t seed_;
    std::optional<std::size_t> only_class_;
};

}  // namespace albedo::simulation
