#include "formats/codec/stages.h"
#include "packer.h"

namespace pk {
namespace {

// What follows `start` in `text`, or null if it starts otherwise.
const char* after(const char* start, const char* text) {
    for (; *start; start++, text++) {
        if (*start != *text) return nullptr;
    }
    return text;
}

bool same_text(const char* a, const char* b) {
    const char* rest = after(a, b);
    return rest && *rest == 0;
}

int32_t find_by_input(const pk_scene& scene, pk_kind kind, const char* name) {
    for (uint32_t index = 0; index < scene.input_count; index++) {
        const pk_input& input = pk_inputs(&scene)[index];
        const char* rest = after(input.name, name);
        if (!rest) continue;
        for (uint32_t i = 0; i < input.item_count; i++) {
            const pk_item& item = scene.items[input.items[i]];
            if (item.kind == kind && (*rest == 0 || (*rest == '/' && same_text(item.name, rest + 1))))
                return int32_t(input.items[i]);
        }
    }
    return -1;
}

}  // namespace
}  // namespace pk

// They lie right after the items. A pointer to them would make pk_scene larger than older files have left room for.
extern "C" const pk_input* pk_inputs(const pk_scene* scene) {
    static_assert(sizeof(pk_item) % 8 == 0);
    return reinterpret_cast<const pk_input*>(scene->items + scene->item_count);
}

extern "C" int32_t pk_find_item(const pk_scene* scene, pk_kind kind, const char* name) {
    for (uint32_t index = 0; index < scene->item_count; index++) {
        if (scene->items[index].kind == kind && pk::same_text(scene->items[index].name, name)) return int32_t(index);
    }
    return pk::built<pk::SceneStage::inputs> ? pk::find_by_input(*scene, kind, name) : -1;
}

extern "C" int32_t pk_find_node(const pk_scene* scene, const char* name) {
    for (uint32_t index = 0; index < scene->node_count; index++) {
        if (pk::same_text(scene->nodes[index].name, name)) return int32_t(index);
    }
    return -1;
}
