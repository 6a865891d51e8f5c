#include "formats/extras/glb/document/attributes.h"

namespace pk::glb {
namespace {

uint32_t add_indices(Document& document, const Shape& shape, const pk_primitive& primitive) {
    Arena work = document.work;
    const uint32_t* indices = primitive.indices;
    size_t count = primitive.index_count;
    if (primitive.face_size == 0 || primitive.face_size > 3) {
        count = size_t(3) * pk_triangle_count(&primitive);
        uint32_t *triangles = work.take<uint32_t>(count), *scratch = work.take<uint32_t>(primitive.index_count);
        if (!triangles || !scratch) return 0;
        pk_triangulate(&primitive, triangles, scratch);
        indices = triangles;
        if (count > primitive.index_count) document.note(PK_GLB_TRIANGULATED, shape.item->name);
    }
    const bool are_short = primitive.vertex_count <= UINT16_MAX;  // the index 65535 would restart a strip
    const Layout layout = {1, are_short ? Component::uint16 : Component::uint32, Use::indices};
    uint8_t* bytes = take_bytes(document, uint64_t(count) * layout.stride());
    for (size_t i = 0; bytes && i < count; i++) {
        if (are_short) {
            reinterpret_cast<uint16_t*>(bytes)[i] = uint16_t(indices[i]);
        } else {
            reinterpret_cast<uint32_t*>(bytes)[i] = indices[i];
        }
    }
    return add_accessor(document, bytes, count, layout);
}

void write_variants(Document& document, const pk_primitive& primitive, const Variant* variants) {
    JsonWriter& json = document.json;
    json.raw("extensions", R"({"KHR_materials_variants":{"mappings":[)");
    for (const Variant* each = variants; each; each = each->next) {
        json.object([&] {
            json.whole("material", material_for(document, each->material, primitive));
            json.array("variants", [&] { json.whole(nullptr, each->variant); });
        });
    }
    json.put("]}}");
}

void write_primitive(Document& document, const Shape& shape, const pk_primitive& primitive, size_t first_vertex) {
    JsonWriter& json = document.json;
    AttributeWriter arrays(document, shape, primitive);
    write_name(document, "", primitive.extras);
    if (*primitive.group && !*primitive.extras) json.object("extras", [&] { json.string("group", primitive.group); });
    json.object("attributes", [&] { arrays.write_attributes(); });
    json.whole("indices", add_indices(document, shape, primitive));
    if (primitive.face_size == 1 || primitive.face_size == 2) json.whole("mode", primitive.face_size - 1);
    if (primitive.material >= 0)
        json.whole("material", material_for(document, uint32_t(primitive.material), primitive));
    json.array("targets", [&] { arrays.write_targets(first_vertex); });
}

// One triangle without area.
void write_placeholder(Document& document, const Shape& shape) {
    const float corners[9] = {};
    const uint32_t indices[] = {0, 1, 2};
    const pk_attribute positions = {corners, "", PK_POSITION, PK_FLOAT, 3, 0, -1};
    const pk_primitive triangle = {&positions, indices, nullptr, "", "", 1, 3, 3, 1, 3, -1};
    document.json.object([&] { write_primitive(document, shape, triangle, 0); });
}

void write_primitives(Document& document, const Shape& shape) {
    if (!shape.item) return write_placeholder(document, shape);
    size_t first_vertex = 0;
    for (uint32_t index = 0; index < shape.item->mesh->primitive_count; index++) {
        const pk_primitive& primitive = shape.item->mesh->primitives[index];
        if (primitive.index_count > 0) {
            document.json.object([&] {
                write_primitive(document, shape, primitive, first_vertex);
                if (shape.variants && shape.variants[index]) write_variants(document, primitive, shape.variants[index]);
            });
        }
        first_vertex += primitive.vertex_count;
    }
}

bool has_named_targets(const Shape& shape) {
    if (!shape.item) return false;
    for (const pk_morph_target& target : Span(shape.item->targets, shape.own_targets)) {
        if (*target.name) return true;
    }
    return shape.frames.is_named;
}

void write_target_names(JsonWriter& json, const Shape& shape) {
    for (const pk_morph_target& target : Span(shape.item->targets, shape.own_targets))
        json.string(nullptr, target.name);
    for (uint32_t frame = 0; frame < shape.frames.count; frame++) {
        json.raw(nullptr, "\"frame_");
        json.put_digits(frame);
        json.put('"');
    }
}

// By custom, the names of its targets are among a mesh's extras.
void write_name_and_targets(Document& document, const Shape& shape) {
    JsonWriter& json = document.json;
    const Json extras = parse_json(shape.item->extras);
    const bool lists_names = has_named_targets(shape) && (!*shape.item->extras || extras.is_object());
    write_name(document, shape.item->name, lists_names ? "" : shape.item->extras);
    if (!lists_names) return;
    json.object("extras", [&] {
        for (const Member& member : Members{extras}) {
            if (!member.key.is("targetNames")) json.raw(nullptr, {member.key.begin, member.value.end});
        }
        json.array("targetNames", [&] { write_target_names(json, shape); });
    });
}

void write_shape(Document& document, const Shape& shape) {
    JsonWriter& json = document.json;
    if (shape.item) write_name_and_targets(document, shape);
    json.array("primitives", [&] { write_primitives(document, shape); });
    json.array("weights", [&] {
        for (uint32_t target = 0; target < shape.target_count(); target++)
            json.real(nullptr, shape.item && target < shape.own_targets ? shape.item->targets[target].weight : 0);
    });
}

}  // namespace

void write_meshes(Document& document) {
    document.json.array("meshes", [&] {
        for (const Shape& shape : Span(document.shapes, document.shape_count))
            document.json.object([&] { write_shape(document, shape); });
    });
}

}  // namespace pk::glb
