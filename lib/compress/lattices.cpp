#include "lib/compress/lattices.h"

#include <fmt/format.h>

#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <numeric>
#include <set>

#include "lib/compress/short_numbers.h"
#include "lib/scene/vectors.h"

namespace packer::compress {
namespace {

class MeshGroups {
public:
    explicit MeshGroups(size_t count) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

    void join(size_t a, size_t b) { leaders_[leader(a)] = leader(b); }

    std::map<size_t, std::vector<size_t>> by_leader() {
        std::map<size_t, std::vector<size_t>> groups;
        for (size_t mesh = 0; mesh < leaders_.size(); mesh++) groups[leader(mesh)].push_back(mesh);
        return groups;
    }

private:
    size_t leader(size_t mesh) {
        while (leaders_[mesh] != mesh) mesh = leaders_[mesh] = leaders_[leaders_[mesh]];
        return mesh;
    }

    std::vector<size_t> leaders_;
};

void join_at_vertices(const Scene& scene, const std::set<size_t>& meshes, MeshGroups& groups) {
    std::map<std::array<double, 3>, size_t> owners;
    for (const size_t mesh : meshes) {
        for (const Primitive& primitive : scene.meshes[mesh].primitives) {
            for (const Vec3& at : primitive.positions)
                groups.join(mesh, owners.try_emplace({at.x, at.y, at.z}, mesh).first->second);
        }
    }
}

MeshGroups group_meshes(const Scene& scene, std::span<const MeshSteps> steps) {
    MeshGroups groups(scene.meshes.size());
    std::map<int, size_t> mesh_of_skin;
    std::map<std::vector<double>, std::set<size_t>> by_matrix;
    for (const Instance& instance : instances_of(scene)) {
        const double* matrix = glm::value_ptr(instance.world);
        by_matrix[{matrix, matrix + 16}].insert(instance.mesh);
        const int skin = instance.node < 0 ? -1 : scene.nodes[instance.node].skin;
        if (skin >= 0) groups.join(instance.mesh, mesh_of_skin.try_emplace(skin, instance.mesh).first->second);
    }
    std::set<std::set<size_t>> placed_alike;
    for (const auto& [matrix, meshes] : by_matrix) {
        if (meshes.size() > 1 && placed_alike.insert(meshes).second) join_at_vertices(scene, meshes, groups);
    }
    for (size_t mesh = 0; mesh < steps.size(); mesh++) {
        if (steps[mesh].finer >= 0) groups.join(mesh, steps[mesh].finer);
    }
    return groups;
}

// The thickness of a volume is in its mesh's own units, which a scaled lattice would change.
bool has_volume(const Json& json, size_t mesh) {
    const auto is_volume = [&](const Json& user) {
        return user.contains("material") && list_in(json["materials"][user["material"].get<size_t>()], "extensions")
                                                .contains("KHR_materials_volume");
    };
    return std::ranges::any_of(json["meshes"][mesh]["primitives"], [&](const Json& primitive) {
        const Json& mappings = list_in(list_in(list_in(primitive, "extensions"), "KHR_materials_variants"), "mappings");
        return is_volume(primitive) || std::any_of(mappings.begin(), mappings.end(), is_volume);
    });
}

Cells joined_cells(const Scene& scene, std::span<const MeshSteps> steps, std::span<const size_t> meshes) {
    Cells cells = {INFINITY, 0};
    for (const size_t mesh : meshes) {
        cells.finest = std::min(cells.finest, steps[mesh].cells.finest);
        cells.coarsest = std::max(cells.coarsest, steps[mesh].cells.coarsest);
    }
    if (cells.finest == cells.coarsest) return cells;
    for (const size_t mesh : meshes) {
        for (const Primitive& primitive : scene.meshes[mesh].primitives) {
            for (const Vec3& at : primitive.positions) {
                double& least = cells.by_position.try_emplace({at.x, at.y, at.z}, INFINITY).first->second;
                least = std::min(least, steps[mesh].cells.at(at));
            }
        }
    }
    return cells;
}

// A vertex, or where a morph target puts it.
struct Point {
    Vec3 position, offset;
    double cell;
};

void add_points(const Mesh& mesh, const Cells& cells, std::vector<Point>& points) {
    for (const Primitive& primitive : mesh.primitives) {
        for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
            const Vec3& position = primitive.positions[vertex];
            const double cell = cells.at(position);
            points.push_back({position, Vec3(0), cell});
            for (const Attribute& offsets : primitive.attributes) {
                if (offsets.semantic == Semantic::position && vec3_at(offsets, vertex) != Vec3(0))
                    points.push_back({position, vec3_at(offsets, vertex), cell});
            }
        }
    }
}

Vec3 nearest_steps(const Lattice& lattice, const Point& point) {
    const Vec3 exact = (point.position + point.offset - lattice.origin) / lattice.step;
    const double tolerance = lattice.share * error_of_cell(point.cell) / lattice.step;
    for (int power = int(std::lround(std::log2(point.cell / lattice.step))); power > 0; power--) {
        const double grain = std::ldexp(1, power);
        const Vec3 rounded = glm::round(exact / grain) * grain;
        if (glm::distance(rounded, exact) <= tolerance) return rounded;
    }
    return glm::round(exact);
}

double commonest_cell(std::span<const Point> points) {
    std::map<double, size_t> counts;
    for (const Point& point : points) counts[point.cell]++;
    return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
}

// A plane, below all points, of the grid on which most of those with this cell lie. The file's own anchor does not tell
// it, as pieces may be shifted, and a mesh that is far from the origin has been centred since.
double grid_origin(std::span<const Point> points, int axis, double cell) {
    constexpr size_t bins = 64;
    std::array<size_t, bins> counts{};
    std::array<double, bins> nearest_zero{};  // floats are finest there
    double lowest = INFINITY;
    for (const Point& point : points) {
        const double value = point.position[axis], phase = value / cell - std::floor(value / cell);
        lowest = std::min(lowest, value);
        if (point.cell != cell || point.offset != Vec3(0)) continue;
        const size_t bin = size_t(std::lround(phase * bins)) % bins;
        if (counts[bin]++ == 0 || std::abs(value) < std::abs(nearest_zero[bin])) nearest_zero[bin] = value;
    }
    const double plane = nearest_zero[size_t(std::ranges::max_element(counts) - counts.begin())];
    return plane + std::floor((lowest - plane) / cell + 1.0 / bins) * cell;
}

// The commonest grid, halved until it also holds finer parts, and pieces that were turned or shifted off theirs.
Lattice fit_lattice(std::span<const Point> points, Lattice lattice) {
    constexpr double most_steps = (1 << 23) - 2, digits_kept = 1.0 / 1024;
    const double cell = commonest_cell(points), noise = digits_kept * lattice.cells->finest;
    if (lattice.is_scaled) {
        for (int axis = 0; axis < 3; axis++)
            lattice.origin[axis] = shortest_within(grid_origin(points, axis, cell), noise);
    }
    double reach = cell;
    for (const Point& point : points) {
        const Vec3 far = glm::max(glm::abs(point.position - lattice.origin), glm::abs(point.offset));
        reach = std::max({reach, far.x, far.y, far.z});
    }
    const auto holds = [&](const Point& point) {
        return glm::distance(lattice.origin + lattice.step * nearest_steps(lattice, point),
                             point.position + point.offset) <= lattice.share * error_of_cell(point.cell);
    };
    lattice.step =
        lattice.is_scaled ? shortest_within(cell, noise * cell / reach) : std::exp2(std::floor(std::log2(cell)));
    for (; reach <= most_steps * lattice.step; lattice.step /= 2) {
        if (std::ranges::all_of(points, holds)) return lattice;
    }
    return {};
}

Json json_of(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

Column bind_column(const Skin& skin, const Lattice& lattice) {
    const Mat4 scaling =
        lattice.is_scaled ? to_matrix({.translation = lattice.origin, .scale = Vec3(lattice.step)}) : Mat4(1);
    Rows rows = {16};
    for (const Mat4& bind : skin.inverse_binds) {
        const Mat4 scaled = bind * scaling;
        rows.values.insert(rows.values.end(), glm::value_ptr(scaled), glm::value_ptr(scaled) + 16);
    }
    return plain_column(rows, Component::float32);
}

// Returns the child.
size_t move_mesh_to_child(Json& nodes, size_t node, const Lattice& lattice) {
    Json child = {{"scale", json_of(Vec3(lattice.step))}};
    if (lattice.origin != Vec3(0)) child["translation"] = json_of(lattice.origin);
    for (const char* member : {"mesh", "weights"}) {
        if (nodes[node].contains(member)) child[member] = nodes[node][member];
        nodes[node].erase(member);
    }
    nodes[node]["children"].push_back(nodes.size());
    nodes.push_back(std::move(child));
    return nodes.size() - 1;
}

}  // namespace

Vec3 Lattice::steps_to(const Vec3& position, const Vec3& offset) const {
    return nearest_steps(*this, {position, offset, cells->at(position)});
}

std::vector<Lattice> choose_lattices(const Json& json, const Scene& scene, std::span<const MeshSteps> steps,
                                     double share) {
    std::vector<bool> is_shown(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh >= 0) is_shown[node.mesh] = true;
    }
    std::vector<Lattice> lattices(scene.meshes.size());
    for (const auto& [leader, meshes] : group_meshes(scene, steps).by_leader()) {
        const auto cells = std::make_shared<const Cells>(joined_cells(scene, steps, meshes));
        if (cells->finest * share == 0) continue;
        std::vector<Point> points;
        bool has_node = false, keeps_units = false;
        for (const size_t mesh : meshes) {
            add_points(scene.meshes[mesh], *cells, points);
            has_node = has_node || is_shown[mesh];
            keeps_units = keeps_units || has_volume(json, mesh);
        }
        const Lattice lattice =
            fit_lattice(points, {.is_scaled = has_node && !keeps_units, .cells = cells, .share = share});
        for (const size_t mesh : meshes) lattices[mesh] = lattice;
    }
    return lattices;
}

std::vector<size_t> place_lattices(Json& json, const Scene& scene, std::span<const Lattice> lattices,
                                   BufferWriter& writer) {
    std::vector<size_t> holders(scene.nodes.size());
    std::vector<Lattice> skin_lattices(scene.skins.size());
    for (size_t node = 0; node < holders.size(); node++) {
        const int mesh = json["nodes"][node].value("mesh", -1), skin = json["nodes"][node].value("skin", -1);
        holders[node] = node;
        if (mesh < 0 || !lattices[mesh].is_scaled) continue;
        if (skin >= 0) {
            skin_lattices[skin] = lattices[mesh];
        } else {
            holders[node] = move_mesh_to_child(json["nodes"], node, lattices[mesh]);
        }
    }
    for (size_t skin = 0; skin < scene.skins.size(); skin++) {
        json["skins"][skin]["inverseBindMatrices"] =
            writer.add_other("binds", bind_column(scene.skins[skin], skin_lattices[skin]));
    }
    if (!json.contains("animations")) return holders;
    for (Json& clip : json["animations"]) {
        for (Json& channel : clip["channels"]) {
            if (property_of(channel) != Property::weights) continue;
            channel["target"]["node"] = holders[channel["target"]["node"].get<size_t>()];
        }
    }
    return holders;
}

}  // namespace packer::compress
