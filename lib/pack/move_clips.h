// The clips of one file on the rigs of one model: each rig gets their keys if those fit it, or else is retargeted to.
#pragma once

#include <memory>

#include "lib/pack/asset.h"
#include "lib/pack/match_rigs.h"
#include "lib/reduce/transfer_clips.h"

namespace packer {

namespace retargeting {
struct Cast;
}

// An asset, with what is found out about its skeleton once it is needed.
struct Performer {
    Asset* asset;
    std::shared_ptr<const retargeting::Cast> cast;
};

struct MovedClips : TransferredClips {
    std::vector<JointNames> map;                   // empty unless they were retargeted
    std::set<int> lost_translations, lost_scales;  // nodes of the source that are followed but for these keys
};

// As a map and a message name a joint: one without a name goes by its place among the nodes, as "#7".
std::string label_of(const std::vector<Node>& nodes, int node);

// Whether it has a skin or a humanoid, unlike a prop.
bool is_character(const Asset& asset);

// One for each rig that takes the clips. `by_name` are the rigs that have the names of their joints.
// Throws an Error if pairs of one layer of the map contradict each other.
std::vector<MovedClips> move_clips(Performer& from, Performer& model, const std::vector<RigMatch>& by_name);

// Throws an Error for a --map that names no joint of a file with clips, or none of a model.
void check_joint_maps(const std::vector<Asset>& assets);

inline bool asks_to_retarget(const Asset& asset) { return asset.options.retarget || !asset.options.joint_map.empty(); }

}  // namespace packer
