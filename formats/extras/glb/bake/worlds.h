// Terrain, scattered copies and particles, as meshes and nodes.
#pragma once

#include "formats/extras/glb/bake/bake.h"
#include "formats/extras/glb/bake/patch.h"

namespace pk::glb {

constexpr uint32_t most_particles = 2048;      // of an emitter: each is a node with three channels
constexpr uint32_t most_particle_meshes = 32;  // of an emitter, each with another colour
constexpr uint32_t most_repeats = 8;           // of an emitter's cycle in a clip

// The even steps in which a particle's life is looked at.
inline uint32_t life_steps(float life, uint32_t repeats) {
    constexpr float rate = 120, fewest = 32;
    constexpr uint32_t most = 1024;
    return least(uint32_t(int32_t(clamped(life * rate, fewest, float(most)))), most / repeats);
}

// A life that the clip's end cuts has its other part at the start.
inline uint32_t most_particle_keys(float cycle, uint32_t repeats) {
    return repeats * (life_steps(cycle, repeats) + 3) + 8;
}

// Viewers play one clip at a time. So emitters without names share one, if a few cycles of each fill it.
class SharedClip {
public:
    explicit SharedClip(const pk_scene& scene);

    bool has(const pk_item& emitter) const { return length_ > 0 && !*emitter.name; }
    float length_for(const pk_item& emitter) const { return has(emitter) ? length_ : emitter.recipe->duration; }
    uint32_t repeats_of(const pk_item& emitter) const;

private:
    float length_ = 0;
};

// Whether a scatter of this item becomes instances, and not nodes.
bool is_instanced(const Source& source, uint32_t item);

inline uint32_t most_copies_of(const Source& source, uint32_t item) {
    return is_instanced(source, item) ? most_instances : most_copy_nodes;
}

// `parent` is the node that they stand on. It keeps as many as it may, evenly.
void add_copies(Document& document, int32_t parent, const pk_instances& copies, Allowance& allowance);

void bake_strewn_meshes(Document& document, Allowance& allowance);
void bake_terrain(Document& document, uint32_t item, Allowance& allowance);
void bake_emitters(Document& document, Allowance& allowance);

// A mesh that baking has made, with all that a Shape needs of an item.
struct MadeItem {
    pk_item item;
    pk_mesh mesh;
};

// Returns its index, or -1 if there is no room.
int32_t add_made_shape(Document& document, const char* name, const pk_primitive* primitives, uint32_t count,
                       const pk_morph_target* targets = nullptr);

// A white one, to be changed until the document is written. Its index is the last of `material_count`.
pk_material& add_made_material(Document& document);

inline pk_attribute float_attribute(const float* values, pk_semantic semantic, uint32_t width, int32_t target = -1) {
    return {values, "", semantic, PK_FLOAT, width, 0, target};
}

inline pk_primitive triangles_of(const pk_attribute* attributes, uint32_t attribute_count, uint32_t vertex_count,
                                 const uint32_t* indices, uint32_t triangle_count, uint32_t material) {
    return {attributes,     indices, nullptr,          "", "", attribute_count, vertex_count, 3 * triangle_count,
            triangle_count, 3,       int32_t(material)};
}

}  // namespace pk::glb
