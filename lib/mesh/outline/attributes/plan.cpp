#include "lib/mesh/outline/attributes/plan.h"

#include <algorithm>
#include <deque>

#include "formats/codec/attributes/attributes.h"
#include "lib/mesh/outline/attributes/choose_directions.h"
#include "lib/mesh/outline/attributes/choose_wedges.h"

namespace packer {

namespace {

using namespace pk::attributes;

// Goes through the decoder's steps, as directions are rebuilt from what the decoder will have.
class LayerPlanner {
public:
    LayerPlanner(const QuantisedAttributes& attributes, const Corners& corners, float cell,
                 std::span<const uint32_t> corner_sources, Profile profile)
        : attributes_(attributes),
          corners_(corners),
          cell_(cell),
          sources_(corner_sources),
          profile_(profile),
          wedges_(corners, corner_sources) {}

    PlannedLayers plan() {
        PlannedLayers planned;
        for (const QuantisedAttribute& attribute : attributes_.list) planned.list.push_back(plan_layer(attribute));
        planned.vertex_source = wedges_.vertex_source();
        planned.cell = cell_;
        return planned;
    }

private:
    PlannedLayer plan_layer(const QuantisedAttribute& attribute) {
        Layer& layer = layers_.emplace_back(header_of(attribute));
        WedgeChoice choice = wedges_.choose(tied_to(attribute), layer.floods_islands(profile_ == Profile::min));
        layer.wedge_source = choice.source;
        PlannedLayer planned = {layer, attribute.name, std::move(choice.seams)};
        layer.wedges = choice.wedges;
        planned.rows.resize(size_t(layer.wedges.end) * (layer.width() + 1));
        layer.rows = planned.rows.data();

        if (attribute.is_direction()) {
            layer.directions = memory_.keep<Direction>(layer.wedges.end);
            choose_directions(corners_, layer, earlier_, cell_, wanted_directions(attribute, layer.wedges),
                              attributes_.normal_error, profile_);
            planned.header.usual_axis = layer.usual_axis;
            earlier_.add(layer);
            return planned;
        }
        for (uint32_t wedge = 1; wedge < layer.wedges.end; wedge++) {
            std::ranges::copy(attribute.row(sources_[layer.wedges.firsts[wedge]]), layer.row(wedge));
        }
        const bool shapes_directions = attribute.semantic == Semantic::position || attribute.semantic == Semantic::uv;
        if (shapes_directions) restore_layer(memory_, corners_, layer, earlier_, cell_);
        return planned;
    }

    Layer header_of(const QuantisedAttribute& attribute) const {
        Layer layer = {};
        layer.attribute.semantic = pk_semantic(attribute.semantic);
        layer.attribute.type = attribute.type;
        layer.attribute.width = attribute.width;
        layer.attribute.set = attribute.set;
        layer.attribute.target = attribute.target;
        layer.divisor = attribute.is_direction() ? direction_divisor(attributes_.normal_error) : attribute.divisor;
        layer.step = attribute.step;
        if (attribute.is_srgb) layer.is_srgb = 1;
        return layer;
    }

    // Joints share their wedges with the weights after them, and an offset from a direction needs that direction.
    WedgeChooser::Tied tied_to(const QuantisedAttribute& attribute) const {
        if (attribute.semantic == Semantic::joints) return {&attribute, &attribute + 1};
        if (!attribute.is_direction() || attribute.target < 0) return {&attribute};
        return {&attribute, &*std::ranges::find(attributes_.list, attribute.semantic, &QuantisedAttribute::semantic)};
    }

    std::vector<WantedDirection> wanted_directions(const QuantisedAttribute& attribute, const Wedges& wedges) const {
        std::vector<WantedDirection> wanted(wedges.end);
        for (uint32_t wedge = 1; wedge < wedges.end; wedge++) {
            const uint32_t vertex = sources_[wedges.firsts[wedge]];
            wanted[wedge] = {attribute.vector(vertex) / double(direction_scale),
                             attribute.width > handedness_column && attribute.row(vertex)[handedness_column] != 0};
        }
        return wanted;
    }

    const QuantisedAttributes& attributes_;
    const Corners& corners_;
    float cell_;
    std::span<const uint32_t> sources_;
    Profile profile_;
    WedgeChooser wedges_;
    Writer memory_{pk::all_stages};
    std::deque<Layer> layers_;
    EarlierLayers earlier_;
};

}  // namespace

pk::Stages stages_of_attributes(const QuantisedAttributes& attributes) {
    pk::Stages stages;
    for (const QuantisedAttribute& attribute : attributes.list) {
        stages.add(pk::MeshStage::attributes);
        if (attribute.is_direction()) stages.add(pk::MeshStage::normals);
        if (attribute.semantic == Semantic::tangent) stages.add(pk::MeshStage::tangents);
        if (attribute.semantic == Semantic::weights) stages.add(pk::MeshStage::skins);
        if (attribute.semantic == Semantic::custom) stages.add(pk::MeshStage::custom_attributes);
        if (attribute.is_srgb) stages.add(pk::MeshStage::srgb_colors);
        if (attribute.target >= 0) stages.add(pk::MeshStage::morphs);
    }
    return stages;
}

AttributePlan plan_attributes(const QuantisedAttributes& attributes, const pk::Surface& surface, float cell,
                              std::span<const uint32_t> corner_sources, const Encoding& encoding) {
    if (attributes.list.empty() || surface.corner_count == 0) return {{}, std::make_shared<PlannedLayers>()};
    std::vector<Corner> links(surface.corner_count);
    const Corners corners = {surface, links.data()};
    link_corners<false>(corners);
    LayerPlanner planner(attributes, corners, cell, corner_sources, encoding.profile);
    AttributePlan plan = {stages_of_attributes(attributes), std::make_shared<PlannedLayers>(planner.plan())};
    const auto can_be_fitted = [](const QuantisedAttribute& each) {
        return !each.is_direction() && each.type == PK_FLOAT;
    };
    if (encoding.profile == Profile::min && encoding.allowed.has(pk::MeshStage::affine_fit) &&
        std::ranges::any_of(attributes.list, can_be_fitted))
        plan.stages.add(pk::MeshStage::affine_fit);
    return plan;
}

}  // namespace packer
