#include "formats/extras/glb/bake/worlds.h"

namespace pk::glb {

int32_t add_made_shape(Document& document, const char* name, const pk_primitive* primitives, uint32_t count,
                       const pk_morph_target* targets) {
    MadeItem* made = document.tables.take<MadeItem>(1, {{name, ""}, {{}, primitives, count}});
    if (!made) return -1;
    made->item.mesh = &made->mesh;
    made->item.targets = targets;
    document.shapes[document.shape_count] = {&made->item};
    return int32_t(document.shape_count++);
}

pk_material& add_made_material(Document& document) {
    return document.made_materials[document.made_material_count++] = {
               .name = "", .extras = "", .gltf = "", .base_color = {1, 1, 1, 1}, .roughness = 1};
}

void bake_worlds(Document& document, const Extent& extent, Allowance& allowance) {
    document.made_materials = document.tables.take<pk_material>(extent.made_materials);
    if (!document.made_materials) return;
    if constexpr (built<RecipeStage::copies>) bake_strewn_meshes(document, allowance);
    if constexpr (built<RecipeStage::terrains>) {
        for (uint32_t item = 0; item < document.scene.item_count && document.status == PK_OK; item++) {
            if (is_of_kind(&document.scene.items[item], PK_TERRAIN)) bake_terrain(document, item, allowance);
        }
    }
    if constexpr (built<RecipeStage::particles>) {
        if (!document.source.options.played_particles) bake_emitters(document, allowance);
    }
}

}  // namespace pk::glb
