// Copies strewn over a mesh. Sites are spread evenly over its area, and each gets a copy by the chance that the density
// gives it.
#pragma once

#include "formats/extras/recipe/deform.h"
#include "formats/extras/recipe/loaded.h"

namespace pk::recipe {

struct Strewn {
    const pk_instances* scatters;
    uint32_t count;
};

struct Scatter {
    const Command* command;
    uint32_t seed;  // so that each of a program has other sites
};

inline Scatter nth_scatter(const Command& command, uint32_t index) { return {&command, hash(0, index)}; }

// Those of a program so far.
struct Scatters {
    Scatter* list;
    uint32_t count;
};

// `area` is the site's share of the surface.
inline bool takes_copy(float density, float area, uint32_t key) { return share_of(key) < density * area; }

inline pk_transform stand_copy(const Command& scatter, const Inputs& site) {
    const Result stance = evaluate(scatter.formulas[1], site);
    const float half_turns = tame(stance.fourth) / 720;
    const Quaternion turn = {{0, sine_of_turns(half_turns), 0}, cosine_of_turns(half_turns)};
    pk_transform transform;
    store(rotation_between({0, 1, 0}, vector_of(unit_or_up(stance.vector)), {1, 0, 0}) * turn, transform.rotation);
    store(site.position, transform.translation);
    store(evaluate(scatter.formulas[2], site).vector, transform.scale);
    return transform;
}

// A recipe's finished mesh as triangles, in scratch memory.
class Sites {
public:
    Sites(Memory& memory, const Loaded& loaded) : vertices_(loaded.vertices) {
        const pk_mesh& mesh = *loaded.mesh;
        for (uint32_t i = 0; i < mesh.primitive_count; i++) corner_count_ += 3 * pk_triangle_count(mesh.primitives + i);
        corners_ = memory.scratch<uint32_t>(corner_count_);
        uint32_t* scratch = memory.scratch<uint32_t>(corner_count_of(mesh));
        if (memory.failed()) return;
        for (uint32_t i = 0, first_vertex = 0, corner = 0; i < mesh.primitive_count; i++) {
            const pk_primitive& primitive = mesh.primitives[i];
            pk_triangulate(&primitive, corners_ + corner, scratch);
            for (const uint32_t end = corner + 3 * pk_triangle_count(&primitive); corner < end; corner++)
                corners_[corner] += first_vertex;
            first_vertex += primitive.vertex_count;
        }
        double area = 0;  // a float would lose small triangles
        for (uint32_t corner = 0; corner < corner_count_; corner += 3) area += area_of(corners_ + corner);
        area_ = float(area);
    }

    float area() const { return area_; }

    // Calls `visit(site, key)` for up to `count` sites, with a random key for each. Other seeds give other sites.
    template <class Visit>
    void for_each(uint32_t count, uint32_t seed, Visit visit) const {
        float due = 0;
        for (uint32_t corner = 0, site = 0; corner < corner_count_; corner += 3) {
            const float share = quotient(area_of(corners_ + corner), area_) * real(count);
            const float jitter = 0.7f / square_root(share + 0.5f);  // of the distance between this triangle's sites
            // Each site falls due at a random point of its own stretch of the area, or a grid would show through.
            for (due += share; site < count && due > share_of(hash(hash(seed, site), 2)); due--, site++) {
                // Steps of Roberts' R2 sequence leave no clumps, and the jitter hides their lattice.
                const uint32_t key = hash(seed, site), turn = seed + site;
                const float u = share_of(turn * 0xc13fa9a9u) + jitter * share_of(hash(key, 0));
                const float v = share_of(turn * 0x91e10da5u) + jitter * share_of(hash(key, 1));
                visit(site_in(corners_ + corner, u - round_down(u), v - round_down(v)), key);
            }
        }
    }

private:
    Float3 position(uint32_t vertex) const { return float3_at(vertices_.positions + 3 * vertex); }
    Float3 area_normal(const uint32_t* triangle) const {
        return float3::area_normal(3, [&](uint32_t corner) { return position(triangle[corner]); });
    }
    float area_of(const uint32_t* triangle) const { return length(area_normal(triangle)) / 2; }

    // (u, v) is in the unit square, whose far half is folded back.
    Inputs site_in(const uint32_t* triangle, float u, float v) const {
        if (u + v > 1) u = 1 - u, v = 1 - v;
        const auto between = [&](const float* values, uint32_t width) {
            float mixed[3] = {};
            for (uint32_t lane = 0; values && lane < width; lane++) {
                const float first = values[width * triangle[0] + lane];
                mixed[lane] = first + (values[width * triangle[1] + lane] - first) * u +
                              (values[width * triangle[2] + lane] - first) * v;
            }
            return float3_at(mixed);
        };
        const Float3 uv = between(vertices_.uvs, 2);
        return Inputs{.position = between(vertices_.positions, 3),
                      .normal = unit_or(between(vertices_.normals, 3), unit(area_normal(triangle))),
                      .uv = {uv[0], uv[1]},
                      .color = between(vertices_.colors, 3)};
    }

    const Vertices& vertices_;
    uint32_t* corners_;
    uint32_t corner_count_ = 0;
    float area_ = 0;
};

inline pk_instances strew(Memory& memory, const Sites& sites, const Scatter& scatter) {
    static_assert(sizeof(pk_transform) % 8 == 0);  // so that those kept one by one are an array
    const Command& command = *scatter.command;
    const uint32_t item = command.numbers[0], site_count = command.numbers[1];
    pk_instances instances = {memory.keep<pk_transform>(0), 0, item};
    sites.for_each(site_count, scatter.seed, [&](Inputs site, uint32_t key) {
        if (!takes_copy(number_at(command.formulas[0], site), sites.area() / real(site_count), key)) return;
        site.copy = real(instances.count++);
        pk_transform* transform = memory.keep<pk_transform>(1);
        if (!memory.failed()) *transform = stand_copy(command, site);
    });
    return instances;
}

inline const Strewn* strew_all(Memory& memory, const Loaded& loaded, const Scatters& scatters) {
    const Sites sites(memory, loaded);
    Strewn* strewn = memory.keep<Strewn>(1);
    pk_instances* lists = memory.keep<pk_instances>(scatters.count);
    for (uint32_t i = 0; i < scatters.count && memory.require(scatters.list[i].command->verb == Verb::scatter); i++) {
        lists[i] = strew(memory, sites, scatters.list[i]);
        if (!memory.failed()) *strewn = {lists, i + 1};
    }
    return strewn;
}

}  // namespace pk::recipe
