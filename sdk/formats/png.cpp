#include "formats/png.hpp"

#include <png.h>

#include "core/fail.hpp"

namespace albedo::formats {

std::string png_bytes(const Picture& picture) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = picture.width;
    image.height = picture.height;
    image.format = PNG_FORMAT_RGB;
    image.flags = PNG_IMAGE_FLAG_FAST;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.rgb.data(), 0, nullptr) == 0)
        fail(ErrorCode::file, "cannot make a PNG picture: {}", image.message);
    bytes.resize(size);
    return bytes;
}

void write_png(const Picture& picture, const Path& path, bool overwrite) {
    write_file(path, png_bytes(picture), overwrite);
}

}  // namespace albedo::formats
