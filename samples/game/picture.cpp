#include "picture.h"

#include <avif/avif.h>
#include <packer_recipe.h>
#include <stb/stb_image.h>
#include <webp/decode.h>

#include <fstream>
#include <iterator>
#include <memory>
#include <stdexcept>

namespace {

void require(bool decoded) {
    if (!decoded) throw std::runtime_error("has an image that cannot be decoded");
}

Picture blank_picture(uint32_t width, uint32_t height) {
    return {int(width), int(height), std::vector<uint8_t>(size_t{4} * width * height)};
}

Picture from_texels(const pk_image& image, const pk_image_info& info) {
    Picture picture = blank_picture(info.width, info.height);
    require(pk_decode_texels(image.data, image.size, info.width, info.height, picture.rgba.data()) == PK_OK);
    return picture;
}

Picture from_webp(const pk_image& image) {
    int width = 0, height = 0;
    require(WebPGetInfo(image.data, image.size, &width, &height));
    Picture picture = blank_picture(width, height);
    require(WebPDecodeRGBAInto(image.data, image.size, picture.rgba.data(), picture.rgba.size(), 4 * width));
    return picture;
}

Picture from_avif(const pk_image& image) {
    const std::unique_ptr<avifDecoder, void (*)(avifDecoder*)> decoder(avifDecoderCreate(), avifDecoderDestroy);
    require(avifDecoderSetIOMemory(decoder.get(), image.data, image.size) == AVIF_RESULT_OK &&
            avifDecoderParse(decoder.get()) == AVIF_RESULT_OK && avifDecoderNextImage(decoder.get()) == AVIF_RESULT_OK);
    Picture picture = blank_picture(decoder->image->width, decoder->image->height);
    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, decoder->image);
    rgb.depth = 8;
    rgb.pixels = picture.rgba.data();
    rgb.rowBytes = 4 * picture.width;
    require(avifImageYUVToRGB(decoder->image, &rgb) == AVIF_RESULT_OK);
    return picture;
}

Picture from_png_or_jpeg(const pk_image& image) {
    int width = 0, height = 0;
    const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
        stbi_load_from_memory(image.data, int(image.size), &width, &height, nullptr, 4), stbi_image_free);
    require(pixels != nullptr);
    return {width, height, {pixels.get(), pixels.get() + size_t{4} * width * height}};
}

Picture from_recipe(const pk_recipe* recipe) {
    Picture picture = blank_picture(recipe->width, recipe->height);
    require(pk_draw_texture(recipe, recipe->width, recipe->height, picture.rgba.data()) == PK_OK);
    return picture;
}

Picture decode_picture(pk_image image, const pk_image_info& info, const std::filesystem::path& folder) {
    if (info.format == PK_NO_FILE) return {};
    std::vector<uint8_t> file;
    if (image.size == 0) {
        std::ifstream input(folder / image.uri, std::ios::binary);
        file.assign(std::istreambuf_iterator(input), {});
        image.data = file.data();
        image.size = uint32_t(file.size());
    }
    switch (info.format) {
        case PK_TEXELS: return from_texels(image, info);
        case PK_WEBP: return from_webp(image);
        case PK_AVIF: return from_avif(image);
        default: return from_png_or_jpeg(image);
    }
}

}  // namespace

std::vector<Picture> decode_pictures(const pk_file& file, const pk_scene& scene, const std::filesystem::path& folder) {
    std::vector<Picture> pictures(scene.image_count);
    for (uint32_t index = 0; index < scene.image_count; index++) {
        const pk_image& image = scene.images[index];
        pictures[index] = image.item >= 0 ? from_recipe(scene.items[image.item].recipe)
                                          : decode_picture(image, pk_describe_image(&file, &scene, index), folder);
    }
    return pictures;
}
