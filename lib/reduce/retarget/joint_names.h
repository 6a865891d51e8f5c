// What a joint's name says, in the conventions of Mixamo, CMU, Poser, Biped, Unreal, Blender, VRM and their like.
#pragma once

#include <string>

namespace packer::retargeting {

enum class Part {
    unknown,
    hips,  // with a side, the top of a leg
    spine,
    neck,
    head,
    clavicle,
    shoulder,  // a clavicle to Mixamo, and an upper arm to Biovision
    upper_arm,
    forearm,
    hand,
    thigh,
    leg,  // a shin below an "UpLeg", and a thigh above a "Knee"
    shin,
    ankle,
    foot,  // the toes, below an "Ankle"
    toes,
    thumb,
    index,
    middle,
    ring,
    little,
};

constexpr int left_side = 0, right_side = 1, no_side = 2;

struct JointName {
    Part part = Part::unknown;  // also for a helper, such as a twist joint or an IK target
    int side = no_side;
    bool is_helper = false;
    bool deforms = false;  // Rigify's "DEF-", beside controls of the same name
};

JointName read_joint_name(const std::string& name);

}  // namespace packer::retargeting
