// A camera path as a camera node and a clip.
#include "formats/extras/geometry.h"
#include "formats/extras/glb/bake/bake.h"

namespace pk::glb {

void bake_camera(Document& document, const pk_item& item) {
    using namespace geometry;
    const EvenTimes times = camera_times(*item.recipe);
    const bool moves = item.recipe->duration > 0;
    Arena still = document.work;
    Arena& keys = moves ? document.buffer : still;
    float *translations = keys.take<float>(3 * times.count()), *rotations = keys.take<float>(4 * times.count());
    if (!translations || !rotations) return;

    const uint32_t node = document.place_count;
    Place& place = add_place(document);
    place.name = *item.name ? item.name : "camera";
    for (size_t key = 0; key < times.count(); key++) {
        pk_camera now = {};
        pk_sample_camera(item.recipe, float(times.at(double(key))), &now);
        const Vector forward = vector_at(now.forward), up = vector_at(now.up);
        store(vector_at(now.position), translations + 3 * key);
        store(rotation_of({cross(forward, up), up, {}, {}}), rotations + 4 * key);
        make_unit_rotation(rotations + 4 * key);
        const float view = clamped(now.field_of_view, 0.001f, 3.14f);
        if (key == 0) place.field_of_view = view;
        if (view != place.field_of_view) document.note(PK_GLB_FIXED_LENS, item.name);
    }
    for (uint32_t axis = 0; axis < 3; axis++) place.translation[axis] = translations[axis];
    store(quaternion_at(rotations), place.rotation);
    if (!moves) return;

    Animation& animation = add_animation(document, place.name);
    const uint32_t input = add_even_times(document, times);
    const uint32_t path = add_accessor(document, translations, times.count(), {3});
    add_channel(document, animation, {nullptr, node, PK_TRANSLATION, PK_LINEAR, input, path});
    const uint32_t turns = add_accessor(document, rotations, times.count(), {4});
    add_channel(document, animation, {nullptr, node, PK_ROTATION, PK_LINEAR, input, turns});
}

}  // namespace pk::glb
