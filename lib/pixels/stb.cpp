#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "lib/base/error.h"
#include "lib/pixels/codecs.h"

// Newer releases have only the second resizer.
#if __has_include(<stb_image_resize.h>)
#include <stb_image_resize.h>
constexpr auto resize_bytes = stbir_resize_uint8;
constexpr int one_channel = 1;
#else
#include <stb_image_resize2.h>
constexpr auto resize_bytes = stbir_resize_uint8_linear;
constexpr stbir_pixel_layout one_channel = STBIR_1CHANNEL;
#endif

namespace packer {
namespace {

// stb does not notice the end of a TGA, BMP or GIF, so this does.
struct OtherFile {
    ByteView rest;
    const char* buffer = nullptr;  // stb's own, which it fills with whatever is left
    bool is_cut = false;

    ByteView take(int count) {
        const ByteView taken = rest.first(std::min(size_t(count), rest.size()));
        rest = rest.subspan(taken.size());
        return taken;
    }

    int read(char* bytes, int count) {
        if (!buffer) buffer = bytes;
        const ByteView taken = take(count);
        is_cut |= bytes == buffer ? taken.empty() : taken.size() < size_t(count);
        std::ranges::copy(taken, bytes);
        return int(taken.size());
    }
};

}  // namespace

ImageSize other_size(ByteView file) {
    ImageSize size;
    if (file.size() > INT_MAX ||
        !stbi_info_from_memory(file.data(), int(file.size()), &size.width, &size.height, nullptr))
        throw Error("its format is unknown");
    size.height = std::abs(size.height);  // a BMP's is negative if its rows start at the top
    return size;
}

Pixels decode_other(ByteView file) {
    const stbi_io_callbacks callbacks = {
        [](void* other, char* bytes, int count) { return static_cast<OtherFile*>(other)->read(bytes, count); },
        [](void* other, int count) { static_cast<OtherFile*>(other)->take(count); },
        [](void* other) { return int(static_cast<OtherFile*>(other)->rest.empty()); }};
    OtherFile other{file};
    ImageSize size;
    int channels = 0;
    const std::unique_ptr<uint8_t, void (*)(void*)> values(
        stbi_load_from_callbacks(&callbacks, &other, &size.width, &size.height, &channels, 4), stbi_image_free);
    if (!values || other.is_cut) throw Error("it is damaged");
    return pixels_of({values.get(), 4 * size.area()}, size, 4);
}

Bytes resized_plane(ByteView plane, ImageSize from, ImageSize to) {
    Bytes resized(to.area());
    if (!resize_bytes(plane.data(), from.width, from.height, 0, resized.data(), to.width, to.height, 0, one_channel))
        throw std::bad_alloc();
    return resized;
}

}  // namespace packer
