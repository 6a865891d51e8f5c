#include "lib/compress/told_steps.h"

#include <glm/gtc/type_ptr.hpp>

#include "formats/codec/mesh/placements.h"
#include "formats/codec/mesh/vertices.h"
#include "formats/runtime/reader.h"

namespace packer::compress {
namespace {

struct HeardStep {
    pk::Topic topic;
    uint32_t index;
    double step;
};

struct HeardItem {
    std::vector<HeardStep> steps;
    size_t batch_start = 0;  // among the steps
    size_t lists = 0;
    std::vector<std::pair<Vec3, double>> cells;  // of each vertex
};

double scale_of(const pk::GridTransform& motion) {
    return motion.turn_bits ? 1 - std::ldexp(motion.shrink, -int(motion.turn_bits)) : 1;
}

// For each point of a batch, its part's step in cells. A copy has that of its original, and a step shrinks with its
// component. Empty if it cannot be told.
std::vector<double> steps_of_points(std::vector<double> steps, const pk::BatchOutcome& batch) {
    if (steps.empty() || batch.is_subdivided) return {};
    std::vector<pk::SurfaceRange> components(batch.placements.count ? pk::list_components(batch.surface, nullptr) : 0);
    if (!components.empty()) pk::list_components(batch.surface, components.data());
    pk::Placement action = {pk::Placement::move};
    for (const pk::Placement& placement : std::span(batch.placements.list, batch.placements.count)) {
        if (placement.kind != pk::Placement::as_before) action = placement;
        if (placement.component >= components.size()) return {};
        const auto& [first, size] = components[placement.component];
        if (size_t{first.vertices} + size.vertices > steps.size()) return {};
        std::span own = std::span(steps).subspan(first.vertices, size.vertices);
        if (action.kind == pk::Placement::copy && !own.empty()) {
            steps.insert(steps.end(), size.vertices, std::ranges::min(own));
            own = std::span(steps).last(size.vertices);
        }
        for (double& step : own) step *= std::abs(scale_of(action.motion));
    }
    return steps.size() == batch.surface.vertex_count ? steps : std::vector<double>();
}

void hear_batch(HeardItem& item, const pk::BatchOutcome& batch) {
    std::vector<double> coded;
    double morph_step = INFINITY;
    for (const auto& [topic, index, step] : std::span(item.steps).subspan(item.batch_start)) {
        if (topic == pk::Topic::positions) coded.insert(coded.end(), index, step);
        if (topic == pk::Topic::morphs) morph_step = std::min(morph_step, step);
    }
    const double finest = coded.empty() ? 1 : std::ranges::min(coded);
    const std::vector<double> steps = steps_of_points(std::move(coded), batch);
    const float* positions = static_cast<const float*>(batch.vertices.attributes->values);
    for (size_t vertex = 0; vertex < batch.vertices.count; vertex++) {
        const double cell = batch.cell * (steps.empty() ? finest : steps[batch.vertices.point_of(vertex)]);
        item.cells.emplace_back(glm::make_vec3(positions + 3 * vertex), std::min(cell, morph_step));
    }
    item.batch_start = item.steps.size();
    item.lists += batch.is_list;
}

struct StepMeter : pk_meter {
    StepMeter() : pk_meter{} {
        account = [](pk_meter* meter, pk::Topic topic, uint32_t index, size_t, uint32_t) {
            if (topic == pk::Topic::item) static_cast<StepMeter*>(meter)->item = index;
        };
        note_step = [](pk_meter* meter, pk::Topic topic, uint32_t index, double step) {
            item_of(meter).steps.push_back({topic, index, std::isfinite(step) ? std::abs(step) : 0});
        };
        note_batch = [](pk_meter* meter, const pk::BatchOutcome& batch) { hear_batch(item_of(meter), batch); };
    }

    static HeardItem& item_of(pk_meter* meter) {
        StepMeter& self = *static_cast<StepMeter*>(meter);
        return self.heard[self.item];
    }

    uint32_t item = 0;
    std::map<uint32_t, HeardItem> heard;
};

// The default keeps layers apart however close they lie, with cells as fine as floats. A viewer's own arithmetic blurs
// those, so in a mesh with coarser parts they count as this share of its largest coordinate.
Cells cells_of(std::span<const std::pair<Vec3, double>> vertices) {
    constexpr double blurred_share = 0x1p-17;
    Cells cells;
    double reach = 0;
    for (const auto& [position, cell] : vertices) {
        reach = std::max({reach, std::abs(position.x), std::abs(position.y), std::abs(position.z)});
        cells.coarsest = std::max(cells.coarsest, cell);
    }
    const double blurred = std::min(cells.coarsest, blurred_share * reach);
    cells.finest = cells.coarsest;
    for (const auto& [position, cell] : vertices) cells.finest = std::min(cells.finest, std::max(cell, blurred));
    if (cells.finest == cells.coarsest) return cells;
    for (const auto& [position, cell] : vertices) {
        double& least = cells.by_position.try_emplace({position.x, position.y, position.z}, INFINITY).first->second;
        least = std::min(least, std::max(cell, blurred));
    }
    return cells;
}

MeshSteps mesh_steps(const pk_mesh& mesh, const HeardItem& heard) {
    constexpr double steepest_srgb_slope = 12.92;
    MeshSteps steps = {cells_of(heard.cells)};
    std::map<double*, double> finest;
    const auto note = [&](double& field, double step) {
        double& least = finest.try_emplace(&field, step).first->second;
        field = least = std::min(least, step);
    };
    for (const auto& [topic, index, step] : heard.steps) {
        if (topic == pk::Topic::normals || topic == pk::Topic::tangents) note(steps.direction, step);
        if (topic == pk::Topic::uvs) note(steps.uvs[index], step);
        if (topic == pk::Topic::colors) note(steps.color, index ? step / steepest_srgb_slope : step);
        if (topic == pk::Topic::skin_weights) note(steps.weight, step);
    }
    // Points and lines are always lists.
    const auto loose = std::ranges::count_if(std::span(mesh.primitives, mesh.primitive_count), [](const auto& part) {
        return part.face_size == 1 || part.face_size == 2;
    });
    steps.keeps_order = heard.lists > size_t(loose);
    return steps;
}

ClipSteps clip_steps(std::span<const HeardStep> heard) {
    const std::map<pk::Topic, Property> properties = {{pk::Topic::translation, Property::translation},
                                                      {pk::Topic::rotation, Property::rotation},
                                                      {pk::Topic::scale, Property::scale},
                                                      {pk::Topic::morph_weights, Property::weights}};
    ClipSteps steps;
    for (const auto& [topic, node, step] : heard) {
        if (properties.contains(topic)) steps[{int(node), properties.at(topic)}].push_back(step);
    }
    return steps;
}

}  // namespace

double Cells::at(const Vec3& position) const {
    const auto found = by_position.find({position.x, position.y, position.z});
    return found == by_position.end() ? finest : found->second;
}

// A step turns by twice its length, and no point is further from a hexagonal lattice than its step over root 3.
double MeshSteps::direction_error() const { return glm::degrees(2 * direction / std::numbers::sqrt3); }

ToldSteps told_steps(ByteView file) {
    StepMeter meter;
    const LoadedFile loaded(Bytes(file.begin(), file.end()), &meter);
    const pk_scene& scene = loaded.scene();
    ToldSteps told;
    std::map<uint32_t, size_t> mesh_of_item;
    std::map<const pk_attribute*, MeshSteps> by_geometry;  // a mesh that repeats another shares its arrays
    for (uint32_t index = 0; index < scene.item_count; index++) {
        const pk_item& item = scene.items[index];
        if (item.clip) told.clips.push_back(clip_steps(meter.heard[index].steps));
        if (!item.mesh) continue;
        mesh_of_item[index] = told.meshes.size();
        MeshSteps& steps = told.meshes.emplace_back();
        if (item.kind != PK_MESH) continue;
        steps = by_geometry.try_emplace(item.mesh->primitives->attributes, mesh_steps(*item.mesh, meter.heard[index]))
                    .first->second;
    }
    for (const auto& [item, mesh] : mesh_of_item) {
        const pk_level level = pk_coarser_level(&loaded.file(), &scene, item);
        if (level.item >= 0) told.meshes[mesh_of_item.at(uint32_t(level.item))].finer = int(mesh);
    }
    return told;
}

}  // namespace packer::compress
