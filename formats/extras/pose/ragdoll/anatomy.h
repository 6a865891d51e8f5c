// A character's build, from the shape of its skeleton alone: which nodes make its body, which branches mirror each
// other, and which way it faces. Lengths that are named here are shares of its size.
#pragma once

#include "formats/extras/pose/ragdoll/flesh.h"

namespace pk::ragdoll {

constexpr float shortest_limb = 0.12f;  // a person's arm is 0.4, and a finger 0.06
constexpr float middle_width = 0.05f;   // collarbones start closer together than this, and hips wider

class Anatomy {
public:
    const pk_scene& scene;
    Part* parts;
    Flesh flesh = Flesh::skinned;
    Vector up, side = {}, forward = {};
    float size = 0, floor = 0;
    int32_t first = none;  // of the list of parts, and the root of them all

    Anatomy(const pk_scene& its_scene, Part* scratch, const Vector& its_up)
        : scene(its_scene), parts(scratch), up(its_up) {}

    // Returns false if there is no body.
    bool study(int32_t root) {
        place_parts(root);
        while (!weigh_parts() && flesh != Flesh::absent) flesh = Flesh(uint32_t(flesh) + 1);
        if (!(size > 0 && size < 1e18f)) return false;
        choose_members();
        join_branches();
        if (first == none) return false;
        measure_reaches();
        for_each_part([&](int32_t part) { parts[part].host = host_of(part); });
        for_each_part([&](int32_t part) { parts[part].twin = likest_sibling(part); });
        for_each_part([&](int32_t part) {
            if (parts[part].twin != none && parts[parts[part].twin].twin != part) parts[part].twin = none;
        });
        for_each_part([&](int32_t part) { follow_trunk(part); });
        find_facing();
        return true;
    }

    template <class Visit>
    void for_each_part(Visit visit) const {
        for (int32_t part = first; part != none; part = parts[part].later) visit(part);
    }

    // The first point on a part's line that is at least `gap` from it, or else the line's end.
    Vector point_beyond(int32_t part, float gap) const {
        const Vector start = parts[part].place();
        while (parts[part].next != none) {
            part = parts[part].next;
            if (distance(parts[part].place(), start) >= gap * size) return parts[part].place();
        }
        return parts[part].tip();
    }
    Vector end_of(int32_t part) const { return point_beyond(part, 1e9f); }

    // A leg ends nearer to the floor than arms hang.
    bool is_leg(int32_t part) const { return dot(end_of(part), up) - floor < 0.12f * size; }

private:
    int32_t count() const { return int32_t(scene.node_count); }

    void place_parts(int32_t root) {
        for (int32_t node = 0; node < count(); node++) {
            const int32_t above = scene.nodes[node].parent;
            const Affine local = posing::local_map(scene, nullptr, uint32_t(node));
            parts[node] = {
                above < 0 ? local : parts[above].rest * local, {}, 0, 0, 0, above, none, none, none, none, none};
            parts[node].is_inside = root < 0 || node == root || (above >= 0 && parts[above].is_inside);
            parts[node].is_hidden = scene.nodes[node].hidden || (above >= 0 && parts[above].is_hidden);
        }
    }

    // Without meshes, each joint stands for the bone that leads to it. Returns whether there was anything to weigh.
    bool weigh_parts() {
        Cloud all = {};
        const auto add = [&](uint32_t node, const Vector& point, float area) {
            floor = all.weight > 0 ? least(floor, dot(point, up)) : dot(point, up);
            all.add(point, area);
            parts[node].area += area;
            parts[node].centre = lerp(parts[node].centre, point, area / parts[node].area);
        };
        FleshReader(scene, parts, flesh).for_each_corner(add);
        for (int32_t node = 0; node < count() && flesh == Flesh::absent; node++) {
            const int32_t above = parts[node].parent;
            if (above < 0 || !parts[above].is_inside || is_stand(above)) continue;
            const Vector bone = parts[node].place() - parts[above].place();
            if (!has_direction(bone)) continue;
            add(uint32_t(above), parts[above].place(), dot(bone, bone));
            add(uint32_t(node), parts[node].place(), dot(bone, bone));
        }
        size = float3::most_of(all.high - all.low);
        return all.weight > 0;
    }

    // Whether a node only holds a forked skeleton over the origin.
    bool is_stand(int32_t node) const {
        if (has_direction(parts[node].place())) return false;
        uint32_t children = 0;
        bool forks = false;
        for (int32_t below = node + 1; below < count() && parts[below].parent >= node; below++) {
            children += parts[below].parent == node;
            forks |= parts[below].parent != below - 1;
        }
        return children == 1 && forks;
    }

    // A branch of the body starts at a node with a surface of its own, or at a pivot just above one. That leaves out
    // controls, and roots on the floor.
    void choose_members() {
        for (int32_t node = count(); node-- > 0;) {
            Part& part = parts[node];
            part.branch_area += part.area;
            part.is_member |= part.area > 0.02f * part.branch_area;
            if (!(part.area > 0)) part.centre = part.place();
            if (part.parent < 0 || !parts[part.parent].is_inside) continue;
            Part& above = parts[part.parent];
            above.branch_area += part.branch_area;
            above.is_member |= part.area > 0 && distance(above.place(), part.place()) < 0.25f * size &&
                               dot(above.place(), up) - floor > 0.1f * size;
        }
        for (int32_t node = 0; node < count(); node++) {
            Part& part = parts[node];
            if (part.parent >= 0 && parts[part.parent].is_member) {
                part.is_member = part.branch_area > 0;
            } else {
                part.parent = none;
            }
        }
    }

    bool is_loose(int32_t node) const {
        return parts[node].is_member && !parts[node].is_listed && parts[node].parent == none;
    }

    void list_branch(int32_t top, int32_t& last) {
        for (int32_t node = top; node == top || (node < count() && scene.nodes[node].parent >= top); node++) {
            if (!parts[node].is_member) continue;
            (last == none ? first : parts[last].later) = node;
            parts[node].is_listed = true;
            last = node;
        }
    }

    // The largest branch is the trunk. Each of the others hangs from the surface that is nearest to it, if any is near.
    void join_branches() {
        int32_t top = none, last = none;
        for (int32_t node = 0; node < count(); node++) {
            if (is_loose(node) && (top == none || parts[node].branch_area > parts[top].branch_area)) top = node;
        }
        for (uint32_t joined = 0; top != none && joined < 2 * PK_MAX_BONES; joined++) {
            list_branch(top, last);
            top = none;
            int32_t holder = none;
            float least_gap = 0.25f * size;
            for (int32_t node = 0; node < count(); node++) {
                if (!is_loose(node)) continue;
                for_each_part([&](int32_t part) {
                    const float radius = square_root(parts[part].area / (4 * pi));
                    const float gap = distance(parts[node].place(), parts[part].centre) - radius;
                    if (gap < least_gap) least_gap = gap, top = node, holder = part;
                });
            }
            if (top != none) parts[top].parent = holder;
        }
    }

    void reverse_list() {
        int32_t reversed = none;
        while (first != none) {
            const int32_t later = parts[first].later;
            parts[first].later = reversed;
            reversed = first, first = later;
        }
        first = reversed;
    }

    float reach_through(int32_t child) const {
        return parts[child].reach + distance(parts[child].place(), parts[parts[child].parent].place());
    }

    void measure_reaches() {
        reverse_list();
        for_each_part([&](int32_t index) {
            Part& part = parts[index];
            const float own = distance(part.place(), part.tip());
            if (part.reach < own / 2) part.next = none;  // such as the eyes of a head
            part.reach = most(part.reach, own);
            if (part.parent != none && reach_through(index) > parts[part.parent].reach)
                parts[part.parent].reach = reach_through(index), parts[part.parent].next = index;
        });
        reverse_list();
    }

    template <class Visit>
    void for_each_sibling(int32_t part, Visit visit) const {
        for_each_part([&](int32_t other) {
            if (other != part && parts[other].parent == parts[part].parent) visit(other);
        });
    }

    int32_t host_of(int32_t part) const {
        int32_t host = none;
        for_each_sibling(part, [&](int32_t other) {
            if (parts[other].reach < 1.3f * parts[part].reach || parts[other].reach < shortest_limb * size) return;
            const Vector bone = point_beyond(other, middle_width) - parts[other].place();
            const auto lies_in_bone = [&](const Vector& point) {
                const Vector offset = point - parts[other].place();
                return distance(offset, bone * within(dot(offset, bone) / dot(bone, bone), 0, 1)) < 0.2f * length(bone);
            };
            if (lies_in_bone(parts[part].place()) && lies_in_bone(parts[part].centre) && lies_in_bone(end_of(part)))
                host = other;
        });
        return host;
    }

    // From one line to the other, where they have first parted.
    Vector across(int32_t a, int32_t b) const {
        while (distance(parts[a].place(), parts[b].place()) < middle_width * size) {
            if (parts[a].next == none || parts[b].next == none) return parts[a].tip() - parts[b].tip();
            a = parts[a].next, b = parts[b].next;
        }
        return parts[a].place() - parts[b].place();
    }

    // How much the first bones of two lines differ, as a share of their length. That is the same in any pose.
    float difference(int32_t a, int32_t b) const {
        float sum = 0, unlike = 0;
        for (uint32_t bone = 0; bone < 4; bone++) {
            const bool ends = a == none || b == none;
            if (ends) return a == b ? unlike / sum : unlike / sum + 0.05f;
            const bool is_last = parts[a].next == none || parts[b].next == none;
            const auto length_to = [&](int32_t part) {
                return reach_through(part) - (is_last ? 0 : parts[part].reach);
            };
            sum += most(length_to(a), length_to(b));
            unlike += magnitude(length_to(a) - length_to(b));
            a = parts[a].next, b = parts[b].next;
        }
        return unlike / sum;
    }

    bool may_be_limb(const Part& part) const { return part.host == none && part.reach >= shortest_limb * size; }

    int32_t likest_sibling(int32_t part) const {
        int32_t likest = none;
        float least_difference = 0.15f;
        if (!may_be_limb(parts[part])) return none;
        for_each_sibling(part, [&](int32_t other) {
            const float areas = parts[other].branch_area / parts[part].branch_area;
            if (!may_be_limb(parts[other]) || areas > 3 || 3 * areas < 1) return;
            if (magnitude(dot(unit(across(part, other)), up)) > 0.5f) return;
            if (difference(part, other) < least_difference) least_difference = difference(part, other), likest = other;
        });
        return likest;
    }

    // The line of the spine goes on to the head, though an arm is longer.
    void follow_trunk(int32_t child) {
        if (parts[child].parent == none) return;
        int32_t& next = parts[parts[child].parent].next;
        if (next == none || parts[child].twin != none) return;
        if (parts[next].twin != none || reach_through(child) > reach_through(next)) next = child;
    }

    // Feet and knees point forward. Without them, a character faces +z as in glTF, or -y if z is up.
    void find_facing() {
        for_each_part([&](int32_t part) {
            if (parts[part].twin < part) return;
            const Vector more = unit(reject(across(part, parts[part].twin), up)) * parts[part].branch_area;
            side = dot(side, more) < 0 ? side - more : side + more;
        });
        const Vector usual = unit(reject(magnitude(up.z) < 0.7f ? Vector{0, 0, 1} : Vector{0, -1, 0}, up));
        side = unit_or(side, cross(up, usual));
        forward = cross(side, up);
        float evidence = 0.01f * size * (dot(forward, usual) + 0.1f * forward.x);
        for_each_part([&](int32_t part) {
            if (parts[part].twin != none && is_leg(part)) evidence += dot(end_of(part) - ankle_of(part), forward);
        });
        if (evidence < 0) forward = forward * -1;
    }

    // The first joint of a leg that is near the floor.
    Vector ankle_of(int32_t part) const {
        while (parts[part].next != none && dot(parts[part].place(), up) - floor > 0.1f * size) part = parts[part].next;
        return parts[part].place();
    }
};

}  // namespace pk::ragdoll
