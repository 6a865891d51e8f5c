#include "formats/extras/glb/document/accessors.h"
#include "formats/extras/glb/document/image_source.h"
#include "formats/extras/glb/document/png.h"

namespace pk::glb {
namespace {

// Null unless glTF holds the format.
const char* media_type_of(pk_image_format format) {
    static constexpr char types[][11] = {"",           "image/png", "image/jpeg", "image/webp",
                                         "image/avif", "",          "image/ktx2", ""};
    return *types[format] ? types[format] : nullptr;
}

uint32_t add_png(Document& document, const uint8_t* pixels, uint32_t width, uint32_t height) {
    uint8_t* file = take_bytes(document, PngWriter<>::size_for(width, height));
    if (!file) return 0;
    PngWriter<>(file).write(pixels, width, height);
    return add_view(document, file, PngWriter<>::size_for(width, height));
}

uint32_t add_pixels(Document& document, const ImageSource& image) {
    Arena work = document.work;
    uint8_t* pixels = work.take<uint8_t>(4 * image.pixel_count());
    if (!pixels) return 0;
    pk_status status = PK_MISSING_STAGE;
    if constexpr (built<RecipeStage::textures>) {
        if (image.recipe) status = pk_draw_texture(image.recipe, image.width, image.height, pixels);
    }
    if constexpr (built<SceneStage::texels>) {
        if (!image.recipe) status = pk_decode_texels(image.data, image.size, image.width, image.height, pixels);
    }
    if (status != PK_OK) document.fail(PK_DAMAGED);
    return status == PK_OK ? add_png(document, pixels, image.width, image.height) : 0;
}

uint32_t add_file(Document& document, const ImageSource& image) {
    if (image.width) return add_pixels(document, image);
    uint8_t* file = take_bytes(document, image.size);
    if (!file) return 0;
    for (size_t at = 0; at < image.size; at++) file[at] = image.data[at];
    return add_view(document, file, image.size);
}

void write_uri(JsonWriter& json, const char* path) {
    json.raw("uri", "\"");
    for (; *path; path++) {
        const uint32_t byte = uint8_t(*path), letter = byte | 32;
        if ((letter >= 'a' && letter <= 'z') || (byte >= '-' && byte <= '9') || byte == '_' || byte == '~') {
            json.put(*path);
        } else {
            constexpr char digits[] = "0123456789ABCDEF";
            json.put('%'), json.put(digits[byte >> 4]), json.put(digits[byte & 15]);
        }
    }
    json.put('"');
}

void add_image(Document& document, uint32_t index, Json carried) {
    const ImageSource image = source_of_image(document.source, index);
    const pk_image& stored = document.scene.images[index];
    if (image.format == PK_NO_FILE && !image.uri)
        return document.note(PK_GLB_IMAGE_LEFT_OUT, *stored.uri ? stored.uri : stored.name);
    const uint32_t view = image.uri ? 0 : add_file(document, image);
    JsonWriter& json = document.aside;
    document.images[index].format = image.format;
    document.images[index].index = int32_t(document.add(List::images, [&] {
        if (*stored.name) json.string("name", stored.name);
        if (media_type_of(image.format)) json.string("mimeType", media_type_of(image.format));
        if (image.uri) {
            write_uri(json, image.uri);
        } else {
            json.whole("bufferView", view);
        }
        copy_own_parts(json, carried);
    }));
}

void list_made_images(Document& document) {
    for (ImagePlan& image : Span(document.images + document.scene.image_count, document.made_image_count)) {
        image.index = int32_t(document.add(List::images, [&] {
            document.aside.string("mimeType", media_type_of(image.format));
            document.aside.whole("bufferView", image.view);
        }));
    }
}

}  // namespace

// An image's own extras and extensions travel with the textures that use it.
void add_images(Document& document) {
    const pk_scene& scene = document.scene;
    Json* carried = document.tables.take<Json>(scene.image_count, {});
    if (!carried) return;
    for (const pk_material& material : Span(scene.materials, scene.material_count)) {
        for (const pk_texture& texture : Span(material.textures, material.texture_count)) {
            const Json own = parse_json(texture.gltf)["image"];
            if (texture.image >= 0 && own.is_object()) carried[texture.image] = own;
        }
    }
    for (uint32_t index = 0; index < scene.image_count; index++) add_image(document, index, carried[index]);
    if constexpr (built<RecipeStage::terrains>) list_made_images(document);
}

uint32_t add_flat_normal_map(Document& document) {
    if (document.flat_map < 0) {
        const uint8_t pixel[] = {128, 128, 255, 255};
        const uint32_t view = add_png(document, pixel, 1, 1);
        document.flat_map = int32_t(document.add(List::images, [&] {
            document.aside.put(R"("name":"flat","mimeType":"image/png")");
            document.aside.whole("bufferView", view);
        }));
    }
    return uint32_t(document.flat_map);
}

}  // namespace pk::glb
