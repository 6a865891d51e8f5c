#pragma once

#include <set>

#include "lib/scene/scene.h"

namespace packer {

// "mixamorig:Hips" and "Armature|Hips" are both "Hips".
inline std::string without_namespace(const std::string& name) { return name.substr(name.find_last_of(":|") + 1); }

// For each node of a clip's file, the node of one rig that has its name, or -1.
using RigMatch = std::vector<int>;

// One match for each copy of the `animated` nodes that `model` has, and at least one. No two have a node in common.
std::vector<RigMatch> match_rigs(const std::vector<Node>& nodes, const std::set<int>& animated, const Scene& model);

}  // namespace packer
