// Scattered copies as nodes that share a mesh, or as the instances of one node.
#include "formats/extras/glb/bake/worlds.h"

namespace pk::glb {
namespace {

void add_copy_nodes(Document& document, int32_t group, int32_t shape, const pk_instances& copies, uint32_t kept) {
    Thinner thinner(kept, copies.count);
    for (const pk_transform& copy : Span(copies.transforms, copies.count)) {
        if (!thinner.keeps_next()) continue;
        Place& place = add_place(document);
        place.parent = group;
        place.shape = shape;
        place.is_made = true;
        for (uint32_t i = 0; i < 3; i++) place.translation[i] = copy.translation[i], place.scale[i] = copy.scale[i];
        for (uint32_t i = 0; i < 4; i++) place.rotation[i] = copy.rotation[i];
    }
}

// Returns the first of their three accessors.
int32_t add_instances(Document& document, const pk_instances& copies, uint32_t kept) {
    float* translations = document.buffer.take<float>(uint64_t(10) * kept);
    if (!translations) return -1;
    float *rotations = translations + size_t(3) * kept, *scales = rotations + size_t(4) * kept;
    Thinner thinner(kept, copies.count);
    size_t row = 0;
    for (const pk_transform& copy : Span(copies.transforms, copies.count)) {
        if (!thinner.keeps_next()) continue;
        for (uint32_t i = 0; i < 3; i++)
            translations[3 * row + i] = copy.translation[i], scales[3 * row + i] = copy.scale[i];
        for (uint32_t i = 0; i < 4; i++) rotations[4 * row + i] = copy.rotation[i];
        make_unit_rotation(rotations + 4 * row++);
    }
    const uint32_t first = add_accessor(document, translations, kept, {3});
    add_accessor(document, rotations, kept, {4});
    add_accessor(document, scales, kept, {3});
    return int32_t(first);
}

}  // namespace

// three.js would show a single copy of lines.
bool is_instanced(const Source& source, uint32_t item) {
    const pk_mesh* mesh = source.scene.items[item].mesh;
    if (!source.options.instanced_copies || !mesh) return false;
    for (const pk_primitive& primitive : Span(mesh->primitives, mesh->primitive_count)) {
        if (primitive.face_size == 1 || primitive.face_size == 2) return false;
    }
    return true;
}

void add_copies(Document& document, int32_t parent, const pk_instances& copies, Allowance& allowance) {
    constexpr double steps_to_write_a_copy = 2048;
    const pk_item& item = document.scene.items[copies.item];
    const int32_t shape = document.shape_of_item[copies.item];
    const uint32_t kept = least(copies.count, most_copies_of(document.source, copies.item));
    if (!item.mesh || shape < 0 || kept == 0 || !allowance.spend(copies.count + kept * steps_to_write_a_copy)) return;
    if (kept < copies.count) document.note(PK_GLB_FEWER_COPIES, item.name, float(int32_t(kept)));

    Place& group = add_place(document);
    group.name = item.name;
    group.parent = parent;
    if (!is_instanced(document.source, copies.item)) return add_copy_nodes(document, group.holder, shape, copies, kept);
    group.shape = shape;
    group.instances = add_instances(document, copies, kept);
}

void bake_strewn_meshes(Document& document, Allowance& allowance) {
    for (const Place& place : Span(document.places, document.place_count)) {
        const pk_item* item = place.shape < 0 ? nullptr : document.shapes[place.shape].item;
        if (!is_of_kind(item, PK_STREWN_MESH)) continue;
        uint32_t count = 0;
        const pk_instances* scatters = pk_scatters(item->recipe, &count);
        for (const pk_instances& copies : Span(scatters, count))
            add_copies(document, int32_t(&place - document.places), copies, allowance);
    }
}

}  // namespace pk::glb
