// Skinning decomposition: joints, weights and a clip, found from the baked motion of vertices.
#pragma once

#include <optional>

#include "lib/scene/scene.h"

namespace packer {

struct SkinRequest {
    int most_joints = 0;        // in all skins together
    double error = 0;           // in the meshes' units; there is no need to get much nearer than this
    int effort = 5;             // from 0 to 9
    bool must_succeed = false;  // aims at the least worst error, and never gives up
    int most_weights = 4;       // of one vertex; more than 8 count as 8
};

struct FoundSkin {
    int joints = 0;
    double error = 0;         // the worst over all points, frames and the rest pose
    double share_within = 0;  // of the points' places in the frames, those within the error of the request
};

// Adds joints, a skin, weights and the joints' channels to a scene whose clips have channels of vertices. Those
// channels and the cache points stay. Positions, normals and tangents move to a bind pose, from which the joints' rest
// pose brings them back. Joints hang under the mesh's node, and nodes are renumbered. Meshes that have a skin already
// are left alone. A node with a channel of vertices must be the only one that shows its mesh.
//
// Returns nothing, and leaves the scene as it is, if no mesh wants a skin, or if the request need not succeed and no
// skin comes near its error. One that must succeed throws an Error if more meshes move apart than there are joints.
std::optional<FoundSkin> find_skin(Scene& scene, const SkinRequest& request);

}  // namespace packer
