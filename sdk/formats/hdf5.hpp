// The only code that calls HDF5. Every call, closes included, is made under one lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/files.hpp"

namespace albedo::formats {

using Shape = std::vector<std::size_t>;

/// A group or a dataset. Names may be paths within the file.
class Hdf5Node {
public:
    static Hdf5Node open(const Path& path);

    /// Lets `fill` write a file that then appears whole, or not at all.
    static void create(const Path& path, bool overwrite, const std::function<void(const Hdf5Node&)>& fill);

    bool has(const std::string& name) const;
    Hdf5Node operator[](const std::string& name) const;
    Hdf5Node add_group(const std::string& name) const;

    bool has_attribute(const std::string& name) const;
    void set(const std::string& name, double value) const;
    void set(const std::string& name, const std::string& value) const;
    void set_list(const std::string& name, const std::vector<std::string>& values) const;
    double number(const std::string& name) const;
    std::string text(const std::string& name) const;
    std::vector<std::string> list(const std::string& name) const;

    /// Compressed, which also gives each chunk a checksum.
    template <class T>
    Hdf5Node add(const std::string& name, std::span<const T> values, const Shape& shape) const {
        Hdf5Node dataset = add_unfilled<T>(name, shape, std::numeric_limits<std::size_t>::max());
        dataset.write(values, 0, 0, shape[shape.size() < 2 ? 0 : shape.size() - 2]);
        return dataset;
    }

    /// An array that is filled by `write`. Its chunks have at most `most_rows` rows.
    template <class T>
    Hdf5Node add_unfilled(const std::string& name, const Shape& shape, std::size_t most_rows) const {
        return add_numbers(name, type_of<T>(), shape, most_rows);
    }

    /// 0 unless the dataset has the chunks and filters of those that are written here.
    std::size_t chunk_rows() const;

    /// The same rows of one plane after another. They must make whole chunks, or reach the last row.
    template <class T>
    void write(std::span<const T> values, std::size_t first_plane, std::size_t first_row,
               std::size_t rows) const {
        write_numbers(std::as_bytes(values), first_plane, first_row, rows);
    }

    template <class T>
    Hdf5Node add(const std::string& name, const std::vector<T>& values) const {
        return add<T>(name, values, {values.size()});
    }

    Hdf5Node add_texts(const std::string& name, const std::vector<std::string>& values) const;

    Shape shape() const;

    /// Throws if the file holds too little for so many values.
    std::size_t size() const;
    bool holds_16_bits() const;
    bool holds_text() const;
    std::vector<std::string> texts() const;

    /// Throws unless the dataset has just as many values.
    template <class T>
    void read(std::span<T> values) const {
        check_size(values.size());
        read_planes(values, 0);
    }

    /// Whole planes of an array of three dimensions. One of fewer is a single plane.
    template <class T>
    void read_planes(std::span<T> values, std::size_t first) const {
        read_numbers(type_of<T>(), std::as_writable_bytes(values), first);
    }

    template <class T>
    std::vector<T> values() const {
        std::vector<T> result(size());
        read<T>(result);
        return result;
    }

    /// Closes an HDF5 identifier with its last copy.
    using Handle = std::shared_ptr<const std::int64_t>;

private:
    /// Each value is the size in bytes.
    enum class Type { uint8 = 1, uint16 = 2, float32 = 4, float64 = 8 };

    template <class T>
    static constexpr Type type_of() {
        static_assert(std::is_floating_point_v<T> || (std::is_unsigned_v<T> && sizeof(T) <= 2));
        return static_cast<Type>(sizeof(T));
    }

    explicit Hdf5Node(Handle handle) : handle_(std::move(handle)) {}

    static std::int64_t native(Type type);
    Hdf5Node add_numbers(const std::string& name, Type type, const Shape& shape, std::size_t most_rows) const;
    void write_numbers(std::span<const std::byte> values, std::size_t first_plane, std::size_t first_row,
                       std::size_t rows) const;
    void check_size(std::size_t count) const;
    void read_numbers(Type type, std::span<std::byte> values, std::size_t first_plane) const;

    Handle handle_;
};

}  // namespace albedo::formats
