// The linked joints of a target, posed by those of a source. A pose here has a placement for each link, on the stage.
#pragma once

#include "lib/reduce/retarget/links.h"

namespace packer::retargeting {

// The poses of both rigs that mean the same but for the directions of their bones, and the stages that they stand on.
struct Likeness {
    const Pose &source_neutral, &target_neutral;
    Quat source_stage = no_turn, target_stage = no_turn;
};

class Puppet {
public:
    Puppet(const Skeleton& target, std::vector<Link> links, const Likeness& likeness);

    const std::vector<Link>& links() const { return links_; }
    int link_of(int node) const { return node < 0 ? -1 : link_of_[node]; }  // -1 if it has none

    // Turns every joint as the source's is at a frame. Those without a carrier stay where they rest.
    Pose follow(const Take& take, size_t frame) const;

    // Puts each joint where its carrier has it, but for the link `free`.
    void join_up(Pose& pose, int free = -1) const;

    // Keys for the target's nodes, with a pose for each time.
    std::vector<Channel> channels(const std::vector<double>& times, const std::vector<Pose>& poses) const;

private:
    // What is constant of a link.
    struct Joint {
        Quat from_source = no_turn, from_other = no_turn;  // its rotation, in the axes of each joint that it follows
        Vec3 bone{0};                                      // in its own axes; zero if it is not aimed
        Vec3 offset{0};                                    // in its carrier's axes
    };

    std::vector<Transform> locals_of(const Pose& pose) const;

    const Skeleton& target_;
    std::vector<Link> links_;
    std::vector<int> link_of_;
    Quat to_stage_, to_world_;
    Pose rest_;  // of every node, on the stage
    std::vector<Mat4> rest_world_;
    std::vector<Joint> joints_;
};

}  // namespace packer::retargeting
