// The meshes, nodes and clips that glTF needs to show a scene.
#include "formats/extras/glb/document/document.h"
#include "formats/extras/glb/document/shear.h"

namespace pk::glb {
namespace {

Span<const pk_primitive> primitives_of(const pk_item& item) {
    return {item.mesh->primitives, item.mesh->primitive_count};
}

bool has_faces(const pk_item& item) {
    if (!item.mesh) return false;
    for (const pk_primitive& primitive : primitives_of(item)) {
        if (primitive.index_count > 0) return true;
    }
    return false;
}

bool has_joints(const pk_item& item) {
    for (const pk_primitive& primitive : primitives_of(item)) {
        if (primitive.index_count > 0 && pk_find_attribute(&primitive, PK_JOINTS, 0, -1)) return true;
    }
    return false;
}

// Positions are floats, but a node's translation is JSON and has the digits of a double. So a mesh keeps its origin,
// unless it is skinned: no node moves it then.
void plan_shapes(Document& document) {
    for (uint32_t index = 0; index < document.scene.item_count; index++) {
        const pk_item& item = document.scene.items[index];
        document.shape_of_item[index] = has_faces(item) ? int32_t(document.shape_count) : -1;
        if (!has_faces(item)) continue;
        Shape& shape = document.shapes[document.shape_count++] = {&item, item.target_count};
        for (uint32_t axis = 0; axis < 3; axis++) shape.anchor[axis] = has_joints(item) ? 0 : item.mesh->origin[axis];
    }
}

// A coarser level is drawn in the place of the full mesh, so it has that one's anchor.
void anchor_levels(Document& document, bool* is_level) {
    for (uint32_t index = 0; index < document.scene.item_count; index++) {
        const int32_t level = pk_coarser_level(&document.source.file, &document.scene, index).item;
        if (level < 0 || document.shape_of_item[index] < 0 || document.shape_of_item[level] < 0) continue;
        is_level[document.shape_of_item[level]] = true;
        for (uint32_t axis = 0; axis < 3; axis++) {
            document.shapes[document.shape_of_item[level]].anchor[axis] =
                document.shapes[document.shape_of_item[index]].anchor[axis];
        }
    }
}

// A row is [item, primitive, material].
void add_variant_row(Document& document, uint32_t variant, Json row) {
    uint32_t numbers[3] = {~0u, ~0u, ~0u}, count = 0;
    for (const Member& number : Members{row}) {
        if (count < 3) numbers[count++] = uint32_t(number.value.index());
    }
    const uint32_t item = numbers[0], primitive = numbers[1], material = numbers[2];
    if (item >= document.scene.item_count || document.shape_of_item[item] < 0) return;
    Shape& shape = document.shapes[document.shape_of_item[item]];
    if (primitive >= shape.item->mesh->primitive_count || material >= document.scene.material_count) return;
    if (!shape.variants) shape.variants = document.tables.take<Variant*>(shape.item->mesh->primitive_count, nullptr);
    if (!shape.variants) return;
    Variant*& chain = shape.variants[primitive];
    if (!chain || chain->variant != variant) chain = document.tables.take<Variant>(1, {chain, variant, material});
}

void plan_variants(Document& document) {
    uint32_t variant = 0;
    for (const Member& each : Members{document.properties["variants"]}) {
        if (!each.value["name"].is_string()) continue;
        for (const Member& row : Members{each.value["materials"]}) add_variant_row(document, variant, row.value);
        variant++;
    }
}

void show_at_anchor(Place& place, const Document& document, int32_t shape) {
    place.shape = shape;
    for (uint32_t axis = 0; axis < 3; axis++) place.translation[axis] = document.shapes[shape].anchor[axis];
}

void add_node(Document& document, const pk_node& node) {
    Place& place = add_place(document);
    place.name = node.name;
    place.source = &node;
    place.parent = node.parent;
    for (uint32_t axis = 0; axis < 3; axis++) {
        place.translation[axis] = double(node.rest.translation[axis]) + node.fine_translation[axis];
        place.scale[axis] = node.rest.scale[axis];
    }
    geometry::store(geometry::quaternion_at(node.rest.rotation), place.rotation);
    place.weights = node.weights;
    place.weight_count = node.weight_count;

    place.shape = node.item >= 0 ? document.shape_of_item[node.item] : -1;
    if (place.shape >= 0 && node.skin >= 0 && has_joints(document.scene.items[node.item])) {
        place.skin = node.skin;
        document.shapes[place.shape].needs_joints = true;
    }
    if (place.shape < 0 && node.weight_count > 0) {  // morph weights need a mesh
        place.shape = int32_t(document.shape_count);
        document.shapes[document.shape_count++] = {nullptr, node.weight_count};
    }
}

// The node keeps its own place, for its clips, its children and whatever else refers to it.
void move_far_mesh_to_child(Document& document, Place& place) {
    if (place.shape < 0) return;
    const double* anchor = document.shapes[place.shape].anchor;
    if (anchor[0] == 0 && anchor[1] == 0 && anchor[2] == 0) return;
    Place& child = add_place(document);
    show_at_anchor(child, document, place.shape);
    child.parent = place.holder;
    child.weights = place.weights;
    child.weight_count = place.weight_count;
    place.holder = child.holder;
    place.shape = -1;
}

void plan_places(Document& document, const bool* is_level) {
    const pk_scene& scene = document.scene;
    for (const pk_node& node : Span(scene.nodes, scene.node_count)) add_node(document, node);
    for (Place& place : Span(document.places, scene.node_count)) move_far_mesh_to_child(document, place);
    for (uint32_t shape = 0; scene.node_count == 0 && shape < document.shape_count; shape++) {
        if (is_level[shape]) continue;
        Place& place = add_place(document);
        place.name = document.shapes[shape].item->name;
        show_at_anchor(place, document, int32_t(shape));
    }
    if (document.place_count == 0 && document.animation_count > 0) add_place(document);  // a clip needs a channel
}

void plan_animations(Document& document) {
    for (uint32_t index = 0; index < document.scene.item_count; index++) {
        const pk_item& item = document.scene.items[index];
        if (!item.clip) continue;
        document.animation_of_item[index] = &document.animations[document.animation_count++];
        *document.animation_of_item[index] = {item.name, &item};
    }
}

// Returns a new parent, which takes the stretch. The node keeps a rotation.
Place& add_stretching_parent(Document& document, Place& place, int32_t index) {
    const SplitMatrix split = split_shear(place.source->matrix);
    Place& outer = add_place(document);
    outer.parent = place.parent;
    outer.first_child = index;
    geometry::store(split.outer, outer.rotation);
    geometry::store(split.scale, outer.scale);
    geometry::store(split.inner, place.rotation);
    for (uint32_t axis = 0; axis < 3; axis++) {
        outer.translation[axis] = place.source->matrix[12 + axis];
        place.translation[axis] = 0;
        place.scale[axis] = 1;
    }
    return outer;
}

}  // namespace

Place& add_place(Document& document) {
    Place& place = document.places[document.place_count] = {};
    place.holder = int32_t(document.place_count++);
    return place;
}

bool plan_scene(Document& document, const Extent& extent) {
    document.shapes = document.tables.take<Shape>(extent.shapes);
    document.places = document.tables.take<Place>(extent.places);
    document.animations = document.tables.take<Animation>(extent.animations);
    document.animation_of_item = document.tables.take<Animation*>(document.scene.item_count, nullptr);
    document.images =
        document.tables.take<ImagePlan>(document.scene.image_count + (worlds_built ? extent.made_images : 0), {});
    document.materials = document.tables.take<MaterialPlan>(
        document.scene.material_count + (worlds_built ? extent.made_materials : 0), {});
    bool* is_level = document.tables.take<bool>(document.scene.item_count, false);
    if (!document.shapes || !document.places || !document.animations || !document.animation_of_item ||
        !document.images || !document.materials || !is_level)
        return false;
    plan_shapes(document);
    anchor_levels(document, is_level);
    plan_variants(document);
    plan_animations(document);
    plan_places(document, is_level);
    return true;
}

// From the last to the first, so that siblings keep their order.
void link_places(Document& document) {
    for (int32_t index = int32_t(document.place_count) - 1; index >= 0; index--) {
        Place& place = document.places[index];
        Place& outermost = place.source && place.source->matrix ? add_stretching_parent(document, place, index) : place;
        int32_t& first = place.parent < 0 ? document.first_root : document.places[place.parent].first_child;
        outermost.next_sibling = first;
        first = int32_t(&outermost - document.places);
    }
}

}  // namespace pk::glb
