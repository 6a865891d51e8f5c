// The start of a file's first block: all of a pk_scene but the contents of its items and images.
#pragma once

#include "formats/codec/scene/materials.h"
#include "formats/codec/scene/nodes.h"
#include "formats/codec/scene/skins.h"

namespace pk {

// What the writer knows of a scene beyond its pk_scene.
struct SceneSupplement {
    const BindShape* shapes;  // for each skin
    const pk_input* inputs;
    pk_image_info* image_facts;
    pk_level* levels;          // for each item; 0 is no item here
    uint32_t table_doublings;  // for GeneralModel::start_scene
};

template <class Coder>
void code_inputs(Coder& coder, TextCoder<Coder>& text, const pk_scene& scene, pk_input* inputs) {
    uint32_t previous = ~0u;
    for (uint32_t index = 0; index < scene.input_count && !coder.failed(); index++) {
        pk_input& input = inputs[index];
        text.template code<SceneStage::names>(input.name, TextField::mesh);
        uint32_t* items = code_array(coder, input.items, input.item_count);
        for (uint32_t i = 0; i < input.item_count && !coder.failed(); i++) {
            items[i] =
                uint32_t(code_reference(coder, SceneField::reference, int32_t(items[i]), scene.item_count, previous));
            coder.require(items[i] < scene.item_count);
        }
    }
}

// A level comes after its mesh, so no chain of them is a ring.
template <class Coder>
void code_levels(Coder& coder, const pk_scene& scene, pk_level* levels) {
    for (uint32_t index = 0; index < scene.item_count && !coder.failed(); index++) {
        pk_level& level = levels[index];
        if (scene.items[index].kind != PK_MESH) continue;
        const uint32_t ahead =
            code_field(coder, SceneField::reference, level.item ? uint32_t(level.item) - index : 0, 1);
        if (ahead == 0 ||
            !coder.require(ahead < scene.item_count - index && scene.items[index + ahead].kind == PK_MESH))
            continue;
        level.item = int32_t(index + ahead);
        code_decimal(coder, level.error, 0);
    }
}

// A reader keeps the items, the inputs and the levels one after the other, where pk_inputs and pk_coarser_level look
// for them.
template <class Coder>
void code_directory(Coder& coder, TextCoder<Coder>& text, pk_scene& scene, SceneSupplement supplement) {
    const bool has_inputs = coder.template uses<SceneStage::inputs>(),
               has_levels = coder.template uses<SceneStage::levels>();
    pk_item* items = code_array(coder, scene.items, scene.item_count);
    pk_input* inputs = has_inputs ? code_array(coder, supplement.inputs, scene.input_count) : nullptr;
    if (Coder::reads && has_levels) supplement.levels = coder.template keep<pk_level>(scene.item_count);
    if (has_inputs) code_inputs(coder, text, scene, inputs);
    for (uint32_t index = 0; index < scene.item_count && !coder.failed(); index++) {
        pk_item& item = items[index];
        const uint32_t kind = code_field(coder, SceneField::kind, item.kind);
        if (coder.require(kind <= PK_RECIPE)) item.kind = pk_kind(kind);
        text.template code<SceneStage::names>(item.name, kind == PK_CLIP ? TextField::clip : TextField::mesh);
        text.template code<SceneStage::extras>(item.extras, TextField::extras);
        if (!coder.template uses<SceneStage::morphs>() || kind == PK_CLIP) continue;
        pk_morph_target* targets = code_array(coder, item.targets, item.target_count);
        for (uint32_t i = 0; i < item.target_count; i++) {
            text.template code<SceneStage::names>(targets[i].name, TextField::other_name);
            code_decimal(coder, targets[i].weight, 0);
        }
    }
    if (has_levels) code_levels(coder, scene, supplement.levels);
}

// A reader's `scene` starts zeroed, and it has no supplement.
template <class Coder>
void code_scene(Coder& coder, pk_scene& scene, SceneSupplement supplement) {
    const auto mark = coder.mark();
    if constexpr (Coder::modelled) coder.start_scene(supplement.table_doublings);
    TextCoder<Coder> text(coder);
    coder.account(Topic::directory);
    text.template code<SceneStage::names>(scene.name, TextField::other_name);
    text.template code<SceneStage::extras>(scene.extras, TextField::extras);
    text.template code<SceneStage::extras>(scene.gltf, TextField::gltf);
    code_directory(coder, text, scene, supplement);

    const bool has_skins = coder.template uses<SceneStage::skins>();
    pk_skin* skins = has_skins ? code_array(coder, scene.skins, scene.skin_count) : nullptr;
    coder.account(text.topic = Topic::nodes);
    if (coder.template uses<SceneStage::nodes>()) code_nodes(coder, text, scene);
    coder.account(text.topic = Topic::skins);
    if (has_skins) code_skins(coder, text, scene, skins, supplement.shapes);
    coder.account(text.topic = Topic::images);
    if (coder.template uses<SceneStage::images>()) code_images(coder, text, scene, supplement.image_facts);
    coder.account(text.topic = Topic::materials);
    if (coder.template uses<SceneStage::materials>()) code_materials(coder, text, scene);
    coder.account(Topic::directory);
    if constexpr (Coder::modelled) coder.end_scene();
    coder.release(mark);
}

// After the scene, a file of several blocks says of each item whether it starts the next one.
template <class Coder>
bool code_starts_block(Coder& coder, bool starts) {
    return coder.template uses<SceneStage::blocks>() && code_field(coder, SceneField::starts_block, starts);
}

}  // namespace pk
