#include <algorithm>
#include <map>
#include <utility>

#include "lib/base/parallel.h"
#include "lib/mesh/outline/geometry_plan.h"
#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// The faces whose finest corner has one step.
struct PartFaces {
    uint32_t step = 1;
    GridPolygons polygons;
    std::vector<uint32_t> batch_corners;
};

std::vector<bool> copied_points(const Batch& batch, const Instancing& instancing) {
    std::vector<bool> copied(batch.points.size());
    for (const Instancing::Action& action : instancing.actions) {
        for (const Instancing::Target& target : action.targets) {
            for (const uint32_t point : instancing.pieces[target.piece].batch_points) copied[point] = action.copies;
        }
    }
    return copied;
}

void fill_points(PartFaces& part, const Batch& batch, const Instancing& instancing) {
    const auto point_of = [&](uint32_t corner) {
        return batch.point_of_vertex[batch.whole.indices[part.batch_corners[corner]]];
    };
    Numbering own = number_distinct(part.batch_corners.size(), point_of);
    part.polygons.points.reserve(own.count());
    for (const uint32_t corner : own.firsts) {
        pk::GridPoint point =
            instancing.coded.empty() ? batch.points[point_of(corner)].rounded : instancing.coded[point_of(corner)];
        for (int32_t& value : point.axis) value /= int32_t(part.step);
        part.polygons.points.push_back(point);
    }
    part.polygons.vertices = std::move(own.numbers);
}

// Coarsest first. Copies are left out.
std::vector<PartFaces> split_by_step(const Batch& batch, std::span<const uint32_t> corner_keys,
                                     const Instancing& instancing) {
    const std::vector<bool> copied = copied_points(batch, instancing);
    std::map<uint32_t, PartFaces, std::greater<>> by_step;
    for_each_face(batch.whole, [&](std::span<const uint32_t> face) {
        if (copied[batch.point_of_vertex[face.front()]]) return;
        uint32_t step = pk::none;
        for (const uint32_t vertex : face) step = std::min(step, batch.points[batch.point_of_vertex[vertex]].step);
        PartFaces& part = by_step[step];
        part.step = step;
        for (const uint32_t& vertex : face) {
            const uint32_t corner = uint32_t(&vertex - batch.whole.indices.data());
            part.batch_corners.push_back(corner);
            if (!corner_keys.empty()) part.polygons.corner_keys.push_back(corner_keys[corner]);
        }
        part.polygons.face_starts.push_back(uint32_t(part.batch_corners.size()));
    });
    std::vector<PartFaces> parts;
    for (auto& [step, part] : by_step) fill_points(parts.emplace_back(std::move(part)), batch, instancing);
    return parts;
}

// Turns pieces into the decoder's components, and follows each corner of a copy back to the source.
class PlacementBuilder {
public:
    PlacementBuilder(const Batch& batch, const Instancing& instancing)
        : instancing_(instancing),
          piece_of_corner_(batch.whole.indices.size(), pk::none),
          own_corner_(batch.whole.indices.size()),
          components_of_piece_(instancing.pieces.size()) {
        for (uint32_t piece = 0; piece < instancing.pieces.size(); piece++) {
            const std::vector<uint32_t>& corners = instancing.pieces[piece].batch_corners;
            for (uint32_t own = 0; own < corners.size(); own++) {
                piece_of_corner_[corners[own]] = piece;
                own_corner_[corners[own]] = own;
            }
        }
    }

    // `corners` has the batch's corner for each of the surface's. False if some component is not of one piece alone.
    bool find_components(const pk::Surface& coded, std::span<const uint32_t> corners) {
        components_.resize(pk::list_components(coded, nullptr));
        pk::list_components(coded, components_.data());
        for (uint32_t component = 0; component < components_.size(); component++) {
            const pk::SurfaceRange& range = components_[component];
            const uint32_t piece = piece_of_corner_[corners[range.first.corners]];
            for (uint32_t corner = range.first.corners; corner < range.first.corners + range.size.corners; corner++) {
                if (piece_of_corner_[corners[corner]] != piece || coded.vertices[corner] < range.first.vertices)
                    return false;
            }
            if (piece != pk::none) components_of_piece_[piece].push_back(component);
        }
        return true;
    }

    std::vector<pk::Placement> list_placements() {
        std::vector<pk::Placement> placements;
        for (const Instancing::Action& action : instancing_.actions) {
            std::vector<std::pair<uint32_t, const Instancing::Target*>> sources;
            for (const Instancing::Target& target : action.targets) {
                for (const uint32_t component : components_of_piece_[target.original])
                    sources.emplace_back(component, &target);
            }
            std::ranges::stable_sort(sources, {}, [](const auto& source) { return source.first; });
            pk::Placement::Kind kind = action.copies ? pk::Placement::copy : pk::Placement::move;
            for (const auto& [component, target] : sources) {
                placements.push_back({std::exchange(kind, pk::Placement::as_before), component, action.motion});
                if (!action.copies) continue;
                components_of_piece_[target->piece].push_back(uint32_t(components_.size()));
                components_.push_back(components_[component]);
                copies_.push_back(target);
            }
        }
        return placements;
    }

    void trace_copies(const pk::Surface& placed, std::vector<uint32_t>& corners) const {
        for (size_t copy = 0; copy < copies_.size(); copy++) {
            for (uint32_t left = components_[components_.size() - copies_.size() + copy].size.corners; left > 0;
                 left--) {
                corners.push_back(copies_[copy]->corners[own_corner_[corners[placed.matches[corners.size()]]]]);
            }
        }
    }

private:
    const Instancing& instancing_;
    std::vector<uint32_t> piece_of_corner_, own_corner_;
    std::vector<std::vector<uint32_t>> components_of_piece_;
    std::vector<pk::SurfaceRange> components_;  // of a copy, only the size counts
    std::vector<const Instancing::Target*> copies_;
};

bool place_instances(GeometryPlan& plan, std::vector<uint32_t>& corners, const Batch& batch,
                     const Instancing& instancing) {
    PlacementBuilder builder(batch, instancing);
    if (!builder.find_components(plan.surface, corners)) return false;
    const std::vector<pk::Placement> placements = builder.list_placements();
    plan.placements = {uint32_t(placements.size()), instancing.fraction_bits,
                       plan.memory->keep<pk::Placement>(placements.size())};
    std::ranges::copy(placements, plan.placements.list);
    plan.surface = pk::place_components(*plan.memory, plan.surface, plan.placements);
    builder.trace_copies(plan.surface, corners);
    plan.stages.add(pk::MeshStage::instances);
    return true;
}

}  // namespace

std::optional<GeometryPlan> plan_polygons(const Batch& batch, std::span<const uint32_t> corner_keys, bool keeps_points,
                                          const Instancing& instancing, const Encoding& encoding,
                                          SurfacePlanner plan_part) {
    std::vector<PartFaces> faces = split_by_step(batch, corner_keys, instancing);
    GeometryPlan plan;
    plan.parts.resize(faces.size());
    parallel_for(faces.size(), [&](size_t part) {
        faces[part].polygons.keeps_components = !instancing.actions.empty();
        faces[part].polygons.keeps_points = keeps_points;
        plan.parts[part] = {faces[part].step, plan_part(std::exchange(faces[part].polygons, {}), encoding)};
    });

    std::vector<pk::SurfacePart> parts;
    std::vector<uint32_t> corners;
    for (size_t part = 0; part < faces.size(); part++) {
        const SurfacePlan& own = plan.parts[part].plan;
        parts.push_back({own.surface, faces[part].step});
        plan.stages.add(own.stages);
        for (uint32_t corner = 0; corner < own.surface.corner_count; corner++)
            corners.push_back(faces[part].batch_corners[own.source_corners[corner]]);
    }
    plan.surface = pk::join_parts(*plan.memory, parts.data(), uint32_t(parts.size()));
    if (!instancing.actions.empty() && !place_instances(plan, corners, batch, instancing)) return std::nullopt;
    for (uint32_t& corner : corners) corner = batch.whole.indices[corner];
    plan.corner_vertices = std::move(corners);
    return plan;
}

}  // namespace packer
