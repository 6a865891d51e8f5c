// Where an image of the GLB comes from.
#pragma once

#include "formats/codec/image_format.h"
#include "formats/codec/stages.h"
#include "formats/extras/glb/document/source.h"
#include "packer_recipe.h"

namespace pk::glb {

struct ImageSource {
    pk_image_format format;   // that the GLB will have; PK_NO_FILE if it is left out, or a reference of no known format
    const uint8_t* data;      // a file
    size_t size;              // 0 if there is none
    const char* uri;          // null unless it is only referred to
    const pk_recipe* recipe;  // null unless that draws it
    uint32_t width, height;   // 0 unless its pixels are decoded or drawn here

    uint64_t pixel_count() const { return uint64_t(width) * height; }
};

inline ImageSource source_of_image(const Source& source, uint32_t index) {
    const pk_image& image = source.scene.images[index];
    const pk_image_info info = pk_describe_image(&source.file, &source.scene, index);
    const pk_glb_image given = source.options.images ? source.options.images[index] : pk_glb_image{};
    const uint8_t* data = given.data ? static_cast<const uint8_t*>(given.data) : image.data;
    const size_t size = given.data ? given.size : image.size;
    const pk_image_format format = size ? image_format_of(data, size) : info.format;

    if (given.uri) return {format, nullptr, 0, given.uri};
    if (format == PK_OTHER_FORMAT) return {};
    if (format == PK_TEXELS) {
        if (!built<SceneStage::texels> || size == 0 || info.width == 0 || info.height == 0) return {};
        return {PK_PNG, data, size, nullptr, nullptr, info.width, info.height};
    }
    if (format != PK_NO_FILE) return {format, data, size, size ? nullptr : image.uri};
    const pk_recipe* recipe =
        built<RecipeStage::textures> && image.item >= 0 ? source.scene.items[image.item].recipe : nullptr;
    if (!recipe || recipe->kind != PK_TEXTURE || recipe->width == 0 || recipe->height == 0) return {};
    return {PK_PNG, nullptr, 0, nullptr, recipe, recipe->width, recipe->height};
}

}  // namespace pk::glb
