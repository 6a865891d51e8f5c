#include "lib/mesh/attributes/plan.h"

#include <algorithm>

#include "formats/codec/attributes/attributes.h"
#include "lib/mesh/attributes/choose_directions.h"

namespace packer {

struct PlannedLayer {
    pk::attributes::Layer header = {};  // without pointers
    std::string name;
    std::vector<uint8_t> seams;
    std::vector<int32_t> rows;
};

struct PlannedLayers {
    std::vector<PlannedLayer> list;
    float cell = 1;
};

namespace {

using namespace pk::attributes;
using Seams = std::vector<uint8_t>;

// Goes through the decoder's steps, as directions are rebuilt from what the decoder will have.
class LayerPlanner {
public:
    LayerPlanner(const QuantisedAttributes& attributes, const pk::Surface& surface, float cell,
                 std::span<const uint32_t> corner_sources, Profile profile)
        : attributes_(attributes),
          memory_(pk::all_stages),
          corners_{surface, memory_.keep<Corner>(surface.corner_count)},
          cell_(cell),
          sources_(corner_sources),
          profile_(profile),
          seams_so_far_(surface.corner_count) {
        link_corners<false>(corners_);
        layers_.reserve(attributes.list.size());
    }

    PlannedLayer plan(const QuantisedAttribute& attribute) {
        Layer& layer = layers_.emplace_back();
        layer.attribute = {
            nullptr,         "", pk_semantic(attribute.semantic), attribute.type, attribute.width, attribute.set,
            attribute.target};
        layer.divisor = attribute.is_direction() ? direction_divisor(attributes_.normal_error) : attribute.divisor;
        layer.step = attribute.step;
        PlannedLayer planned;
        choose_wedges(layer, planned.seams);

        planned.rows.resize(size_t(layer.wedges.end) * (layer.width() + 1));
        layer.rows = planned.rows.data();
        if (attribute.is_direction()) {
            layer.directions = memory_.keep<Direction>(layer.wedges.end);
            choose_directions(corners_, layer, earlier_, cell_, wanted_directions(attribute, layer.wedges),
                              attributes_.normal_error, profile_);
            earlier_.add(layer);
        } else {
            for (uint32_t wedge = 1; wedge < layer.wedges.end; wedge++) {
                std::ranges::copy(attribute.row(sources_[layer.wedges.firsts[wedge]]), layer.row(wedge));
            }
            if (attribute.semantic <= Semantic::uv) restore_layer(memory_, corners_, layer, earlier_, cell_);
        }
        planned.header = {layer.attribute, layer.divisor, layer.step, layer.usual_axis, layer.wedge_source};
        planned.name = attribute.name;
        return planned;
    }

private:
    // The attributes that must not change within a wedge of the latest layer. Joints go with their weights, and an
    // offset from a direction needs that direction.
    std::vector<const QuantisedAttribute*> tied_attributes() const {
        const QuantisedAttribute* attribute = &attributes_.list[layers_.size() - 1];
        if (attribute->semantic == Semantic::joints) return {attribute, attribute + 1};
        if (!attribute->is_direction()) return {attribute};
        return {attribute, &*std::ranges::find(attributes_.list, attribute->semantic, &QuantisedAttribute::semantic)};
    }

    bool same_at(uint32_t a, uint32_t b) const {
        return sources_[a] == sources_[b] || std::ranges::all_of(tied_, [&](const QuantisedAttribute* attribute) {
                   return std::ranges::equal(attribute->row(sources_[a]), attribute->row(sources_[b]));
               });
    }

    bool is_constant_on(const Wedges& wedges) const {
        for (uint32_t corner = 0; corner < corners_.corner_count; corner++) {
            if (!same_at(corner, wedges.firsts[wedges.of_corners[corner]])) return false;
        }
        return true;
    }

    Seams find_seams() const {
        Seams seams(corners_.corner_count);
        for (uint32_t corner = 0; corner < corners_.corner_count; corner++) {
            const uint32_t twin = corners_[corner].twin;
            seams[corner] =
                twin != pk::none && !(same_at(corner, corners_[twin].next) && same_at(twin, corners_[corner].next));
        }
        return seams;
    }

    // Seams cost bits, and finding wedges costs time, so those of earlier layers serve if they are hardly more.
    void choose_wedges(Layer& layer, Seams& own) {
        tied_ = tied_attributes();
        const bool floods = layer.floods_islands(profile_ == Profile::min);
        if (layer.is_weights()) return borrow_wedges(layer, 1);
        if (!seamless_.end) find_wedges(memory_, corners_, nullptr, false, seamless_);
        const bool seamless = !corners_.twins || is_constant_on(seamless_);
        const auto mark = memory_.mark();
        Wedges needed = seamless_;
        if (!seamless) own = find_seams(), find_wedges(memory_, corners_, own.data(), floods, needed);
        const auto serves = [&](const Wedges& wedges) {
            const uint32_t spare = layer.is_morph() && layer.is_direction() ? needed.end : needed.end / needless_wedges;
            return wedges.end <= needed.end + (seamless ? 0 : spare) && (!corners_.twins || is_constant_on(wedges));
        };

        const size_t most_back = std::min(layers_.size() - 1, farthest_borrowed);
        for (size_t back = 1; back <= most_back; back++) {
            const Layer& earlier = *(&layer - back);
            if (seamless && earlier.wedges.of_corners != seamless_.of_corners) continue;
            if (!serves(earlier.wedges)) continue;
            own.clear();
            memory_.release(mark);
            return borrow_wedges(layer, back);
        }
        layer.wedges = needed;
        layer.wedge_source = seamless ? no_seams : own_seams;
        if (seamless) return;
        if (std::ranges::equal(own, seams_so_far_, std::less_equal())) {
            Wedges of_all = {};
            find_wedges(memory_, corners_, seams_so_far_.data(), floods, of_all);
            if (serves(of_all)) {
                layer.wedges = of_all;
                layer.wedge_source = all_seams;
                own.clear();
                return;
            }
        }
        std::ranges::transform(seams_so_far_, own, seams_so_far_.begin(), std::bit_or());
    }

    static void borrow_wedges(Layer& layer, size_t back) {
        layer.wedges = (&layer - back)->wedges;
        layer.wedge_source = all_seams + uint32_t(back);
    }

    std::vector<WantedDirection> wanted_directions(const QuantisedAttribute& attribute, const Wedges& wedges) const {
        std::vector<WantedDirection> wanted(wedges.end);
        for (uint32_t wedge = 1; wedge < wedges.end; wedge++) {
            const uint32_t vertex = sources_[wedges.firsts[wedge]];
            wanted[wedge] = {attribute.vector(vertex) / double(direction_scale),
                             attribute.width > 3 && attribute.row(vertex)[3] != 0};
        }
        return wanted;
    }

    static constexpr size_t farthest_borrowed = 6;
    static constexpr uint32_t needless_wedges = 100;  // one in so many costs less than seams do

    const QuantisedAttributes& attributes_;
    Writer memory_;
    Corners corners_;
    float cell_;
    std::span<const uint32_t> sources_;
    Profile profile_;
    Wedges seamless_ = {};
    Seams seams_so_far_;
    std::vector<Layer> layers_;
    EarlierLayers earlier_;
    std::vector<const QuantisedAttribute*> tied_;
};

void add_stages(const QuantisedAttribute& attribute, pk::Stages& stages) {
    stages.add(pk::MeshStage::attributes);
    if (attribute.is_direction()) stages.add(pk::MeshStage::normals);
    if (attribute.semantic == Semantic::tangent) stages.add(pk::MeshStage::tangents);
    if (attribute.semantic == Semantic::weights) stages.add(pk::MeshStage::skins);
    if (attribute.semantic == Semantic::custom) stages.add(pk::MeshStage::custom_attributes);
    if (attribute.target >= 0) stages.add(pk::MeshStage::morphs);
}

template <class Coder>
void write_layers(Coder& writer, const PlannedLayers& planned, const pk::Surface& surface) {
    if (!writer.template uses<pk::MeshStage::attributes>()) return;
    const uint32_t count = writer.number(header_stream, uint32_t(planned.list.size()));
    if (count == 0) return;
    std::vector<PlannedLayer> copies = planned.list;  // a bitstream stores what it codes
    std::vector<Layer> layers(1);
    for (PlannedLayer& copy : copies) {
        Layer& layer = layers.emplace_back(copy.header);
        layer.attribute.name = copy.name.c_str();
        layer.seams = copy.seams.data();
        layer.rows = copy.rows.data();
    }
    const auto mark = writer.mark();
    LayerCoder<Coder>(writer, surface, planned.cell).code(layers.data(), count + 1, INT32_MAX);
    writer.release(mark);
}

}  // namespace

AttributePlan plan_attributes(const QuantisedAttributes& attributes, const pk::Surface& surface, float cell,
                              std::span<const uint32_t> corner_sources, const Encoding& encoding) {
    const auto layers = std::make_shared<PlannedLayers>();
    layers->cell = cell;
    AttributePlan plan = {{}, layers};
    if (attributes.list.empty() || surface.corner_count == 0) return plan;
    LayerPlanner planner(attributes, surface, cell, corner_sources, encoding.profile);
    for (const QuantisedAttribute& attribute : attributes.list) {
        layers->list.push_back(planner.plan(attribute));
        add_stages(attribute, plan.stages);
    }
    const bool has_values = !std::ranges::all_of(attributes.list, &QuantisedAttribute::is_direction);
    if (has_values && encoding.profile == Profile::min && encoding.allowed.has(pk::MeshStage::affine_fit))
        plan.stages.add(pk::MeshStage::affine_fit);
    return plan;
}

void write_attributes(RangeWriter& writer, const AttributePlan& plan, const pk::Surface& surface) {
    write_layers(writer, *plan.layers, surface);
}

void write_attributes(StreamWriter& writer, const AttributePlan& plan, const pk::Surface& surface) {
    write_layers(writer, *plan.layers, surface);
}

}  // namespace packer
