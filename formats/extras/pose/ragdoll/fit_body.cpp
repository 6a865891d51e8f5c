// Choosing a character's bones, and giving each the shape of the surface that it moves.
#include "formats/extras/pose/ragdoll/limbs.h"

namespace pk::ragdoll {
namespace {

// Shares of the character's size.
constexpr float shortest_bone = 0.06f;
constexpr float trunk_radius = 0.06f, neck_radius = 0.045f, limb_radius = 0.028f;  // without a mesh
constexpr float thinnest_bone = 0.012f;

constexpr float lightest_bone = 0.15f;  // of the mean: the solver is slow to pass a load through a lighter one

class BoneChooser {
public:
    BoneChooser(const Anatomy& anatomy, pk_body& body, float shortest)
        : anatomy_(anatomy), parts_(anatomy.parts), body_(body), shortest_(shortest * anatomy.size) {}

    // Returns false if there are too many.
    bool choose() {
        body_.bone_count = 0;
        anatomy_.for_each_part([&](int32_t part) { parts_[part].bone = none, parts_[part].is_in_limb = false; });
        anatomy_.for_each_part([&](int32_t part) { visit(part); });
        anatomy_.for_each_part([&](int32_t part) { join_host(part); });
        return fits_;
    }

private:
    // Its shape, until a mesh gives a better one, runs from its joint to `end`.
    pk_bone& add(int32_t part, int32_t parent, const Vector& end, float radius) {
        fits_ &= body_.bone_count < PK_MAX_BONES;
        body_.bone_count += fits_;
        parts_[part].bone = int32_t(body_.bone_count - 1);
        pk_bone& bone = body_.bones[parts_[part].bone];
        bone = {uint32_t(part), parent, 1, {}, radius * anatomy_.size};
        const Vector start = parts_[part].place();
        const Vector inset = unit(end - start) * least(bone.radius / 2, distance(start, end) / 2);
        store(start + inset, bone.ends[0]), store(end - inset, bone.ends[1]);
        return bone;
    }

    Vector direction(int32_t part, const Vector& end) const { return unit_or(end - parts_[part].place(), anatomy_.up); }
    bool can_turn(int32_t part) const { return part != none && !anatomy_.scene.nodes[part].matrix; }
    bool deserves_bone(int32_t part) const { return can_turn(part) && parts_[part].reach >= shortest_; }

    void visit(int32_t index) {
        Part& part = parts_[index];
        if (part.parent == none) return add_to_trunk(index, none);
        const Part& above = parts_[part.parent];
        part.is_in_limb = above.is_in_limb || part.twin != none || part.host != none;
        if (part.bone != none) return;
        part.bone = above.bone;
        if (!above.is_in_limb && part.twin != none) return add_limb(index);
        if (part.is_in_limb || !deserves_bone(index)) return;
        if (distance(part.place(), parts_[body_.bones[above.bone].node].place()) >= shortest_)
            add_to_trunk(index, above.bone);
    }

    bool carries_limbs(int32_t part) const {
        bool found = false;
        anatomy_.for_each_part([&](int32_t other) {
            if (parts_[other].twin == none) return;
            while (other != none && other != part) other = parts_[other].parent;
            found |= other == part;
        });
        return found;
    }

    void add_to_trunk(int32_t part, int32_t parent) {
        const bool is_spine = carries_limbs(part);
        const int32_t next = parts_[part].next;
        const bool forks = next != none && parts_[next].twin != none;
        const Vector end = forks ? lerp(parts_[next].place(), parts_[parts_[next].twin].place(), 0.5f)
                                 : anatomy_.point_beyond(part, shortest_bone);
        const Vector along = direction(part, end);
        set_joint(add(part, parent, end, is_spine ? trunk_radius : neck_radius), along, cross(anatomy_.side, along),
                  is_spine ? spine_freedom : neck_freedom);
    }

    void add_limb(int32_t start) {
        const LimbFinder finder(anatomy_, start);
        const Limb limb = finder.find();
        if (!deserves_bone(limb.upper)) return;
        const auto place_of = [&](int32_t part) {
            return part == none ? anatomy_.end_of(start) : parts_[part].place();
        };
        const Vector up = anatomy_.up, forward = anatomy_.forward, outward = finder.outward();
        const bool is_leg = anatomy_.is_leg(start);

        const Vector upper = direction(limb.upper, place_of(limb.middle));
        const Freedom& freedom = is_leg ? hip_freedom : shoulder_freedom;
        pk_bone& socket = add(limb.upper, parts_[start].bone, place_of(limb.middle), 1.3f * limb_radius);
        set_joint(socket, upper, forward, freedom);
        centre_joint(
            socket,
            is_leg ? forward * 0.55f + outward * 0.25f - up * 0.8f : forward * 0.35f + outward * 0.8f - up * 0.5f,
            freedom);
        if (!deserves_bone(limb.middle)) return;

        pk_bone& hinge = add(limb.middle, parts_[limb.upper].bone, place_of(limb.end), limb_radius);
        set_hinge(hinge, upper, direction(limb.middle, place_of(limb.end)),
                  is_leg ? forward * -1 : forward + up * 0.1f);
        if (!deserves_bone(limb.end)) return;

        set_joint(add(limb.end, parts_[limb.middle].bone, place_of(none), 0.7f * limb_radius),
                  direction(limb.end, place_of(none)), is_leg ? up + forward : up, ankle_freedom);
    }

    // A part that lies in another's bone, or hangs from a bone that its node is not below, needs a bone without mass
    // to keep it there.
    void join_host(int32_t index) {
        Part& part = parts_[index];
        if (part.parent == none || body_.bones[part.bone].node == uint32_t(index)) return;
        const int32_t inherited = parts_[part.parent].bone;
        part.bone = part.host == none ? inherited : parts_[part.host].bone;
        const bool strays = part.bone != inherited || part.parent != anatomy_.scene.nodes[index].parent;
        if (!strays || !can_turn(index) || body_.bone_count == PK_MAX_BONES) return;
        body_.bones[body_.bone_count++] = {uint32_t(index), part.bone};
    }

    const Anatomy& anatomy_;
    Part* parts_;
    pk_body& body_;
    float shortest_;
    bool fits_ = true;
};

// A box of the cloud, without what sticks far out of it, and then spheres at the ends of that box's longest side.
void fit_shape(pk_bone& bone, const Cloud& cloud, const Vector& joint, float size) {
    constexpr float deviations = 1.8f;  // an even spread ends at 1.73
    float centre[3], half[3];
    uint32_t longest = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float mean = cloud.sum[axis] / cloud.weight;
        const float spread = deviations * square_root(cloud.squares[axis] / cloud.weight - mean * mean);
        const float low = most(cloud.low[axis], mean - spread), high = least(cloud.high[axis], mean + spread);
        centre[axis] = (low + high) / 2, half[axis] = (high - low) / 2;
        if (half[axis] > half[longest]) longest = axis;
    }
    const float a = half[(longest + 1) % 3], b = half[(longest + 2) % 3];
    bone.radius = most(0.65f * least(a, b) + 0.35f * most(a, b), thinnest_bone * size);
    float offset[3] = {};
    offset[longest] = most(half[longest] - bone.radius, 0.0f);
    store(joint + rotate(frame_of(bone), vector_at(centre) - vector_at(offset)), bone.ends[0]);
    store(joint + rotate(frame_of(bone), vector_at(centre) + vector_at(offset)), bone.ends[1]);
}

void fit_shapes(const Anatomy& anatomy, pk_body& body) {
    Cloud clouds[PK_MAX_BONES];
    clear(clouds);
    Quaternion to_bone[PK_MAX_BONES];
    const auto joint_of = [&](uint32_t bone) { return anatomy.parts[body.bones[bone].node].place(); };
    for (uint32_t bone = 0; bone < body.bone_count; bone++) to_bone[bone] = conjugate(frame_of(body.bones[bone]));
    FleshReader(anatomy.scene, anatomy.parts, anatomy.flesh)
        .for_each_corner([&](uint32_t node, const Vector& point, float area) {
            const int32_t bone = anatomy.parts[node].bone;
            if (bone != none) clouds[bone].add(rotate(to_bone[bone], point - joint_of(uint32_t(bone))), area);
        });
    for (uint32_t bone = 0; bone < body.bone_count; bone++) {
        if (clouds[bone].weight > 0) fit_shape(body.bones[bone], clouds[bone], joint_of(bone), body.size);
    }
}

void share_mass(pk_body& body) {
    float volume = 0, count = 0, total = 0;
    pk_bone* const end = body.bones + body.bone_count;
    for (pk_bone* bone = body.bones; bone < end; bone++) {
        const float radius = bone->radius / body.size;
        count += bone->mass;
        bone->mass *= radius * radius *
                      (distance(vector_at(bone->ends[0]), vector_at(bone->ends[1])) / body.size + 1.33f * radius);
        volume += bone->mass;
    }
    for (pk_bone* bone = body.bones; bone < end; bone++) {
        if (bone->mass > 0) bone->mass = most(bone->mass, lightest_bone * volume / count);
        total += bone->mass;
    }
    for (pk_bone* bone = body.bones; bone < end; bone++) bone->mass /= total;
}

// The lowest node that is above all of the body. It goes with the first bone, so that nothing below it stays behind.
uint32_t carrier_of(const Anatomy& anatomy) {
    const pk_node* nodes = anatomy.scene.nodes;
    int32_t carrier = anatomy.first;
    anatomy.for_each_part([&](int32_t part) {
        while (part != carrier) {
            int32_t& lower = part > carrier ? part : carrier;
            lower = nodes[lower].parent;
        }
    });
    while (carrier != none && nodes[carrier].matrix) carrier = nodes[carrier].parent;
    return uint32_t(carrier == none ? anatomy.first : carrier);
}

}  // namespace
}  // namespace pk::ragdoll

extern "C" size_t pk_body_scratch(const pk_scene* scene) { return scene->node_count * sizeof(pk::ragdoll::Part); }

extern "C" pk_status pk_fit_body(const pk_scene* scene, int32_t root, const float* up, void* scratch, pk_body* body) {
    using namespace pk::ragdoll;
    Anatomy anatomy(*scene, static_cast<Part*>(scratch), up ? unit(vector_at(up)) : Vector{0, 1, 0});
    clear(*body);
    body->scene = scene;
    if (!has_direction(anatomy.up) || !anatomy.study(root)) return PK_BAD_ARGUMENT;
    store(anatomy.up, body->up), store(anatomy.forward, body->forward);
    body->size = anatomy.size;
    float shortest = shortest_bone;
    while (!BoneChooser(anatomy, *body, shortest).choose()) shortest *= 1.25f;
    fit_shapes(anatomy, *body);
    share_mass(*body);
    const uint32_t carrier = carrier_of(anatomy);
    if (carrier != body->bones[0].node && body->bone_count < PK_MAX_BONES)
        body->bones[body->bone_count++] = {carrier, 0};
    return PK_OK;
}
