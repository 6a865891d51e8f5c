#include "formats/extras/pose/hierarchy.h"

namespace pk::posing {
namespace {

void morph_attribute(const pk_primitive& primitive, pk_semantic semantic, const float* weights, uint32_t count,
                     float* output) {
    const pk_attribute* base = pk_find_attribute(&primitive, semantic, 0, -1);
    if (!base || !output) return;
    const size_t width = base->width, vertex_count = primitive.vertex_count;
    for (size_t i = 0; i < vertex_count * width; i++) output[i] = static_cast<const float*>(base->values)[i];

    for (uint32_t index = 0; index < primitive.attribute_count; index++) {
        const pk_attribute& offsets = primitive.attributes[index];
        const uint32_t target = uint32_t(offsets.target);
        if (offsets.semantic != semantic || target >= count || weights[target] == 0) continue;
        for (size_t vertex = 0; vertex < vertex_count; vertex++) {
            const Vector offset = vector_at(static_cast<const float*>(offsets.values) + vertex * offsets.width);
            store(vector_at(output + vertex * width) + offset * weights[target], output + vertex * width);
        }
    }
    if (semantic == PK_POSITION) return;
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        store(unit(vector_at(output + vertex * width)), output + vertex * width);
    }
}

}  // namespace

}  // namespace pk::posing

extern "C" void pk_morph_vertices(const pk_primitive* primitive, const float* weights, uint32_t count,
                                  const pk_vertices* output) {
    using namespace pk::posing;
    morph_attribute(*primitive, PK_POSITION, weights, count, output->positions);
    morph_attribute(*primitive, PK_NORMAL, weights, count, output->normals);
    morph_attribute(*primitive, PK_TANGENT, weights, count, output->tangents);
}
