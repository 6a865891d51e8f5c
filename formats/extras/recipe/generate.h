// Shapes from nothing but a command: polygons written inline, a surface of revolution, and a decoded mesh.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/extras/recipe/topology.h"

namespace pk::recipe {

inline Float3 vector_in(const Table& table, uint32_t first) {
    const int32_t* digits = table.digits + first;
    return Float3{float(digits[0]), float(digits[1]), float(digits[2])} / power_of_ten(table.decimals);
}

inline void make_polygons(Memory& memory, const Layout& layout, const Command& command, Shape& shape) {
    const auto& [points, sizes, corners, uvs] = command.tables;
    shape.layout = layout;
    make_room(memory, shape, points.rows, sizes.rows, corners.rows);
    if (memory.failed()) return;
    for (uint32_t point = 0; point < points.rows; point++) shape.start_vertex(point, vector_in(points, 3 * point));
    uint32_t corner = 0;
    for (uint32_t face = 0; face < sizes.rows; face++) {
        const uint32_t size = uint32_t(sizes.digits[face]);
        if (!memory.require(size >= 2 && size <= corners.rows - corner)) return;
        shape.faces[face] = {corner, size, -1};
        for (const uint32_t end = corner + size; corner < end; corner++) {
            const uint32_t vertex = uint32_t(corners.digits[corner]);
            if (!memory.require(vertex < points.rows)) return;
            shape.corners[corner] = {vertex, face, absent};
            if (layout.textured() && corner < uvs.rows) shape.uvs[corner] = {uvs[2 * corner], uvs[2 * corner + 1]};
        }
    }
    shape.vertex_count = points.rows, shape.face_count = sizes.rows, shape.corner_count = corner;
    if (may_meet<Case::inline_twins>) connect(memory, shape);
}

// Turns a profile of (radius, height) about the y axis. A rising profile faces outwards. Points on the axis become
// poles, and a profile that ends where it began closes like a torus.
inline Shape revolve(Memory& memory, const Layout& layout, const Table& profile, uint32_t segments) {
    const uint32_t count = profile.rows * segments;
    Shape shape = reserve(memory, layout, count, count, 4 * count);
    if (!memory.require(profile.rows >= 2)) return {};
    const uint32_t last = profile.rows - 1;
    const bool closed = profile[0] == profile[2 * last] && profile[1] == profile[2 * last + 1];
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t ring = index / segments, segment = index % segments;
        const float radius = profile[2 * ring], turns = real(segment) / real(segments);
        shape.add_vertex(Float3{radius * sine_of_turns(turns), profile[2 * ring + 1], radius * cosine_of_turns(turns)});
        if (ring == last) continue;
        shape.add_face(-1);
        for (uint32_t corner = 0; corner < 4; corner++) {
            const uint32_t around = segment + (corner == 1 || corner == 2), along = ring + corner / 2;
            const uint32_t first = closed && along == last ? 0 : along * segments;
            shape.add_corner(first + (profile[2 * along] == 0 ? 0 : around % segments),
                             {real(around) / real(segments), 1 - real(along) / real(last)});
        }
    }
    return tidy(memory, shape);
}

// Null unless the vertex has at least `least` such values.
template <class T = float>
const T* seed_values(const pk_attribute* attribute, uint32_t vertex, uint32_t least) {
    if (!attribute || attribute->width < least) return nullptr;
    return static_cast<const T*>(attribute->values) + vertex * attribute->width;
}

// The attributes of a seed's primitive that a shape has a place for. Each may be null.
struct SeedAttributes {
    const pk_attribute *uvs, *colors, *joints, *weights;
};

inline SeedAttributes seed_attributes(Memory& memory, const pk_primitive& primitive) {
    const pk_attribute* found[PK_CUSTOM + 1] = {};
    if (!meets<Case::seed_attributes>(memory, primitive.attribute_count > 1)) return {};
    for (uint32_t i = 0; i < primitive.attribute_count; i++) {
        const pk_attribute& attribute = primitive.attributes[i];
        if (attribute.set == 0 && attribute.target < 0) found[attribute.semantic] = &attribute;
    }
    return {found[PK_UV], found[PK_COLOR], found[PK_JOINTS], found[PK_WEIGHTS]};
}

inline uint32_t add_seed_vertex(Shape& shape, Float3 position, const SeedAttributes& attributes, uint32_t source) {
    const uint32_t vertex = shape.add_vertex(position);
    const float* color = seed_values(attributes.colors, source, 3);
    if (color && shape.layout.colored()) store(tame(float3_at(color)), shape.color(vertex));
    const uint32_t* joints = seed_values<uint32_t>(attributes.joints, source, 1);
    const float* weights = seed_values(attributes.weights, source, 1);
    if (!joints || !weights) return vertex;
    for (uint32_t link = 0; link < attributes.joints->width && link < attributes.weights->width; link++) {
        if (joints[link] >= shape.layout.joint_count()) continue;
        shape.row(vertex)[shape.layout.first_weight() + joints[link]] += saturate(weights[link]);
    }
    return vertex;
}

inline uint32_t primitive_count_of(const pk_mesh& seed) {
    return built<MeshStage::primitives> ? seed.primitive_count : 1;
}

inline uint32_t corner_count_of(const pk_mesh& mesh) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < primitive_count_of(mesh); i++) count += mesh.primitives[i].index_count;
    return count;
}

// The slot of the shape's vertex at this position.
inline uint32_t& find_position(const IndexTable& table, const Shape& shape, const float* position) {
    uint32_t key = 0;
    for (uint32_t axis = 0; axis < 3; axis++) key = hash(key, PK_BIT_CAST(uint32_t, position[axis]));
    return table.find(key, [&](uint32_t vertex) {
        uint32_t axis = 0;
        while (axis < 3 && PK_BIT_CAST(uint32_t, shape.row(vertex)[axis]) == PK_BIT_CAST(uint32_t, position[axis]))
            axis++;
        return axis == 3;
    });
}

// A mesh from the mesh codec, with the vertices that it split for their attributes welded again.
inline void plant_seed(Memory& memory, const Layout& layout, const pk_mesh& mesh, uint32_t first_material,
                       Shape& shape) {
    const uint32_t count = corner_count_of(mesh);
    shape.layout = layout;
    shape.vertex_count = shape.face_count = shape.corner_count = 0;
    make_room(memory, shape, count, count, count);
    const IndexTable positions(memory, count);
    Float3 origin = {};  // adding it also leaves no negative zero
    if (built<MeshStage::far_meshes>)
        origin = origin + Float3{float(mesh.origin[0]), float(mesh.origin[1]), float(mesh.origin[2])};
    for (uint32_t i = 0; i < primitive_count_of(mesh) && !memory.failed(); i++) {
        const pk_primitive& primitive = mesh.primitives[i];
        const SeedAttributes attributes = seed_attributes(memory, primitive);
        const uint32_t* source = primitive.indices;
        for (uint32_t face = 0; face < primitive.face_count; face++) {
            const bool has_material = meets<Case::seed_materials>(memory, primitive.material >= 0);
            shape.add_face(has_material ? int32_t(first_material + uint32_t(primitive.material)) : -1);
            const uint32_t size = primitive.face_size ? primitive.face_size : primitive.face_sizes[face];
            for (const uint32_t* end = source + size; source < end; source++) {
                const Float3 position =
                    tame(origin + float3_at(static_cast<const float*>(primitive.attributes[0].values) + 3 * *source));
                float coordinates[3];
                store(position, coordinates);
                uint32_t& slot = find_position(positions, shape, coordinates);
                if (!slot) slot = 1 + add_seed_vertex(shape, position, attributes, *source);
                const float* uv = seed_values(attributes.uvs, *source, 2);
                shape.add_corner(slot - 1, uv ? Uv{tame(uv[0]), tame(uv[1])} : Uv{});
            }
        }
    }
    if (memory.failed()) return;
    if (meets<Case::collapsed_seeds>(memory, has_collapsed_edges(shape)) || metered) {  // old decoders always tidy
        shape = tidy(memory, shape);
    } else {
        connect(memory, shape);
    }
}

}  // namespace pk::recipe
