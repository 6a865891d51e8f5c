#include "formats/codec/stages.h"
#include "packer.h"

// The levels lie right after the inputs. A field for them would make pk_item larger than older files have left room
// for.
extern "C" pk_level pk_coarser_level(const pk_file* file, const pk_scene* scene, uint32_t index) {
    using pk::SceneStage;
    pk_level level = {};
    if (pk::built<SceneStage::levels> && file->stages[0] >> uint32_t(SceneStage::levels) & 1 &&
        index < scene->item_count) {
        const size_t input_bytes = (scene->input_count * sizeof(pk_input) + 7) / 8 * 8;
        level = reinterpret_cast<const pk_level*>(reinterpret_cast<const uint8_t*>(scene->items + scene->item_count) +
                                                  input_bytes)[index];
    }
    if (level.item == 0) level.item = -1;
    return level;
}
