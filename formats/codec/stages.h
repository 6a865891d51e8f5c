// Stages: the parts of the decoder that a build can leave out. A file lists those that it uses.
//
// Each family has a mask, PK_SCENE_STAGES and so on, with a bit for each enumerator; all are on by default. The header
// stores a mask as a varint, so the stages that most files use come first.
#pragma once

#include <stdint.h>

#include "formats/codec/stages/clip.h"
#include "formats/codec/stages/mesh.h"
#include "formats/codec/stages/recipe.h"
#include "formats/codec/stages/scene.h"
#include "packer.h"

#ifndef PK_PROFILES  // a bit for each pk_profile
#define PK_PROFILES 7
#endif
#ifndef PK_SCENE_STAGES
#define PK_SCENE_STAGES 0xffffffff
#endif
#ifndef PK_MESH_STAGES
#define PK_MESH_STAGES 0xffffffff
#endif
#ifndef PK_CLIP_STAGES
#define PK_CLIP_STAGES 0xffffffff
#endif
#ifndef PK_RECIPE_STAGES
#define PK_RECIPE_STAGES 0xffffffff
#endif
#ifndef PK_FIRST_MODEL  // 0 leaves out the readers of meshes that lack their profile's stage; see mesh_stage_of
#define PK_FIRST_MODEL 1
#endif
#ifndef PK_TRUSTED  // 1 leaves out every check on the input
#define PK_TRUSTED 0
#endif
#ifndef PK_SPECIALISED  // 1 in a header of `packer embed --trusted` whose decoder is for its one file
#define PK_SPECIALISED 0
#endif
#ifndef PK_METERED  // 1 lets the tool see where a file's bytes and a load's memory go
#define PK_METERED 0
#endif

namespace pk {

constexpr bool trusted = PK_TRUSTED;
constexpr bool specialised = PK_SPECIALISED;  // the file uses every stage that is built
constexpr bool first_model_built = PK_FIRST_MODEL;
constexpr bool metered = PK_METERED;
constexpr uint32_t family_count = 4;

constexpr uint32_t family_of(SceneStage) { return 0; }
constexpr uint32_t family_of(MeshStage) { return 1; }
constexpr uint32_t family_of(ClipStage) { return 2; }
constexpr uint32_t family_of(RecipeStage) { return 3; }

struct Stages {
    uint32_t masks[family_count] = {};

    bool operator==(const Stages&) const = default;

    template <class Stage>
    constexpr bool has(Stage stage) const {
        return masks[family_of(stage)] >> uint32_t(stage) & 1;
    }
    template <class Stage>
    constexpr void add(Stage stage) {
        masks[family_of(stage)] |= 1u << uint32_t(stage);
    }
    template <class Stage>
    constexpr void remove(Stage stage) {
        masks[family_of(stage)] &= ~(1u << uint32_t(stage));
    }
    constexpr void add(const Stages& others) {
        for (uint32_t family = 0; family < family_count; family++) masks[family] |= others.masks[family];
    }
};

template <class Stage>
constexpr uint32_t known_stages = uint32_t((1ull << uint32_t(Stage::count)) - 1);

constexpr Stages built_stages = {{(PK_SCENE_STAGES)&known_stages<SceneStage>, (PK_MESH_STAGES)&known_stages<MeshStage>,
                                  (PK_CLIP_STAGES)&known_stages<ClipStage>,
                                  (PK_RECIPE_STAGES)&known_stages<RecipeStage>}};
constexpr Stages all_stages = {{~0u, ~0u, ~0u, ~0u}};

// Whether this build has a stage.
template <auto stage>
constexpr bool built = built_stages.has(stage);

template <pk_profile profile>
constexpr bool profile_built = (PK_PROFILES) >> profile & 1;

// The stage that every mesh of a profile is written with.
constexpr MeshStage mesh_stage_of(pk_profile profile) {
    return profile == PK_MIN   ? MeshStage::lean_meshes
           : profile == PK_RAW ? MeshStage::tiny_meshes
                               : MeshStage::fast_meshes;
}

constexpr bool needs_first_model(const pk_file& file) {
    const uint32_t stages = file.stages[family_of(MeshStage::meshes)];
    return stages >> uint32_t(MeshStage::meshes) & ~stages >> uint32_t(mesh_stage_of(file.profile)) & 1;
}

constexpr const char* stage_name(uint32_t family, uint32_t stage) {
    if (family == 0 && stage < uint32_t(SceneStage::count)) return scene_stage_names[stage];
    if (family == 1 && stage < uint32_t(MeshStage::count)) return mesh_stage_names[stage];
    if (family == 2 && stage < uint32_t(ClipStage::count)) return clip_stage_names[stage];
    if (family == 3 && stage < uint32_t(RecipeStage::count)) return recipe_stage_names[stage];
    return "unknown";
}

}  // namespace pk
