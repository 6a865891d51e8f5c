// What a character's meshes say of its nodes in the rest pose.
#pragma once

#include "formats/extras/pose/ragdoll/shapes.h"

namespace pk::ragdoll {

constexpr int32_t none = -1;

// What fitting knows of a node.
struct Part {
    Affine rest;    // to the world
    Vector centre;  // of the surface that it moves
    float area, branch_area;
    float reach;     // the longest way from it through its branch
    int32_t parent;  // the part that it hangs from, which a loose foot has though its node has none
    int32_t next;    // the child that carries on its line
    int32_t twin;    // the sibling that mirrors it
    int32_t host;    // the sibling whose bone it lies in, as a twist joint does
    int32_t bone;    // that moves it
    int32_t later;   // the next in a list of the body's parts, which has parents before their children
    bool is_inside;  // of the branch that was asked for
    bool is_hidden;  // itself, or by a node above it
    bool is_member, is_listed, is_in_limb;

    const Vector& place() const { return rest.origin; }
    Vector tip() const { return centre * 2 - place(); }
};

// Of a skinned character, rigid meshes are what it carries: they say nothing of its limbs.
enum class Flesh { skinned, rigid, absent };

class FleshReader {
public:
    FleshReader(const pk_scene& scene, const Part* parts, Flesh flesh) : scene_(scene), parts_(parts), flesh_(flesh) {}

    // Calls `visit(node, point, area)` for each corner of each triangle and for the middles of its edges, with the node
    // that moves that corner most.
    template <class Visit>
    void for_each_corner(Visit visit) {
        for (node_ = 0; node_ < scene_.node_count && flesh_ != Flesh::absent; node_++) {
            const pk_node& node = scene_.nodes[node_];
            mesh_ = node.item < 0 || parts_[node_].is_hidden ? nullptr : scene_.items[node.item].mesh;
            skin_ = node.skin < 0 ? nullptr : &scene_.skins[node.skin];
            if (!mesh_ || (skin_ != nullptr) != (flesh_ == Flesh::skinned)) continue;
            for (uint32_t index = 0; index < mesh_->primitive_count; index++) read(mesh_->primitives[index], visit);
        }
    }

private:
    struct Corner {
        uint32_t node;
        Vector point;
    };

    Corner corner_at(const pk_primitive& primitive, uint32_t vertex) const {
        const Vector origin = {float(mesh_->origin[0]), float(mesh_->origin[1]), float(mesh_->origin[2])};
        Corner corner = {node_,
                         origin + vector_at(static_cast<const float*>(primitive.attributes->values) + 3 * vertex)};
        if (skin_) {
            const uint32_t joint = static_cast<const uint32_t*>(joints_->values)[size_t(vertex) * joints_->width];
            corner = {skin_->joints[joint], map_point(affine_at(skin_->inverse_binds + 16 * joint), corner.point)};
        }
        return {corner.node, map_point(parts_[corner.node].rest, corner.point)};
    }

    template <class Visit>
    void read(const pk_primitive& primitive, Visit visit) {
        joints_ = pk_find_attribute(&primitive, PK_JOINTS, 0, -1);
        if (skin_ && !(joints_ && joints_->width && skin_->joint_count)) return;
        const uint32_t* face = primitive.indices;
        for (uint32_t index = 0; index < primitive.face_count; index++) {
            const uint32_t size = primitive.face_size ? primitive.face_size : primitive.face_sizes[index];
            for (uint32_t last = 2; last < size; last++) {
                const Corner corners[] = {corner_at(primitive, face[0]), corner_at(primitive, face[last - 1]),
                                          corner_at(primitive, face[last])};
                const float area =
                    length(cross(corners[1].point - corners[0].point, corners[2].point - corners[0].point)) / 18;
                for (const Corner& corner : corners) {
                    if (!(area > 0 && parts_[corner.node].is_inside)) continue;
                    for (const Corner& other : corners) visit(corner.node, lerp(corner.point, other.point, 0.5f), area);
                }
            }
            face += size;
        }
    }

    const pk_scene& scene_;
    const Part* parts_;
    Flesh flesh_;
    uint32_t node_ = 0;
    const pk_mesh* mesh_ = nullptr;
    const pk_skin* skin_ = nullptr;
    const pk_attribute* joints_ = nullptr;
};

// The box around some points, and how their weight is spread in it.
struct Cloud {
    Float3 low, high, sum, squares;
    float weight;

    void add(const Vector& where, float more) {
        const Float3 point = float3::float3_of(where);
        low = weight > 0 ? least(low, point) : point;
        high = weight > 0 ? most(high, point) : point;
        sum = sum + point * more;
        squares = squares + point * point * more;
        weight += more;
    }
};

}  // namespace pk::ragdoll
