#include "formats/jpeg.hpp"

#include <memory>

#include <turbojpeg.h>

#include "core/fail.hpp"

namespace albedo::formats {

std::vector<std::uint8_t> jpeg_bytes(const Picture& picture) {
    constexpr int quality = 90;
    const std::unique_ptr<void, int (*)(void*)> encoder(tjInitCompress(), tjDestroy);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    const int status = tjCompress2(encoder.get(), picture.rgb.data(), picture.width, 0, picture.height,
                                   TJPF_RGB, &bytes, &size, TJSAMP_444, quality, 0);
    const std::unique_ptr<unsigned char, void (*)(unsigned char*)> owner(bytes, tjFree);
    if (status != 0) fail(ErrorCode::file, "cannot make a JPEG picture: {}", tjGetErrorStr2(encoder.get()));
    return {bytes, bytes + size};
}

}  // namespace albedo::formats
