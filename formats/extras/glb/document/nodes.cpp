// Nodes, with the scene that holds them, and skins.
#include "formats/extras/geometry.h"
#include "formats/extras/glb/document/accessors.h"

namespace pk::glb {
namespace {

void write_siblings(Document& document, const char* key, int32_t first) {
    document.json.array(key, [&] {
        for (int32_t place = first; place >= 0; place = document.places[place].next_sibling)
            document.json.whole(nullptr, uint32_t(place));
    });
}

// With all their digits, as a reader may keep doubles. `usual` is the last of glTF's default; any others are `rest`.
template <class Number>
void write_vector(JsonWriter& json, const char* key, const Number* numbers, uint32_t count, double rest, double usual,
                  bool are_floats) {
    bool is_usual = true;
    for (uint32_t i = 0; i < count; i++) is_usual &= numbers[i] == (i + 1 == count ? usual : rest);
    if (is_usual) return;
    json.array(key, [&] {
        for (const Number number : Span(numbers, count))
            worlds_built&& are_floats ? json.real(nullptr, float(number)) : json.precise(nullptr, number);
    });
}

void write_transform(JsonWriter& json, const Place& place) {
    float rotation[4];
    geometry::store(geometry::quaternion_at(place.rotation), rotation);
    make_unit_rotation(rotation);
    write_vector(json, "translation", place.translation, 3, 0, 0, place.is_made);
    write_vector(json, "rotation", rotation, 4, 0, 1, place.is_made);
    write_vector(json, "scale", place.scale, 3, 1, 1, place.is_made);
}

void write_shape_of(Document& document, const Place& place) {
    JsonWriter& json = document.json;
    const Shape& shape = document.shapes[place.shape];
    json.whole("mesh", uint32_t(place.shape));
    if (place.skin >= 0 && !shape.is_posed) json.whole("skin", uint32_t(place.skin));
    json.array("weights", [&] {
        for (uint32_t target = 0; place.weights && target < shape.target_count(); target++)
            json.real(nullptr, target < place.weight_count ? place.weights[target] : 0);
    });
}

uint32_t add_recipe_camera(Document& document, float field_of_view) {
    JsonWriter& json = document.aside;
    return document.add(List::cameras, [&] {
        json.string("type", "perspective");
        json.object("perspective", [&] {
            json.real("yfov", field_of_view);
            json.real("znear", 0.01f);
        });
    });
}

void write_instances(Document& document, uint32_t first_accessor) {
    constexpr const char* extension = "EXT_mesh_gpu_instancing";
    JsonWriter& json = document.json;
    document.lists.add_once(List::required_extensions, text_of(extension));
    json.object(extension, [&] {
        json.object("attributes", [&] {
            json.whole("TRANSLATION", first_accessor);
            json.whole("ROTATION", first_accessor + 1);
            json.whole("SCALE", first_accessor + 2);
        });
    });
}

void write_place(Document& document, const Place& place) {
    JsonWriter& json = document.json;
    const Json carried = parse_json(place.source ? place.source->gltf : "");
    const bool is_hidden = place.source && place.source->hidden;
    write_name(document, place.name, place.source ? place.source->extras : "");
    write_transform(json, place);
    write_siblings(document, "children", place.first_child);
    if (place.shape >= 0) write_shape_of(document, place);
    if (carried["camera"].is_object()) json.whole("camera", document.lists.add(List::cameras, carried["camera"]).value);
    if (place.field_of_view > 0) json.whole("camera", add_recipe_camera(document, place.field_of_view));
    json.object("extensions", [&] {
        carry_members(document, carried["extensions"]);
        if (worlds_built && place.instances >= 0) write_instances(document, uint32_t(place.instances));
        // The pointer of a channel must lead to something that is there.
        if (is_hidden || place.is_switched)
            json.raw("KHR_node_visibility", is_hidden ? R"({"visible":false})" : R"({"visible":true})");
        json.object("KHR_lights_punctual", [&] {
            if (carried["light"].is_object())
                json.whole("light", document.lists.add(List::lights, carried["light"]).value);
        });
    });
}

// Nodes are in depth-first order, so those below one follow it, up to the first whose parent comes before it.
bool is_above_all_joints(const pk_scene& scene, const pk_skin& skin) {
    uint32_t end = uint32_t(skin.skeleton) + 1;
    while (end < scene.node_count && scene.nodes[end].parent >= skin.skeleton) end++;
    for (const uint32_t joint : Span(skin.joints, skin.joint_count)) {
        if (joint < uint32_t(skin.skeleton) || joint >= end) return false;
    }
    return true;
}

void write_skin(Document& document, const pk_skin& skin) {
    JsonWriter& json = document.json;
    write_name(document, skin.name, skin.extras);
    json.array("joints", [&] {
        for (const uint32_t joint : Span(skin.joints, skin.joint_count)) json.whole(nullptr, joint);
    });
    if (skin.skeleton >= 0 && is_above_all_joints(document.scene, skin))
        json.whole("skeleton", uint32_t(skin.skeleton));
    float* binds = document.buffer.take<float>(uint64_t(16) * skin.joint_count);
    if (!binds || skin.joint_count == 0) return;
    for (size_t at = 0; at < size_t(16) * skin.joint_count; at += 16)
        geometry::store(geometry::affine_at(skin.inverse_binds + at), binds + at);
    json.whole("inverseBindMatrices", add_accessor(document, binds, skin.joint_count, {16}));
}

}  // namespace

// One that is as near as floats get stays as it is.
void make_unit_rotation(float* rotation) {
    const geometry::Quaternion turn = geometry::quaternion_at(rotation);
    if (!(absolute(dot(turn, turn) - 1) < 1e-6f)) store(unit(turn), rotation);
    for (float& part : Span(rotation, 4)) part = clamped(part, -1.0f, 1.0f);
}

void write_nodes(Document& document) {
    JsonWriter& json = document.json;
    json.whole("scene", 0);
    json.array("scenes", [&] {
        json.object([&] {
            write_name(document, document.scene.name, document.scene.extras);
            carry(document, "extensions", document.properties["sceneExtensions"].if_object());
            write_siblings(document, "nodes", document.first_root);
        });
    });
    json.array("nodes", [&] {
        for (const Place& place : Span(document.places, document.place_count))
            json.object([&] { write_place(document, place); });
    });
}

void write_skins(Document& document) {
    document.json.array("skins", [&] {
        for (const pk_skin& skin : Span(document.scene.skins, document.scene.skin_count))
            document.json.object([&] { write_skin(document, skin); });
    });
}

}  // namespace pk::glb
