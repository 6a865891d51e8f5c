#pragma once

#include "lib/decode/loaded_file.h"
#include "packer_cache.h"

namespace packer {

// A geometry cache of a loaded file, in the shipped runtime's player. Throws an Error if that refuses it.
class CachePlayer {
public:
    // `file` must outlive it.
    CachePlayer(const LoadedFile& file, uint32_t index);

    pk_player& get() const { return *player_; }
    std::span<const pk_cache_part> parts() const { return {player_->parts, player_->part_count}; }
    std::span<const pk_take> takes() const { return {player_->takes, player_->take_count}; }
    size_t kept_bytes() const { return need_.kept; }

private:
    pk_need need_;
    LoadedFile::Memory memory_;
    pk_player* player_ = nullptr;
};

uint32_t cache_count(const LoadedFile& file);

struct ListedCache {
    size_t bytes = 0, vertices = 0, frames = 0, modes = 0;
    size_t joints = 0;                   // of the skins of its nodes
    bool has_fields = false;             // whether its frames are predicted, or corrected, point by point
    size_t player_memory = 0;            // that it keeps
    std::vector<uint32_t> nodes, clips;  // the latter are items

    // Such as "18 modes with corrections".
    std::string coding() const;
};

ListedCache list_cache(const LoadedFile& file, uint32_t index);

}  // namespace packer
