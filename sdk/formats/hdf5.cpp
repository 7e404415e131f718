#include "formats/hdf5.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <numeric>
#include <system_error>

#include <hdf5.h>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/chunk_codec.hpp"
#include "formats/limits.hpp"

namespace albedo::formats {
namespace {

using Handle = Hdf5Node::Handle;
using Dimensions = std::vector<hsize_t>;

constexpr std::size_t chunk_bytes = std::size_t{1} << 19;

std::unique_lock<std::recursive_mutex> lock() {
    static std::recursive_mutex mutex;
    std::unique_lock guard(mutex);
    // After a failed write, HDF5's own clean-up at exit crashes.
    [[maybe_unused]] static const herr_t once = H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    errno = 0;
    return guard;
}

template <class Result>
Result check(Result result, std::string_view subject = "its content") {
    if (result >= 0) return result;
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO || errno == EACCES)
        fail(ErrorCode::file, "{}", std::generic_category().message(errno));
    fail(ErrorCode::format, "{} is missing or damaged, or the file was not written by Albedo", subject);
}

Handle own(hid_t id, std::string_view subject = "its content") {
    return {new hid_t(check(id, subject)), [](const hid_t* held) {
                const auto guard = lock();
                H5Idec_ref(*held);
                delete held;
            }};
}

Handle make_space(const Dimensions& dimensions) {
    return own(H5Screate_simple(static_cast<int>(dimensions.size()), dimensions.data(), nullptr));
}

Handle text_type() {
    Handle type = own(H5Tcopy(H5T_C_S1));
    H5Tset_size(*type, H5T_VARIABLE);
    H5Tset_cset(*type, H5T_CSET_UTF8);
    return type;
}

std::vector<const char*> pointers(const std::vector<std::string>& texts) {
    std::vector<const char*> result(std::max<std::size_t>(texts.size(), 1));
    std::ranges::transform(texts, result.begin(), &std::string::c_str);
    return result;
}

void write_attribute(hid_t owner, const std::string& name, hid_t type, const Dimensions& dimensions,
                     const void* data) {
    const Handle attribute =
        own(H5Acreate2(owner, name.c_str(), type, *make_space(dimensions), H5P_DEFAULT, H5P_DEFAULT));
    check(H5Awrite(*attribute, type, data));
}

/// Of fixed or variable length, as other libraries write either.
template <class Read>
std::vector<std::string> read_texts(hid_t type, hid_t space, Read read) {
    check(H5Tget_class(type) == H5T_STRING ? 0 : -1, "a text");
    std::vector<std::string> texts(check(H5Sget_simple_extent_npoints(space)));
    if (texts.empty()) return texts;
    if (check(H5Tis_variable_str(type)) > 0) {
        std::vector<char*> held(texts.size());
        check(read(held.data()));
        std::ranges::transform(held, texts.begin(), [](const char* text) { return text ? text : ""; });
        H5Dvlen_reclaim(type, space, H5P_DEFAULT, held.data());
    } else {
        const std::size_t size = H5Tget_size(type);
        std::string all(size * texts.size(), '\0');
        check(read(all.data()));
        for (std::size_t i = 0; i < texts.size(); ++i)
            texts[i].assign(&all[i * size], strnlen(&all[i * size], size));
    }
    return texts;
}

/// An array as planes of rows. A chunk is some whole rows of one plane, so it is one stretch of memory.
struct Planes {
    Planes(const Shape& shape, std::size_t value_size)
        : rank(shape.size()),
          row_axis(rank < 2 ? 0 : rank - 2),
          rows(shape[row_axis]),
          columns(rank < 2 ? 1 : shape.back()),
          row_bytes(value_size * columns) {}

    Dimensions place(std::size_t plane, std::size_t row, std::size_t column) const {
        Dimensions result(rank, column);
        result.front() = plane;
        result[row_axis] = row;
        return result;
    }

    std::size_t rank;
    std::size_t row_axis;
    std::size_t rows;
    std::size_t columns;
    std::size_t row_bytes;
};

/// Calls `job` with the corner and the bytes of each chunk, in parallel.
template <class Byte, class Job>
void each_chunk(const Planes& layout, std::size_t chunk_rows, std::span<Byte> values, std::size_t first_plane,
                std::size_t first_row, std::size_t rows, Job job) {
    const std::size_t per_plane = (rows + chunk_rows - 1) / chunk_rows;
    parallel_for(values.size() / (rows * layout.row_bytes) * per_plane, [&](std::size_t index) {
        const std::size_t plane = index / per_plane;
        const std::size_t row = index % per_plane * chunk_rows;
        job(layout.place(first_plane + plane, first_row + row, 0),
            values.subspan((plane * rows + row) * layout.row_bytes,
                           std::min(chunk_rows, rows - row) * layout.row_bytes));
    });
}

}  // namespace

Hdf5Node Hdf5Node::open(const Path& path) {
    const auto guard = lock();
    if (std::error_code error; !std::filesystem::exists(path, error))
        fail(ErrorCode::file, "there is no such file");
    const Handle file = own(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), "the HDF5 structure");
    return Hdf5Node(own(H5Oopen(*file, "/", H5P_DEFAULT)));
}

void Hdf5Node::create(const Path& path, bool overwrite, const std::function<void(const Hdf5Node&)>& fill) {
    AtomicFile target(path, overwrite);
    concerning("cannot write " + path.string(), [&] {
        auto guard = lock();
        // The format of HDF5 1.10 has checksums on its structure.
        const Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
        check(H5Pset_libver_bounds(*access, H5F_LIBVER_V110, H5F_LIBVER_V110));
        const Handle file = own(H5Fcreate(target.aside().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, *access));
        const Hdf5Node root(own(H5Oopen(*file, "/", H5P_DEFAULT)));
        guard.unlock();
        fill(root);
        guard.lock();
        check(H5Fflush(*file, H5F_SCOPE_LOCAL));
    });
    target.commit();
}

bool Hdf5Node::has(const std::string& name) const {
    const auto guard = lock();
    return check(H5Lexists(*handle_, name.c_str(), H5P_DEFAULT)) > 0;
}

Hdf5Node Hdf5Node::operator[](const std::string& name) const {
    const auto guard = lock();
    return Hdf5Node(own(H5Oopen(*handle_, name.c_str(), H5P_DEFAULT), "'" + name + "'"));
}

Hdf5Node Hdf5Node::add_group(const std::string& name) const {
    const auto guard = lock();
    return Hdf5Node(own(H5Gcreate2(*handle_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
}

bool Hdf5Node::has_attribute(const std::string& name) const {
    const auto guard = lock();
    return check(H5Aexists(*handle_, name.c_str())) > 0;
}

void Hdf5Node::set(const std::string& name, double value) const {
    const auto guard = lock();
    write_attribute(*handle_, name, H5T_NATIVE_DOUBLE, {}, &value);
}

void Hdf5Node::set(const std::string& name, const std::string& value) const {
    const auto guard = lock();
    const char* text = value.c_str();
    write_attribute(*handle_, name, *text_type(), {}, &text);
}

void Hdf5Node::set_list(const std::string& name, const std::vector<std::string>& values) const {
    const auto guard = lock();
    write_attribute(*handle_, name, *text_type(), {values.size()}, pointers(values).data());
}

double Hdf5Node::number(const std::string& name) const {
    const auto guard = lock();
    const Handle attribute = own(H5Aopen(*handle_, name.c_str(), H5P_DEFAULT), "'" + name + "'");
    double value = 0;
    check(H5Sget_simple_extent_npoints(*own(H5Aget_space(*attribute))) == 1
              ? H5Aread(*attribute, H5T_NATIVE_DOUBLE, &value)
              : -1,
          "'" + name + "'");
    return value;
}

std::vector<std::string> Hdf5Node::list(const std::string& name) const {
    const auto guard = lock();
    const Handle attribute = own(H5Aopen(*handle_, name.c_str(), H5P_DEFAULT), "'" + name + "'");
    const Handle type = own(H5Aget_type(*attribute));
    return read_texts(*type, *own(H5Aget_space(*attribute)),
                      [&](void* to) { return H5Aread(*attribute, *type, to); });
}

std::string Hdf5Node::text(const std::string& name) const {
    const std::vector<std::string> values = list(name);
    check(values.size() == 1 ? 0 : -1, "'" + name + "'");
    return values.front();
}

hid_t Hdf5Node::native(Type type) {
    switch (type) {
        case Type::uint8: return H5T_NATIVE_UINT8;
        case Type::uint16: return H5T_NATIVE_UINT16;
        case Type::float32: return H5T_NATIVE_FLOAT;
        case Type::float64: break;
    }
    return H5T_NATIVE_DOUBLE;
}

Hdf5Node Hdf5Node::add_numbers(const std::string& name, Type type, const Shape& shape,
                               std::size_t most_rows) const {
    const auto guard = lock();
    const Handle creation = own(H5Pcreate(H5P_DATASET_CREATE));
    if (!std::ranges::contains(shape, 0)) {
        const Planes layout(shape, static_cast<std::size_t>(type));
        const std::size_t rows =
            std::clamp<std::size_t>(chunk_bytes / layout.row_bytes, 1, std::min(most_rows, layout.rows));
        check(H5Pset_chunk(*creation, static_cast<int>(shape.size()),
                           layout.place(1, rows, layout.columns).data()));
        check(H5Pset_shuffle(*creation));
        check(H5Pset_deflate(*creation, 1));
    }
    return Hdf5Node(
        own(H5Dcreate2(*handle_, name.c_str(), native(type), *make_space({shape.begin(), shape.end()}),
                       H5P_DEFAULT, *creation, H5P_DEFAULT)));
}

std::size_t Hdf5Node::chunk_rows() const {
    const auto guard = lock();
    const Shape sides = shape();
    if (sides.empty() || sides.size() > 3) return 0;
    const Handle creation = own(H5Dget_create_plist(*handle_));
    const auto filter = [&](unsigned index) {
        return H5Pget_filter2(*creation, index, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    };
    const Planes layout(sides, 1);
    Dimensions stored(sides.size());
    H5Pget_chunk(*creation, static_cast<int>(stored.size()), stored.data());
    const std::size_t rows = stored[layout.row_axis];
    return stored == layout.place(1, rows, layout.columns) && rows <= layout.rows &&
                   H5Pget_nfilters(*creation) == 2 && filter(0) == H5Z_FILTER_SHUFFLE &&
                   filter(1) == H5Z_FILTER_DEFLATE
               ? rows
               : 0;
}

void Hdf5Node::write_numbers(std::span<const std::byte> values, std::size_t first_plane,
                             std::size_t first_row, std::size_t rows) const {
    if (values.empty()) return;
    auto guard = lock();
    const std::size_t value_size = H5Tget_size(*own(H5Dget_type(*handle_)));
    const Planes layout(shape(), value_size);
    const std::size_t height = chunk_rows();
    guard.unlock();
    each_chunk(
        layout, height, values, first_plane, first_row, rows,
        [&](const Dimensions& corner, std::span<const std::byte> chunk) {
            const auto packed = pack_chunk(chunk, value_size, height * layout.row_bytes);
            const auto turn = lock();
            check(H5Dwrite_chunk(*handle_, H5P_DEFAULT, 0, corner.data(), packed.size(), packed.data()));
        });
}

Hdf5Node Hdf5Node::add_texts(const std::string& name, const std::vector<std::string>& values) const {
    const auto guard = lock();
    const Handle type = text_type();
    Hdf5Node dataset(own(H5Dcreate2(*handle_, name.c_str(), *type, *make_space({values.size()}), H5P_DEFAULT,
                                    H5P_DEFAULT, H5P_DEFAULT)));
    check(H5Dwrite(*dataset.handle_, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, pointers(values).data()));
    return dataset;
}

Shape Hdf5Node::shape() const {
    const auto guard = lock();
    const Handle space = own(H5Dget_space(*handle_));
    Dimensions dimensions(check(H5Sget_simple_extent_ndims(*space)));
    check(H5Sget_simple_extent_dims(*space, dimensions.data(), nullptr));
    return {dimensions.begin(), dimensions.end()};
}

std::size_t Hdf5Node::size() const {
    const auto guard = lock();
    const Shape sides = shape();
    const double count = std::accumulate(sides.begin(), sides.end(), 1.0, std::multiplies<double>());
    check_claim(count * static_cast<double>(H5Tget_size(*own(H5Dget_type(*handle_)))),
                H5Dget_storage_size(*handle_), limits::deflation);
    return static_cast<std::size_t>(count);
}

void Hdf5Node::check_size(std::size_t count) const {
    const auto guard = lock();
    check(size() == count ? 0 : -1, "an array's size");
}

bool Hdf5Node::holds_16_bits() const {
    const auto guard = lock();
    return H5Tequal(*own(H5Dget_type(*handle_)), H5T_NATIVE_UINT16) > 0;
}

bool Hdf5Node::holds_text() const {
    const auto guard = lock();
    return H5Tget_class(*own(H5Dget_type(*handle_))) == H5T_STRING;
}

std::vector<std::string> Hdf5Node::texts() const {
    const auto guard = lock();
    if (size() == 0) return {};
    const Handle type = own(H5Dget_type(*handle_));
    return read_texts(*type, *own(H5Dget_space(*handle_)),
                      [&](void* to) { return H5Dread(*handle_, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, to); });
}

void Hdf5Node::read_numbers(Type type, std::span<std::byte> values, std::size_t first_plane) const {
    if (values.empty()) return;
    const auto value_size = static_cast<std::size_t>(type);
    auto guard = lock();
    const Shape sides = shape();
    const std::size_t height = chunk_rows();
    if (height == 0 || H5Tequal(*own(H5Dget_type(*handle_)), native(type)) <= 0) {
        const Handle chosen = own(H5Dget_space(*handle_));
        if (sides.size() == 3) {
            const Dimensions start{first_plane, 0, 0};
            const Dimensions count{values.size() / value_size / sides[1] / sides[2], sides[1], sides[2]};
            check(H5Sselect_hyperslab(*chosen, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
        }
        check(H5Dread(*handle_, native(type), *make_space({values.size() / value_size}), *chosen, H5P_DEFAULT,
                      values.data()),
              "an array");
        return;
    }
    guard.unlock();
    const Planes layout(sides, value_size);
    each_chunk(
        layout, height, values, first_plane, 0, layout.rows,
        [&](const Dimensions& corner, std::span<std::byte> chunk) {
            auto turn = lock();
            hsize_t packed_size = 0;
            check(H5Dget_chunk_storage_size(*handle_, corner.data(), &packed_size), "an array");
            std::vector<std::uint8_t> packed(packed_size);
            std::uint32_t skipped_filters = 0;
            check(H5Dread_chunk(*handle_, H5P_DEFAULT, corner.data(), &skipped_filters, packed.data()),
                  "an array");
            turn.unlock();
            check(skipped_filters == 0 && unpack_chunk(packed, value_size, height * layout.row_bytes, chunk)
                      ? 0
                      : -1,
                  "an array");
        });
}

}  // namespace albedo::formats
