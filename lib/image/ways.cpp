#include "lib/image/ways.h"

#include <algorithm>
#include <cmath>

#include "lib/base/error.h"
#include "lib/image/posterise.h"
#include "lib/pixels/codecs.h"

namespace packer {
namespace {

Tolerance tolerance_of(const Canvas& canvas, const CodecSetting& setting) {
    return {canvas, setting.coarseness, setting.exact_alpha};
}

Bytes smaller_of(Bytes a, Bytes b) { return a.size() <= b.size() ? std::move(a) : std::move(b); }

Way predicting(decltype(Way::encode) encode) {
    return {std::move(encode), 8 * Tolerance::per_octave, 21, Tolerance::per_octave};
}

Way avif_way(bool as_rgb) {
    const auto encode = [as_rgb](const Canvas& canvas, const CodecSetting& setting) {
        constexpr int speeds[] = {9, 8, 8, 7, 6, 6, 6, 5, 5, 4};
        return encode_avif(canvas.pixels, {setting.coarseness, setting.exact_alpha ? 0 : setting.coarseness, as_rgb,
                                           speeds[setting.effort]});
    };
    return {encode, 63, 22, 16};
}

Way lossy_webp_way() {
    constexpr int coarsest = 100;
    const auto encode = [](const Canvas& canvas, const CodecSetting& setting) {
        constexpr int methods[] = {2, 3, 4, 4, 4, 6, 6, 6, 6, 6};
        Pixels pixels = canvas.pixels;
        if (!setting.exact_alpha && has_transparency(pixels)) {  // alpha is lossless, and needs fewer levels
            const Pixels fewer = posterised(
                canvas, Tolerance(canvas, std::min(2 * setting.coarseness, 24 + setting.coarseness / 2), false));
            for (size_t alpha = 3; alpha < pixels.rgba.size(); alpha += 4) pixels.rgba[alpha] = fewer.rgba[alpha];
        }
        return encode_webp(pixels, {false, float(coarsest - setting.coarseness), methods[setting.effort]});
    };
    return {encode, coarsest, -4, 16};
}

Way lossless_webp_way() {
    return predicting([](const Canvas& canvas, const CodecSetting& setting) {
        constexpr int methods[] = {1, 2, 2, 3, 4, 4, 5, 5, 6, 6};
        return encode_webp(posterised(canvas, tolerance_of(canvas, setting)),
                           {true, float(30 + 7 * setting.effort), methods[setting.effort]});
    });
}

Way jpeg_way() {
    const auto encode = [](const Canvas& canvas, const CodecSetting& setting) {
        if (has_transparency(canvas.pixels)) throw Error("JPEG has no alpha");
        const int step = std::max(1 + setting.coarseness, int(std::exp2(setting.coarseness / 8.0)));
        Bytes file = encode_jpeg(canvas.pixels, {step, false});
        return setting.effort < 2 ? file : smaller_of(std::move(file), encode_jpeg(canvas.pixels, {step, true}));
    };
    return {encode, 63, 6, 14};
}

Way png_way() {
    return predicting([](const Canvas& canvas, const CodecSetting& setting) {
        using enum PngSettings::Filter;
        const Pixels pixels = posterised(canvas, tolerance_of(canvas, setting));
        const int level = setting.effort < 5 ? 6 : 9;
        Bytes file = encode_png(pixels, {none, level});
        for (const auto& [filter, least_effort] : {std::pair(adaptive, 1), {left, 6}, {above, 6}}) {
            if (setting.effort >= least_effort) file = smaller_of(std::move(file), encode_png(pixels, {filter, level}));
        }
        return file;
    });
}

Way texels_way(bool linked) {
    return predicting([linked](const Canvas& canvas, const CodecSetting& setting) {
        const Tolerance tolerance = tolerance_of(canvas, setting);
        return encode_texels(canvas.pixels, {tolerance.step(0), tolerance.step(3), linked,
                                             [&](size_t place) { return tolerance.at(place); }});
    });
}

}  // namespace

std::vector<Way> ways_of(pk_image_format format, const Sampling& sampling) {
    const bool is_color = sampling.srgb != 0;
    switch (format) {
        case PK_AVIF: return {avif_way(false), avif_way(true)};
        case PK_WEBP: return {lossy_webp_way(), lossless_webp_way()};
        case PK_JPEG: return {jpeg_way()};
        case PK_TEXELS: return {texels_way(is_color), texels_way(!is_color)};
        default: return {png_way()};
    }
}

}  // namespace packer
