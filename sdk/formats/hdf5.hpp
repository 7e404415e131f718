// The only code that calls HDF5. Every call, closes included, is made under one lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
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
        return add_numbers(name, type_of<T>(), std::as_bytes(values), shape);
    }

    template <class T>
    Hdf5Node add(const std::string& name, const std::vector<T>& values) const {
        return add<T>(name, values, {values.size()});
    }

    Hdf5Node add_texts(const std::string& name, const std::vector<std::string>& values) const;

    Shape shape() const;
    std::size_t size() const;
    bool holds_text() const;
    std::vector<std::string> texts() const;

    /// Throws unless the dataset has just as many values.
    template <class T>
    void read(std::span<T> values) const {
        read_numbers(type_of<T>(), std::as_writable_bytes(values));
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
    Hdf5Node add_numbers(const std::string& name, Type type, std::span<const std::byte> values,
                         const Shape& shape) const;
    void read_numbers(Type type, std::span<std::byte> values) const;

    Handle handle_;
};

}  // namespace albedo::formats
