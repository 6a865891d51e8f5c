// Each image format, through its library. All throw an Error if they fail. A writer leaves out the colour of a grey
// image and the alpha of an opaque one where its format can, writes no metadata, and uses one thread.
// In a build without a library, lib/absent stands in for its functions.
#pragma once

#include <functional>

#include "lib/pixels/pixels.h"

namespace packer {

struct PngSettings {
    enum class Filter { adaptive, none, left, above };

    Filter filter = Filter::adaptive;
    int level = 6;  // of deflate
};

ImageSize png_size(ByteView file);
Pixels decode_png(ByteView file);
Bytes encode_png(const Pixels& image, const PngSettings& settings);  // with a palette, if that has all its colours

struct JpegSettings {
    int step = 1;  // of every coefficient, which suits a bound on squared errors
    bool progressive = false;
};

ImageSize jpeg_size(ByteView file);
Pixels decode_jpeg(ByteView file);
Bytes encode_jpeg(const Pixels& image, const JpegSettings& settings);  // without alpha

struct WebpSettings {
    bool lossless = false;  // alpha always is
    float quality = 75;     // up to 100; of a lossless image, how hard to try
    int method = 4;         // up to 6, the slowest
};

ImageSize webp_size(ByteView file);
Pixels decode_webp(ByteView file);
Bytes encode_webp(const Pixels& image, const WebpSettings& settings);

struct AvifSettings {
    int quantizer = 0, alpha_quantizer = 0;  // from 0, lossless, to 63
    bool as_rgb = false;                     // each channel by itself, not as brightness and two colour differences
    int speed = 6;                           // up to 10, the quickest
};

ImageSize avif_size(ByteView file);
Pixels decode_avif(ByteView file);
Bytes encode_avif(const Pixels& image, const AvifSettings& settings);

// The long tail of formats, and the rest of what stb does.
ImageSize other_size(ByteView file);
Pixels decode_other(ByteView file);
Bytes resized_plane(ByteView plane, ImageSize from, ImageSize to);  // of one byte a pixel

struct TexelsSettings {
    int color_step = 1, alpha_step = 1;
    bool linked = true;  // see pk::texels::Header

    // How far the prediction of the value at this place of `rgba` may be off, and still be left as it is.
    std::function<float(size_t)> tolerance = [](size_t) { return 0.0f; };
};

ImageSize texels_size(ByteView file);
Pixels decode_texels(ByteView file);
Bytes encode_texels(const Pixels& image, const TexelsSettings& settings);

}  // namespace packer
