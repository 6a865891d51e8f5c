// Shapes from nothing but a command: polygons written inline, a surface of revolution, and a decoded mesh.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/extras/recipe/topology.h"

namespace pk::recipe {

inline Vector vector_in(const Table& table, uint32_t first) {
    return {table[first], table[first + 1], table[first + 2]};
}

inline Shape make_polygons(Memory& memory, const Layout& layout, const Command& command) {
    const auto& [points, sizes, corners, uvs] = command.tables;
    Shape shape = reserve(memory, layout, points.rows, sizes.rows, corners.rows);
    if (memory.failed()) return {};
    for (uint32_t point = 0; point < points.rows; point++) shape.add_vertex(vector_in(points, 3 * point));
    for (uint32_t face = 0; face < sizes.rows; face++) {
        const uint32_t size = uint32_t(sizes.digits[face]);
        if (!memory.require(size >= 2 && size <= corners.rows - shape.corner_count)) return {};
        shape.add_face(-1);
        for (uint32_t i = 0; i < size; i++) {
            const uint32_t corner = shape.corner_count, vertex = uint32_t(corners.digits[corner]);
            if (!memory.require(vertex < points.rows)) return {};
            shape.add_corner(vertex, corner < uvs.rows ? Uv{uvs[2 * corner], uvs[2 * corner + 1]} : Uv{});
        }
    }
    connect(memory, shape);
    return shape;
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
        shape.add_vertex({radius * sine_of_turns(turns), profile[2 * ring + 1], radius * cosine_of_turns(turns)});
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

// The attributes of a seed's primitive that a shape has a place for.
class SeedAttributes {
public:
    explicit SeedAttributes(const pk_primitive& primitive) {
        for (uint32_t i = 0; i < primitive.attribute_count; i++) {
            const pk_attribute& attribute = primitive.attributes[i];
            if (attribute.set == 0 && attribute.target < 0) attributes_[attribute.semantic] = &attribute;
        }
    }

    uint32_t width(pk_semantic semantic) const { return attributes_[semantic] ? attributes_[semantic]->width : 0; }

    // Null unless the vertex has at least `least` such values.
    template <class T = float>
    const T* find(pk_semantic semantic, uint32_t vertex, uint32_t least) const {
        if (width(semantic) < least) return nullptr;
        return static_cast<const T*>(attributes_[semantic]->values) + vertex * width(semantic);
    }

private:
    const pk_attribute* attributes_[PK_CUSTOM + 1] = {};
};

inline uint32_t add_seed_vertex(Shape& shape, const Vector& position, const SeedAttributes& attributes,
                                uint32_t source) {
    const uint32_t vertex = shape.add_vertex(position);
    float* row = shape.row(vertex);
    const float* color = attributes.find(PK_COLOR, source, 3);
    if (color && shape.layout.colored()) store(tame(vector_at(color)), row + Layout::first_color);
    for (uint32_t link = 0; link < attributes.width(PK_WEIGHTS) && link < attributes.width(PK_JOINTS); link++) {
        const uint32_t joint = attributes.find<uint32_t>(PK_JOINTS, source, 1)[link];
        if (joint >= shape.layout.joint_count()) continue;
        row[shape.layout.first_weight + joint] += saturate(attributes.find(PK_WEIGHTS, source, 1)[link]);
    }
    return vertex;
}

inline uint32_t corner_count_of(const pk_mesh& mesh) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh.primitive_count; i++) count += mesh.primitives[i].index_count;
    return count;
}

inline uint32_t key_of(const Vector& position) {
    const auto bits = [](float x) { return PK_BIT_CAST(uint32_t, x + 0.0f); };  // the sum has no negative zero
    return hash(hash(hash(0, bits(position.x)), bits(position.y)), bits(position.z));
}

// A mesh from the mesh codec, with the vertices that it split for their attributes welded again.
inline Shape plant_seed(Memory& memory, const Layout& layout, const pk_mesh& mesh, uint32_t first_material) {
    const uint32_t count = corner_count_of(mesh);
    Shape shape = reserve(memory, layout, count, count, count);
    const IndexTable positions(memory, count);
    const Vector origin = {float(mesh.origin[0]), float(mesh.origin[1]), float(mesh.origin[2])};
    for (uint32_t i = 0; i < mesh.primitive_count && !memory.failed(); i++) {
        const pk_primitive& primitive = mesh.primitives[i];
        const SeedAttributes attributes(primitive);
        const uint32_t* source = primitive.indices;
        for (uint32_t face = 0; face < primitive.face_count; face++) {
            shape.add_face(primitive.material < 0 ? -1 : int32_t(first_material + uint32_t(primitive.material)));
            const uint32_t size = primitive.face_size ? primitive.face_size : primitive.face_sizes[face];
            for (const uint32_t* end = source + size; source < end; source++) {
                const Vector position = tame(origin + vector_at(attributes.find(PK_POSITION, *source, 3)));
                uint32_t& slot = positions.find(key_of(position), [&](uint32_t vertex) {
                    const Vector other = shape.position(vertex);
                    return other.x == position.x && other.y == position.y && other.z == position.z;
                });
                if (!slot) slot = 1 + add_seed_vertex(shape, position, attributes, *source);
                const float* uv = attributes.find(PK_UV, *source, 2);
                shape.add_corner(slot - 1, uv ? Uv{tame(uv[0]), tame(uv[1])} : Uv{});
            }
        }
    }
    return tidy(memory, shape);
}

}  // namespace pk::recipe
