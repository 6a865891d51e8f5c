#include "lib/mesh/prepare/shapes.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "lib/scene/numbering.h"

namespace packer {
namespace {

auto layout_of(const Primitive& primitive) {
    std::vector<std::tuple<Semantic, uint32_t, int, uint32_t, bool, std::string>> attributes;
    for (const Attribute& attribute : primitive.attributes) {
        attributes.emplace_back(attribute.semantic, attribute.set, attribute.target, attribute.width, attribute.integer,
                                attribute.name);
    }
    return std::pair(std::min(primitive.face_sizes.front(), 3u), attributes);
}

// Merged groups are sorted by layout, as neighbours with one layout can share a surface.
std::vector<PrimitiveGroup> group_primitives(const Mesh& mesh, bool merges) {
    using Key = std::tuple<decltype(layout_of({})), int, std::string, std::string, std::vector<int>>;
    std::map<Key, PrimitiveGroup> merged;
    std::vector<PrimitiveGroup> groups;
    for (uint32_t index = 0; index < mesh.primitives.size(); index++) {
        const Primitive& primitive = mesh.primitives[index];
        if (primitive.indices.empty()) continue;
        (merges
             ? merged[{layout_of(primitive), primitive.material, primitive.group, primitive.extras, primitive.variants}]
             : groups.emplace_back())
            .push_back(index);
    }
    for (auto& [key, group] : merged) groups.push_back(std::move(group));
    return groups;
}

uint64_t hash_of_geometry(const Mesh& mesh) {
    uint64_t hash = 0;
    for (const Primitive& primitive : mesh.primitives) {
        for (const Vec3& position : primitive.positions) hash = hash_into(hash, position);
        for (const Attribute& attribute : primitive.attributes) {
            for (const double value : attribute.values) hash = hash_into(hash, value);
        }
    }
    return hash;
}

bool same_geometry(const Mesh& a, const Mesh& b) {
    const auto same = [](const Primitive& p, const Primitive& q) {
        return p.positions == q.positions && p.indices == q.indices && p.face_sizes == q.face_sizes &&
               p.cache_points == q.cache_points && (p.indices.empty() || same_layout(p, q)) &&
               std::ranges::equal(p.attributes, q.attributes, {}, &Attribute::values, &Attribute::values);
    };
    return a.targets.size() == b.targets.size() && std::ranges::equal(a.primitives, b.primitives, same);
}

void gather_instances(const Selection& selection, Shapes& shapes) {
    std::vector<std::vector<Instance>> of_mesh(selection.scene.meshes.size());
    for (const Instance& instance : instances_of(selection.scene)) of_mesh[instance.mesh].push_back(instance);
    for (size_t mesh = 0; mesh < of_mesh.size(); mesh++) {
        if (of_mesh[mesh].empty() && selection.detailed_mesh[mesh] >= 0)
            of_mesh[mesh] = of_mesh[selection.detailed_mesh[mesh]];
        if (of_mesh[mesh].empty()) of_mesh[mesh].emplace_back();
        if (shapes.of_mesh[mesh] < 0) continue;
        for (Instance instance : of_mesh[mesh]) {
            instance.mesh = int(mesh);
            shapes.list[shapes.of_mesh[mesh]].instances.push_back(instance);
        }
    }
}

void link_levels(const Selection& selection, Shapes& shapes) {
    for (Shape& shape : shapes.list) {
        const bool is_level = selection.scene.meshes[shape.mesh].level.finer >= 0;
        shape.full_mesh = is_level ? selection.detailed_mesh[shape.mesh] : shape.mesh;
    }
    for (const Mesh& mesh : selection.scene.meshes) {
        if (mesh.level.finer >= 0) shapes.list[shapes.of_mesh[mesh.level.finer]].level_triangles = triangle_count(mesh);
    }
}

// Joins those of `neighbours` that have a position in common.
void join_touching(const Scene& scene, const std::vector<Shape>& shapes, const std::vector<uint32_t>& neighbours,
                   DisjointSets& sets) {
    std::vector<std::pair<const Vec3*, uint32_t>> vertices;
    for (const uint32_t shape : neighbours) {
        for (const Primitive& primitive : scene.meshes[shapes[shape].mesh].primitives) {
            for (const Vec3& position : primitive.positions) vertices.emplace_back(&position, shape);
        }
    }
    const Numbering places = number_distinct(vertices.size(), [&](uint32_t i) { return *vertices[i].first; });
    const auto first_at = [&](size_t i) { return vertices[places.firsts[places.numbers[i]]].second; };
    std::vector<bool> is_shared(places.count());
    for (size_t i = 0; i < vertices.size(); i++) {
        if (shapes[vertices[i].second].full_mesh != shapes[first_at(i)].full_mesh) is_shared[places.numbers[i]] = true;
    }
    for (size_t i = 0; i < vertices.size(); i++) {
        if (is_shared[places.numbers[i]]) sets.join(vertices[i].second, first_at(i));
    }
}

std::vector<std::vector<uint32_t>> find_families(const Scene& scene, const std::vector<Shape>& shapes) {
    std::vector<std::pair<const Mat4*, uint32_t>> uses;
    for (uint32_t shape = 0; shape < shapes.size(); shape++) {
        for (const Instance& instance : shapes[shape].instances) uses.emplace_back(&instance.world, shape);
    }
    const Numbering transforms = number_distinct(uses.size(), [&](uint32_t i) { return *uses[i].first; });
    std::vector<std::vector<uint32_t>> neighbourhoods(transforms.count());
    for (size_t i = 0; i < uses.size(); i++) {
        std::vector<uint32_t>& neighbours = neighbourhoods[transforms.numbers[i]];
        if (neighbours.empty() || neighbours.back() != uses[i].second) neighbours.push_back(uses[i].second);
    }
    std::ranges::sort(neighbourhoods);
    neighbourhoods.erase(std::unique(neighbourhoods.begin(), neighbourhoods.end()), neighbourhoods.end());

    DisjointSets sets(shapes.size());
    for (const std::vector<uint32_t>& neighbours : neighbourhoods) {
        if (neighbours.size() > 1) join_touching(scene, shapes, neighbours, sets);
    }
    const Numbering numbering = sets.number();
    std::vector<std::vector<uint32_t>> families(numbering.count());
    for (uint32_t shape = 0; shape < shapes.size(); shape++) families[numbering.numbers[shape]].push_back(shape);
    return families;
}

}  // namespace

bool same_layout(const Primitive& a, const Primitive& b) { return layout_of(a) == layout_of(b); }

Shapes find_shapes(const Selection& selection) {
    const std::vector<Mesh>& meshes = selection.scene.meshes;
    Shapes shapes;
    std::unordered_map<uint64_t, std::vector<int>> by_hash;
    for (size_t mesh = 0; mesh < meshes.size(); mesh++) {
        std::vector<PrimitiveGroup> groups = group_primitives(meshes[mesh], selection.merges_primitives);
        shapes.of_mesh.push_back(-1);
        if (groups.empty()) continue;
        std::vector<int>& alike = by_hash[meshes.size() > 1 ? hash_of_geometry(meshes[mesh]) : 0];
        const auto equal = std::ranges::find_if(alike, [&](int index) {
            const Shape& shape = shapes.list[index];
            return shape.groups == groups && selection.traits[shape.mesh] == selection.traits[mesh] &&
                   same_geometry(meshes[shape.mesh], meshes[mesh]);
        });
        shapes.of_mesh.back() = equal == alike.end() ? int(shapes.list.size()) : *equal;
        if (equal != alike.end()) continue;
        alike.push_back(int(shapes.list.size()));
        shapes.list.push_back({int(mesh), std::move(groups)});
    }
    gather_instances(selection, shapes);
    link_levels(selection, shapes);
    shapes.families = find_families(selection.scene, shapes.list);
    return shapes;
}

}  // namespace packer
