#include "lib/decode/cache_player.h"

#include <fmt/format.h>

#include <set>

#include "formats/extras/cache/directory.h"
#include "formats/extras/cache/player.h"
#include "lib/base/error.h"
#include "lib/base/wording.h"

namespace packer {

CachePlayer::CachePlayer(const LoadedFile& file, uint32_t index)
    : need_(pk_player_need(&file.file(), &file.scene(), index)) {
    require_decodable(need_);
    memory_.reset(new uint8_t[need_.kept + need_.scratch]);
    const pk_memory memory = {memory_.get(), need_.kept + need_.scratch};
    if (pk_start_player(&file.file(), &file.scene(), index, &memory, &player_) != PK_OK)
        throw Error(fmt::format("its geometry cache {} is damaged", index));
}

uint32_t cache_count(const LoadedFile& file) { return pk_cache_count(&file.file(), &file.scene()); }

std::string ListedCache::coding() const {
    std::vector<std::string> bases;
    if (joints) bases.push_back(counted(joints, "joint"));
    if (modes) bases.push_back(counted(modes, "mode"));
    if (bases.empty()) return has_fields ? "predicted" : "still";
    return fmt::format("{}{}", fmt::join(bases, " and "), has_fields ? " with corrections" : "");
}

ListedCache list_cache(const LoadedFile& file, uint32_t index) {
    const CachePlayer player(file, index);
    const pk::cache::Settings& settings = static_cast<const pk::cache::Player&>(player.get()).frames.settings;
    ListedCache listed = {pk::cache::bytes_of_cache(file.file(), file.scene(), index).left(),
                          player.get().vertex_count,
                          player.get().frame_count,
                          settings.mode_count,
                          0,
                          settings.has_fields != 0,
                          player.kept_bytes()};
    std::set<int32_t> skins = {-1};
    for (const pk_cache_part& part : player.parts()) {
        if (listed.nodes.empty() || listed.nodes.back() != part.node) listed.nodes.push_back(part.node);
        const int32_t skin = file.scene().nodes[part.node].skin;
        if (skins.insert(skin).second) listed.joints += file.scene().skins[skin].joint_count;
    }
    for (const pk_take& take : player.takes()) listed.clips.push_back(take.clip);
    return listed;
}

}  // namespace packer
