// What a mesh says before its geometry: its primitives' materials and names, and whether it repeats an earlier mesh.
#pragma once

#include "formats/codec/mesh/fields.h"
#include "formats/codec/scene/text.h"

namespace pk {

// A writer passes its `primitives`, and a reader zeroed ones.
template <class Coder>
void code_primitive_labels(Coder& coder, pk_primitive* primitives, uint32_t count) {
    const bool labelled = coder.template uses<MeshStage::primitives>();
    bool has_text = false;
    int32_t previous = -1;
    for (uint32_t i = 0; i < count; i++) {
        pk_primitive& primitive = primitives[i];
        if (labelled) {
            const uint32_t change = zigzag(primitive.material - previous);
            previous =
                int32_t(uint32_t(previous) + uint32_t(unzigzag(code_mesh_field(coder, MeshField::material, change))));
            if constexpr (Coder::reads) {
                if (!coder.require(uint32_t(previous) + 1 <= coder.scene->material_count)) return;
            }
        }
        primitive.material = previous;
        if constexpr (Coder::reads) primitive.group = primitive.extras = "";
        has_text = has_text || (!Coder::reads && (*primitive.group || *primitive.extras));
    }
    if (!coder.template uses<MeshStage::groups>() || !code_mesh_field(coder, MeshField::has_text, has_text)) return;

    TextCoder<Coder> text(coder, !coder.is_lean());  // a lean table has no room for the common words
    text.topic = Topic::header;
    for (uint32_t i = 0; i < count && !coder.failed(); i++) {
        text.template code<SceneStage::names>(primitives[i].group, TextField::other_name);
        text.template code<SceneStage::extras>(primitives[i].extras, TextField::extras);
    }
}

// The meshes of a block, latest first.
struct MeshHistory {
    static constexpr uint32_t reach = 1024;  // how far back a repeat can be

    const void* mesh;  // a reader's pk_mesh; for a writer, anything that is the same for equal geometry
    const MeshHistory* earlier;
};

// Adds `mesh` to the history. Returns the earlier entry whose geometry it repeats, or null.
template <class Coder>
const void* code_repeat(Coder& coder, const void* mesh) {
    const MeshHistory* const latest = coder.mesh_history;
    MeshHistory* added = coder.template history<MeshHistory>(1);
    if (coder.failed()) return nullptr;
    *added = {mesh, latest};
    coder.mesh_history = added;

    uint32_t distance = 0;
    if constexpr (!Coder::reads) {
        const MeshHistory* entry = latest;
        for (uint32_t steps = 1; entry && !distance && steps <= MeshHistory::reach; steps++, entry = entry->earlier) {
            if (entry->mesh == mesh) distance = steps;
        }
    }
    distance = code_mesh_field(coder, MeshField::repeat, distance);
    if (distance == 0 || !coder.require(distance <= MeshHistory::reach)) return nullptr;
    const MeshHistory* entry = latest;
    for (; entry && distance > 1; distance--) entry = entry->earlier;
    coder.require(entry != nullptr);
    return entry ? entry->mesh : nullptr;
}

}  // namespace pk
