#include "packer.h"

namespace pk {
namespace {

bool same_text(const char* a, const char* b) {
    for (; *a == *b; a++, b++) {
        if (*a == 0) return true;
    }
    return false;
}

}  // namespace
}  // namespace pk

extern "C" int32_t pk_find_item(const pk_scene* scene, pk_kind kind, const char* name) {
    for (uint32_t index = 0; index < scene->item_count; index++) {
        if (scene->items[index].kind == kind && pk::same_text(scene->items[index].name, name)) return int32_t(index);
    }
    return -1;
}

extern "C" int32_t pk_find_node(const pk_scene* scene, const char* name) {
    for (uint32_t index = 0; index < scene->node_count; index++) {
        if (pk::same_text(scene->nodes[index].name, name)) return int32_t(index);
    }
    return -1;
}
