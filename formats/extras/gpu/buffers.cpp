// A primitive as one vertex buffer and one index buffer.
#include "formats/extras/gpu/element.h"
#include "formats/extras/gpu/shading.h"

namespace pk::gpu {
namespace {

constexpr uint32_t most_short_vertices = 65535;  // the index 65535 restarts a strip in many graphics APIs

// Words of scratch memory for each vertex: its normal, then its tangent or what rebuilding the normal takes.
constexpr uint32_t normal_words = 3, tangent_words = 4;

struct BufferPlan {
    Vertices vertices;
    bool triangulates;
    pk_buffers buffers;  // without its pointers
    pk_need need;
};

bool is_valid(const pk_layout& layout) {
    if (layout.element_count > PK_MAX_ELEMENTS || (layout.flags & PK_INDEX_16 && layout.flags & PK_INDEX_32))
        return false;
    for (uint32_t index = 0; index < layout.element_count; index++) {
        const pk_element& element = layout.elements[index];
        if (element.width < 1 || element.width > PK_MAX_WIDTH || element.format > PK_AS_SNORM8) return false;
    }
    return true;
}

bool is_rebuilt(const Vertices& vertices, const pk_element& element) {
    if (element.morph || (element.semantic != PK_NORMAL && element.semantic != PK_TANGENT)) return false;
    return vertices.per_corner || !find_source(vertices.primitive, element);
}

// Fills in offsets and strides, and returns the bytes of one vertex.
uint32_t place_elements(const pk_layout& layout, pk_buffers& buffers) {
    const bool separate = layout.flags & PK_SEPARATE;
    uint32_t vertex_size = 0;
    for (uint32_t index = 0; index < layout.element_count; index++) {
        buffers.offsets[index] = separate ? size_t(vertex_size) * buffers.vertex_count : vertex_size;
        buffers.strides[index] = element_bytes(layout.elements[index]);
        vertex_size += buffers.strides[index];
    }
    if (!separate) {
        for (uint32_t index = 0; index < layout.element_count; index++) buffers.strides[index] = vertex_size;
    }
    return vertex_size;
}

bool plan_buffers(const pk_layout& layout, BufferPlan& plan) {
    if (!is_valid(layout)) return false;
    const pk_primitive& primitive = plan.vertices.primitive;
    const bool has_polygons = primitive.face_size == 0 || primitive.face_size > 3;
    plan.vertices.per_corner = layout.flags & PK_FLAT_SHADED;
    plan.triangulates = has_polygons && !(layout.flags & PK_POLYGONS);

    pk_buffers& buffers = plan.buffers;
    const uint64_t index_count =
        plan.triangulates ? uint64_t(pk_triangle_count(&primitive)) * 3 : primitive.index_count;
    buffers.vertex_count = plan.vertices.count();
    buffers.index_size = buffers.vertex_count > most_short_vertices || layout.flags & PK_INDEX_32 ? 4 : 2;
    buffers.face_size = plan.triangulates ? 3 : primitive.face_size;
    if (buffers.index_size == 4 && layout.flags & PK_INDEX_16) return false;

    // Triangles are cut first, as 32-bit indices, and then their scratch memory serves the normals and tangents.
    const uint64_t vertex_bytes = uint64_t(place_elements(layout, buffers)) * buffers.vertex_count;
    uint64_t scratch_words = plan.triangulates ? index_count + primitive.index_count : 0;
    const uint64_t shading_words = uint64_t(buffers.vertex_count) * (normal_words + tangent_words);
    for (uint32_t index = 0; index < layout.element_count; index++) {
        if (is_rebuilt(plan.vertices, layout.elements[index]) && shading_words > scratch_words)
            scratch_words = shading_words;
    }
    if (index_count > UINT32_MAX || vertex_bytes + (index_count + scratch_words) * 4 > SIZE_MAX / 2) return false;

    buffers.index_count = uint32_t(index_count);
    buffers.vertex_bytes = size_t(vertex_bytes);
    buffers.index_bytes = size_t(index_count) * buffers.index_size;
    plan.need = {(buffers.vertex_bytes + buffers.index_bytes + 7) & ~size_t(7), size_t(scratch_words) * 4};
    return true;
}

void write_indices(const BufferPlan& plan, void* output, uint32_t* scratch) {
    const pk_buffers& buffers = plan.buffers;
    if (plan.triangulates) triangulate(plan.vertices, scratch, scratch + buffers.index_count);
    for (uint32_t i = 0; i < buffers.index_count; i++) {
        const uint32_t index = plan.triangulates ? scratch[i] : plan.vertices.at(plan.vertices.primitive.indices + i);
        if (buffers.index_size == 4) {
            static_cast<uint32_t*>(output)[i] = index;
        } else {
            static_cast<uint16_t*>(output)[i] = uint16_t(index);
        }
    }
}

// Normals or tangents for each of `vertices`, in scratch memory.
pk_attribute rebuild(const Vertices& vertices, const pk_element& element, uint32_t* scratch) {
    const pk_primitive& primitive = vertices.primitive;
    uint32_t* rest = scratch + size_t(vertices.count()) * normal_words;
    const pk_attribute* stored = vertices.per_corner ? nullptr : pk_find_attribute(&primitive, PK_NORMAL, 0, -1);
    if (!stored) rebuild_normals(vertices, reinterpret_cast<float*>(scratch), rest);
    const float* normals = stored ? floats_of(*stored, 0) : reinterpret_cast<float*>(scratch);
    if (element.semantic == PK_NORMAL) return {normals, "", PK_NORMAL, PK_FLOAT, normal_words, 0, -1};

    float* tangents = reinterpret_cast<float*>(rest);
    rebuild_tangents(vertices, normals, pk_find_attribute(&primitive, PK_UV, element.set, -1), tangents);
    return {tangents, "", PK_TANGENT, PK_FLOAT, tangent_words, 0, -1};
}

void write_vertices(const BufferPlan& plan, const pk_layout& layout, uint8_t* output, uint32_t* scratch) {
    const Vertices& vertices = plan.vertices;
    for (uint32_t index = 0; index < layout.element_count; index++) {
        const pk_element& element = layout.elements[index];
        const Destination destination = {output + plan.buffers.offsets[index], plan.buffers.strides[index],
                                         vertices.count()};
        if (is_rebuilt(vertices, element)) {
            const pk_attribute rebuilt = rebuild(vertices, element, scratch);
            write_element(&rebuilt, nullptr, element, destination);
        } else {
            const uint32_t* order = vertices.per_corner ? vertices.primitive.indices : nullptr;
            write_element(find_source(vertices.primitive, element), order, element, destination);
        }
    }
}

}  // namespace

}  // namespace pk::gpu

extern "C" pk_need pk_buffers_need(const pk_primitive* primitive, const pk_layout* layout) {
    using namespace pk::gpu;
    BufferPlan plan = {{*primitive}};
    return plan_buffers(*layout, plan) ? plan.need : pk_need{0, 0};
}

extern "C" pk_status pk_make_buffers(const pk_primitive* primitive, const pk_layout* layout, const pk_memory* memory,
                                     pk_buffers* buffers) {
    using namespace pk::gpu;
    BufferPlan plan = {{*primitive}};
    if (!plan_buffers(*layout, plan)) return PK_BAD_ARGUMENT;
    if (memory->size < plan.need.kept) return PK_OUT_OF_MEMORY;
    if ((memory->scratch ? memory->scratch_size : memory->size - plan.need.kept) < plan.need.scratch)
        return PK_OUT_OF_MEMORY;

    uint8_t* vertices = static_cast<uint8_t*>(memory->block);
    uint8_t* indices = vertices + plan.buffers.vertex_bytes;
    uint32_t* scratch = static_cast<uint32_t*>(memory->scratch ? memory->scratch : vertices + plan.need.kept);
    write_indices(plan, indices, scratch);
    write_vertices(plan, *layout, vertices, scratch);
    *buffers = plan.buffers;
    buffers->vertices = vertices;
    buffers->indices = indices;
    return PK_OK;
}
