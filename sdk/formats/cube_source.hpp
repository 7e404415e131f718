// A cube that is read a piece at a time, so that it need not fit in memory.
#pragma once

#include <functional>
#include <span>

#include "albedo/cube.hpp"
#include "core/files.hpp"
#include "formats/about.hpp"
#include "formats/bytes.hpp"
#include "formats/highest.hpp"

namespace albedo::formats {

/// The same whole lines of some bands. Its values lie band after band.
struct Piece {
    std::size_t first_band = 0;
    std::size_t bands = 0;
    std::size_t first_line = 0;
    std::size_t lines = 0;
    std::size_t width = 0;

    /// A reader that shows it every value, while that is in the cache, spares a second pass.
    Highest* highest = nullptr;

    std::size_t pixels() const { return lines * width; }
    std::size_t size() const { return bands * pixels(); }

    void show(std::span<const float> values) const {
        if (highest) highest->show(values);
    }

    /// `index` counts within the piece.
    template <class Value>
    std::span<Value> band(std::span<Value> values, std::size_t index) const {
        return values.subspan(index * pixels(), pixels());
    }
};

struct CubeSource {
    /// Whether a piece is some whole bands, or some lines of every band.
    enum class Order { bands, lines };
    using Visit = std::function<void(const Piece&, std::span<const float>)>;

    static CubeSource of(const Cube& cube);

    /// Says that the values are those of this type, unscaled.
    void stored_as(SampleType type);

    Piece whole() const;

    /// Pieces of lines have a multiple of `lines_at_once`, but for the last.
    std::vector<Piece> pieces(std::size_t lines_at_once = 1) const;

    /// Returns `info` with the saturation, which only the values tell.
    CubeInfo each_piece(const Visit& visit, std::size_t lines_at_once = 1) const;

    /// The same, for whoever needs it first. It may take a pass over the values.
    CubeInfo settled_info() const;

    Cube load() const;

    /// The same cube, from which any whole bands can be asked. That may take a temporary copy.
    CubeSource by_bands() const;

    /// As little-endian floats, band after band.
    CubeInfo write_bare(AtomicFile& file) const;

    CubeInfo info;
    std::function<void(const Piece&, std::span<float>)> fill;
    Order order = Order::bands;
    bool fits_16_bits = false;
    double highest_count = 0;  ///< Of the stored type, if the saturation is still to be found.
    About about = About();
};

/// The axis 1, 2, 3 and so on.
Axis numbered_bands(std::size_t count);

}  // namespace albedo::formats
