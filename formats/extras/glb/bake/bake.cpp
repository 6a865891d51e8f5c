#include "formats/extras/glb/bake/bake.h"

#include "formats/extras/glb/document/image_source.h"

namespace pk::glb {
namespace {

double least_recipe_steps(Document& document) {
    constexpr double numbers_in_a_camera_key = 9;
    double steps = 0;
    for (uint32_t image = 0; image < document.scene.image_count; image++) {
        if (const pk_recipe* texture = source_of_image(document.source, image).recipe) steps += drawing_steps(*texture);
    }
    for (const Shape& shape : Span(document.shapes, document.shape_count)) {
        if (is_of_kind(shape.item, PK_ANIMATED_MESH)) steps += least_animation_steps(*shape.item->recipe);
        if (is_of_kind(shape.item, PK_CLOTH)) steps += cloth_steps(document, shape);
    }
    for (const pk_item& item : Span(document.scene.items, document.scene.item_count)) {
        if (is_of_kind(&item, PK_CAMERA_PATH))
            steps += camera_times(*item.recipe).count() * numbers_in_a_camera_key * steps_to_store;
    }
    return steps;
}

}  // namespace

bool bake_recipes(Document& document, const Extent& extent) {
    Allowance allowance(document);
    if (!allowance.has(least_recipe_steps(document))) return false;
    if constexpr (worlds_built) bake_worlds(document, extent, allowance);
    for (uint32_t index = 0; index < document.scene.item_count && document.status == PK_OK; index++) {
        const pk_item& item = document.scene.items[index];
        if (is_of_kind(&item, PK_CAMERA_PATH)) bake_camera(document, item);
        if (document.shape_of_item[index] < 0) continue;
        Shape& shape = document.shapes[document.shape_of_item[index]];
        if (is_of_kind(&item, PK_ANIMATED_MESH)) bake_animation(document, shape, allowance);
        if (is_of_kind(&item, PK_CLOTH)) bake_cloth(document, shape);
    }
    return document.status == PK_OK;
}

Flipbook empty_flipbook(const pk_item& item) {
    size_t floats = 0;
    bool has_normals = false;
    for (const pk_primitive& primitive : Span(item.mesh->primitives, item.mesh->primitive_count)) {
        floats += size_t(3) * primitive.vertex_count;
        has_normals |= pk_find_attribute(&primitive, PK_NORMAL, 0, -1) != nullptr;
    }
    return {nullptr, has_normals ? floats : 0, has_normals ? 2 * floats : floats};
}

void subtract_rest(const pk_mesh& mesh, const Flipbook& frames, float* frame) {
    for (const pk_primitive& primitive : Span(mesh.primitives, mesh.primitive_count)) {
        const float* positions = static_cast<const float*>(primitive.attributes[0].values);
        const pk_attribute* normals = pk_find_attribute(&primitive, PK_NORMAL, 0, -1);
        for (size_t i = 0; i < size_t(3) * primitive.vertex_count; i++, frame++) {
            *frame -= positions[i];
            if (frames.normals == 0) continue;
            frame[frames.normals] = normals ? frame[frames.normals] - static_cast<const float*>(normals->values)[i] : 0;
        }
    }
}

Animation& add_animation(Document& document, const char* name) {
    return document.animations[document.animation_count++] = {name};
}

void play_frames(Document& document, Animation& animation, const Shape& shape, uint32_t input, uint32_t output) {
    for (uint32_t node = 0; node < document.place_count; node++) {
        if (document.places[node].shape == &shape - document.shapes)
            add_channel(document, animation, {nullptr, node, PK_MORPH_WEIGHTS, PK_LINEAR, input, output});
    }
}

uint32_t add_even_times(Document& document, const EvenTimes& times) {
    float* keys = document.buffer.take<float>(times.count());
    for (uint32_t key = 0; keys && key < times.count(); key++) keys[key] = float(times.at(key));
    return add_key_times(document, keys, times.count(), float(times.start));
}

}  // namespace pk::glb
