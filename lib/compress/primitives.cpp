#include "lib/compress/primitives.h"

#include <glm/gtc/type_ptr.hpp>

#include "lib/compress/directions.h"
#include "lib/compress/vertex_codec.h"

namespace packer::compress {
namespace {

Rows times(Rows rows, double factor) {
    for (double& value : rows.values) value = std::round(value * factor);
    return rows;
}

// The smaller unsigned normalised type that holds the values within `tolerance`.
std::optional<Component> fraction_type(const Rows& rows, double tolerance) {
    for (const Component component : {Component::uint8, Component::uint16}) {
        const double unit = unit_of(component);
        const auto holds = [&](double value) {
            return std::abs(std::round(std::clamp(value, 0.0, 1.0) * unit) / unit - value) <= tolerance;
        };
        if (tolerance > 0 && std::ranges::all_of(rows.values, holds)) return component;
    }
    return std::nullopt;
}

Column fraction_column(Rows rows, double tolerance) {
    const std::optional<Component> type = fraction_type(rows, tolerance);
    if (!type) return rounded_column(rows, 2 * tolerance);
    for (double& value : rows.values) value = std::clamp(value, 0.0, 1.0);
    return plain_column(times(rows, unit_of(*type)), *type, true);
}

// In integers that sum to `unit` for each vertex.
Rows whole_weights(const Rows& weights, double unit) {
    Rows whole = weights;
    for (size_t first = 0; first < whole.values.size(); first += whole.width) {
        double sum = 0, given = 0;
        for (double& weight : std::span(whole.values).subspan(first, whole.width)) {
            sum += weight;
            weight = std::round(sum * unit) - given;
            given += weight;
        }
        whole.values[first] += unit - given;
    }
    return whole;
}

class AttributeQuantiser {
public:
    explicit AttributeQuantiser(const PrimitiveJob& job) : job_(job) {
        read(job.json.at("attributes"), -1);
        const Json& targets = list_in(job.json, "targets");
        for (size_t target = 0; target < targets.size(); target++) read(targets[target], int(target));
    }

    std::span<const Rows> rows() const { return rows_; }

    QuantisedPrimitive quantise(VertexOrder order) const {
        std::map<std::string, Base> bases;
        std::vector<QuantisedPrimitive::Attribute> attributes;
        for (size_t index = 0; index < sources_.size(); index++) {
            const Source& source = sources_[index];
            Base& base = bases[source.name];
            Rows rows = order.apply(rows_[index]);
            if (source.target < 0) base.rows = rows;
            attributes.push_back({source.name, source.target,
                                  source.target < 0 ? base_column(source, base) : offset_column(source, rows, base)});
        }
        return {std::move(order), false, std::move(attributes)};
    }

private:
    struct Source {
        std::string name;
        int target;
        const Json* accessor;
    };

    // What the offsets of morph targets are added to.
    struct Base {
        Rows rows, decoded;
    };

    void read(const Json& attributes, int target) {
        for (auto member = attributes.begin(); member != attributes.end(); ++member) {
            sources_.push_back({member.key(), target, &job_.source.json().at("accessors").at(member->get<size_t>())});
            rows_.push_back(job_.source.rows(*member));
        }
    }

    Column base_column(const Source& source, Base& base) const {
        const std::string kind = kind_of(source.name);
        if (kind == "POSITION") return position_column(base.rows, nullptr);
        if (kind == "TEXCOORD") return uv_column(base.rows, set_of(source.name));
        if (kind == "COLOR") return fraction_column(base.rows, job_.share * job_.steps.color / 2);
        if (kind == "WEIGHTS") return weight_column(base.rows);
        if (kind != "NORMAL" && kind != "TANGENT") return exact_column(source, base.rows);
        Directions directions = quantise_directions(base.rows, job_.share * job_.steps.direction_error());
        base.decoded = std::move(directions.decoded);
        return std::move(directions.column);
    }

    Column offset_column(const Source& source, const Rows& offsets, const Base& base) const {
        if (source.name == "POSITION") return position_column(base.rows, &offsets);
        if (base.decoded.values.empty()) return exact_column(source, offsets);
        return quantise_direction_offsets(offsets, base.rows, base.decoded, job_.share * job_.steps.direction_error());
    }

    static Column exact_column(const Source& source, const Rows& rows) {
        const Component component = source.accessor->at("componentType");
        const bool normalized = source.accessor->value("normalized", false);
        return plain_column(normalized ? times(rows, unit_of(component)) : rows, component, normalized);
    }

    // Offsets lead from one point of the lattice to another, so that two roundings do not add up.
    Column position_column(const Rows& positions, const Rows* offsets) const {
        const Lattice& lattice = job_.lattice;
        Rows stored = offsets ? *offsets : positions;
        if (lattice.step == 0) return with_bounds(plain_column(stored, Component::float32), stored);
        for (size_t vertex = 0; vertex < positions.count(); vertex++) {
            const Vec3 position = glm::make_vec3(positions.row(vertex).data());
            Vec3 steps = lattice.steps_to(position);
            if (offsets) steps = lattice.steps_to(position, glm::make_vec3(offsets->row(vertex).data())) - steps;
            for (int axis = 0; axis < 3; axis++)
                stored.values[3 * vertex + axis] = steps[axis] * (lattice.is_scaled ? 1 : lattice.step);
        }
        if (!lattice.is_scaled) return with_bounds(multiples_column(stored, lattice.step), stored);
        return with_bounds(cheaper(whole_column(stored, offsets != nullptr), multiples_column(stored, 1)), stored);
    }

    Column uv_column(const Rows& uvs, uint32_t set) const {
        const auto scale = job_.uv_scales.find({job_.json.value("material", -1), set});
        if (scale != job_.uv_scales.end()) return whole_column(times(uvs, 1 / scale->second), false);
        const double tolerance = job_.share * job_.steps.uv_step(set) / 2;
        return cheaper(fraction_column(uvs, tolerance), rounded_column(uvs, 2 * tolerance));
    }

    // The file's step may be what the bound on posed vertices needs, so weights move by far less than `share` of it.
    Column weight_column(const Rows& rows) const {
        constexpr double caution = 0.25;
        const std::optional<Component> type = fraction_type(rows, caution * job_.share * job_.steps.weight);
        // three.js scales the first four to a sum of 1 in their own type, and whole numbers would then miss it.
        if (!type || job_.json.at("attributes").contains("WEIGHTS_1")) return plain_column(rows, Component::float32);
        return plain_column(whole_weights(rows, unit_of(*type)), *type, true);
    }

    const PrimitiveJob& job_;
    std::vector<Source> sources_;  // those of morph targets come last
    std::vector<Rows> rows_;
};

// Orders are judged by this many columns. The rest are morph targets, which behave alike.
constexpr size_t most_columns = 12;

VertexBytes bytes_that_change(const QuantisedPrimitive& primitive) {
    std::vector<std::pair<const Column*, size_t>> lanes;
    const size_t count = primitive.order.sources.size();
    for (size_t i = 0; i < std::min(primitive.attributes.size(), most_columns); i++) {
        const Column& column = primitive.attributes[i].column;
        for (size_t byte = 0; byte < column.stride; byte++) {
            size_t vertex = 1;
            while (vertex < count && column.bytes[vertex * column.stride + byte] == column.bytes[byte]) vertex++;
            if (vertex < count) lanes.emplace_back(&column, byte);
        }
    }
    VertexBytes stored = {lanes.size()};
    for (size_t vertex = 0; vertex < count; vertex++) {
        for (const auto& [column, byte] : lanes) stored.bytes.push_back(column->bytes[vertex * column->stride + byte]);
    }
    return stored;
}

size_t cost_of_primitive(const QuantisedPrimitive& primitive) {
    size_t cost = deflated_size(encode_triangles(primitive.order.indices));
    for (size_t i = 0; i < std::min(primitive.attributes.size(), most_columns); i++)
        cost += cost_of(primitive.attributes[i].column);
    return cost;
}

bool is_in_sequence(const VertexOrder& order) {
    for (size_t corner = 0; corner < order.indices.size(); corner++) {
        if (order.indices[corner] != corner) return false;
    }
    return order.indices.size() == order.sources.size();
}

}  // namespace

std::string kind_of(const std::string& attribute) { return attribute.substr(0, attribute.find('_')); }

uint32_t set_of(const std::string& attribute) {
    return uint32_t(std::stoul(attribute.substr(attribute.find('_') + 1)));
}

QuantisedPrimitive quantise_primitive(const PrimitiveJob& job) {
    const AttributeQuantiser quantiser(job);
    QuantisedPrimitive best = quantiser.quantise(given_order(job.primitive));
    if (!job.primitive.has_polygons() || job.steps.keeps_order) return best;
    size_t least = SIZE_MAX;
    for (VertexOrder& order : triangle_orders(job.primitive, quantiser.rows(), bytes_that_change(best))) {
        QuantisedPrimitive trial = quantiser.quantise(std::move(order));
        if (const size_t cost = cost_of_primitive(trial); cost < least) least = cost, best = std::move(trial);
    }
    best.is_reordered = true;
    return best;
}

bool write_primitive(const QuantisedPrimitive& primitive, Json& json, BufferWriter& writer) {
    bool needs_extension = false;
    for (const auto& [name, target, column] : primitive.attributes) {
        const std::string kind = kind_of(name);
        (target < 0 ? json["attributes"] : json["targets"][target])[name] =
            writer.add_vertices(target < 0 ? kind : "morph " + kind, column);
        if (column.component == Component::float32) continue;
        needs_extension = needs_extension || kind == "POSITION" || kind == "NORMAL" || kind == "TANGENT" ||
                          (kind == "TEXCOORD" && !column.normalized);
    }
    if (json.value("mode", 4) < 4 && is_in_sequence(primitive.order)) {
        json.erase("indices");
    } else {
        json["indices"] = writer.add_indices(primitive.order.indices, primitive.is_reordered);
    }
    return needs_extension;
}

}  // namespace packer::compress
