#include "lib/mesh/attributes/plan.h"

#include <algorithm>
#include <deque>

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

class LayerPlanner {
public:
    LayerPlanner(const pk::Surface& surface, float cell, std::span<const uint32_t> corner_sources,
                 const Encoding& encoding)
        : memory_(pk::all_stages),
          corners_(link_corners(memory_, surface)),
          cell_(cell),
          sources_(corner_sources),
          encoding_(encoding),
          seamless_(find_wedges(memory_, corners_, nullptr, Order::by_face)) {}

    PlannedLayer plan(const QuantisedAttribute& attribute, double normal_error) {
        Layer& layer = layers_.emplace_back(describe(attribute));
        if (layer.is_direction()) layer.divisor = direction_divisor(normal_error);
        links_.connect(layer);
        PlannedLayer planned;
        choose_seams(attribute, layer, planned.seams);

        const size_t size = size_t(layer.wedges.end) * layer.width;
        layer.rows = memory_.keep<int32_t>(size);
        if (layer.is_direction()) {
            layer.directions = memory_.keep<Real3>(layer.wedges.end);
            choose_directions(corners_, layer, cell_, wanted_directions(attribute, layer.wedges), normal_error,
                              encoding_.profile == Profile::fast);
        } else {
            for (uint32_t wedge = 1; wedge < layer.wedges.end; wedge++) {
                std::ranges::copy(attribute.row(sources_[layer.wedges.firsts[wedge]]), layer.row(wedge));
            }
        }
        planned.header = {layer.attribute, layer.kind,       layer.width, layer.divisor,
                          layer.step,      layer.usual_axis, layer.seams};
        planned.name = attribute.name;
        planned.rows.assign(layer.rows, layer.rows + size);
        return planned;
    }

private:
    static Layer describe(const QuantisedAttribute& attribute) {
        const uint32_t width = attribute.semantic == Semantic::weights ? attribute.width / 2 : attribute.width;
        Layer layer = {
            {nullptr, "", pk_semantic(attribute.semantic), attribute.type, width, attribute.set, attribute.target}};
        layer.divisor = attribute.divisor;
        layer.step = attribute.step;
        classify(layer);
        return layer;
    }

    bool same_at(const QuantisedAttribute& attribute, uint32_t a, uint32_t b) const {
        return sources_[a] == sources_[b] || std::ranges::equal(attribute.row(sources_[a]), attribute.row(sources_[b]));
    }

    std::vector<uint8_t> seams_of(const QuantisedAttribute& attribute) const {
        std::vector<uint8_t> seams(corners_.corner_count);
        for (uint32_t corner = 0; corner < corners_.corner_count; corner++) {
            const uint32_t twin = corners_.twins[corner];
            seams[corner] = twin == pk::none || twin == corner || !same_at(attribute, corner, corners_.next[twin]) ||
                            !same_at(attribute, twin, corners_.next[corner]);
        }
        return seams;
    }

    bool is_seamless(const QuantisedAttribute& attribute) const {
        for (uint32_t corner = 0; corner < corners_.corner_count; corner++) {
            if (!same_at(attribute, corner, seamless_.firsts[seamless_.of_corners[corner]])) return false;
        }
        return true;
    }

    // The seams of the layers before are free. They serve if they include this one's and add few wedges.
    bool can_borrow_seams(const Layer& layer, const std::vector<uint8_t>& seams) const {
        if (all_seams_.empty() || layer.kind == Kind::uv) return false;
        size_t own = 0, needless = 0;
        for (size_t corner = 0; corner < seams.size(); corner++) {
            if (seams[corner] > all_seams_[corner]) return false;
            own += seams[corner];
            needless += seams[corner] < all_seams_[corner];
        }
        return needless * 16 <= own || (layer.is_direction() && layer.is_morph());
    }

    void choose_seams(const QuantisedAttribute& attribute, Layer& layer, std::vector<uint8_t>& own_seams) {
        if (!corners_.twins || is_seamless(attribute)) {
            layer.seams = Seams::absent;
            layer.wedges = seamless_;
            return;
        }
        std::vector<uint8_t> seams = seams_of(attribute);
        if (can_borrow_seams(layer, seams)) {
            if (!of_all_.end) of_all_ = find_wedges(memory_, corners_, all_seams_.data(), Order::by_face);
            layer.seams = Seams::of_all_before;
            layer.wedges = of_all_;
            return;
        }
        all_seams_.resize(seams.size());
        std::ranges::transform(all_seams_, seams, all_seams_.begin(), std::bit_or());
        of_all_.end = 0;
        own_seams = std::move(seams);
        layer.seams = Seams::own;
        layer.wedges = find_wedges(memory_, corners_, own_seams.data(), layer.order());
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

    Writer memory_;
    Corners corners_;
    float cell_;
    std::span<const uint32_t> sources_;
    Encoding encoding_;
    Wedges seamless_, of_all_ = {};
    std::vector<uint8_t> all_seams_;
    std::deque<Layer> layers_;
    Sources links_;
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
    std::vector<Layer> layers;
    for (PlannedLayer& copy : copies) {
        Layer& layer = layers.emplace_back(copy.header);
        layer.attribute.name = copy.name.c_str();
        layer.wedges.seams = copy.seams.data();
        layer.rows = copy.rows.data();
    }
    const auto mark = writer.mark();
    const Corners corners = link_corners(writer, surface);
    WedgeFinder<Coder> finder(writer, corners);
    code_layers(writer, corners, finder, layers.data(), count, planned.cell, INT32_MAX);
    writer.release(mark);
}

}  // namespace

AttributePlan plan_attributes(const QuantisedAttributes& attributes, const pk::Surface& surface, float cell,
                              std::span<const uint32_t> corner_sources, const Encoding& encoding) {
    const auto layers = std::make_shared<PlannedLayers>();
    layers->cell = cell;
    AttributePlan plan = {{}, layers};
    if (attributes.list.empty() || surface.corner_count == 0) return plan;
    LayerPlanner planner(surface, cell, corner_sources, encoding);
    for (const QuantisedAttribute& attribute : attributes.list) {
        layers->list.push_back(planner.plan(attribute, attributes.normal_error));
        add_stages(attribute, plan.stages);
    }
    return plan;
}

void write_attributes(RangeWriter& writer, const AttributePlan& plan, const pk::Surface& surface) {
    write_layers(writer, *plan.layers, surface);
}

void write_attributes(StreamWriter& writer, const AttributePlan& plan, const pk::Surface& surface) {
    write_layers(writer, *plan.layers, surface);
}

}  // namespace packer
