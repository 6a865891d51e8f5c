#include "formats/extras/glb/document/attributes.h"

#include "formats/extras/geometry.h"

namespace pk::glb {
namespace {

double value_at(const pk_attribute& attribute, size_t at) {
    if (attribute.type == PK_FLOAT) return static_cast<const float*>(attribute.values)[at];
    if (attribute.type == PK_INT32) return static_cast<const int32_t*>(attribute.values)[at];
    return static_cast<const uint32_t*>(attribute.values)[at];
}

void store_component(uint8_t* row, uint32_t place, Component component, double value) {
    if (component == Component::float32) {
        reinterpret_cast<float*>(row)[place] = float(value);
    } else if (component == Component::uint8) {
        row[place] = uint8_t(value);
    } else {
        reinterpret_cast<uint16_t*>(row)[place] = uint16_t(int32_t(value));
    }
}

pk_attribute with_floats(pk_attribute attribute, const float* values) {
    attribute.values = values;
    attribute.type = PK_FLOAT;
    return attribute;
}

// A joint has weight only once, an unused link names joint 0, and the weights sum to 1.
void merge_links(const pk_attribute& joints, const pk_attribute& weights, size_t vertex, uint32_t* merged_joints,
                 float* merged_weights) {
    uint32_t used = 0;
    float sum = 0;
    for (uint32_t link = 0; link < joints.width && link < weights.width; link++) {
        const float share = float(value_at(weights, vertex * weights.width + link));
        if (!(share > 0)) continue;
        const uint32_t joint = static_cast<const uint32_t*>(joints.values)[vertex * joints.width + link];
        uint32_t place = 0;
        while (place < used && merged_joints[place] != joint) place++;
        used = greatest(used, place + 1);
        merged_joints[place] = joint;
        merged_weights[place] += share;
        sum += share;
    }
    for (float& weight : Span(merged_weights, used)) weight /= sum;
    if (used == 0) merged_weights[0] = 1;
}

}  // namespace

// Attributes may not be 32-bit integers, so larger ones become floats.
Component AttributeWriter::component_of(const pk_attribute& attribute) {
    if (attribute.type == PK_FLOAT || attribute.target >= 0) return Component::float32;
    if (attribute.semantic != PK_JOINTS && attribute.semantic != PK_CUSTOM) return Component::float32;
    double low = 0, high = 0;
    for (size_t at = 0; at < size_t(count_) * attribute.width; at++) {
        low = least(low, value_at(attribute, at));
        high = greatest(high, value_at(attribute, at));
    }
    if (low >= 0 && high <= UINT8_MAX) return Component::uint8;
    if (low >= 0 && high <= UINT16_MAX) return Component::uint16;
    if (low >= INT16_MIN && high <= INT16_MAX) return Component::int16;
    if (greatest(-low, high) > 1 << 24) document_.note(PK_GLB_INTEGERS_ROUNDED, attribute.name);
    return Component::float32;
}

void AttributeWriter::write_key(const pk_attribute& attribute, uint32_t piece, bool is_cut) {
    static constexpr char names[][10] = {"POSITION", "NORMAL",  "TANGENT",  "TEXCOORD_",
                                         "COLOR_",   "JOINTS_", "WEIGHTS_", "_"};
    JsonWriter& json = document_.json;
    json.raw(nullptr, "\"");
    json.put(names[attribute.semantic]);
    if (attribute.semantic == PK_UV || attribute.semantic == PK_COLOR) json.put_digits(attribute.set);
    if (attribute.semantic == PK_JOINTS || attribute.semantic == PK_WEIGHTS) json.put_digits(piece);
    if (attribute.semantic == PK_CUSTOM) {
        json.put_escaped(attribute.name + (attribute.name[0] == '_'));
        if (is_cut) json.put('_'), json.put_digits(piece);
    }
    json.put("\":");
}

void AttributeWriter::write(const pk_attribute& attribute) {
    const Component component = component_of(attribute);
    const bool is_matrix = attribute.semantic == PK_CUSTOM && component == Component::float32 &&
                           (attribute.width == 9 || attribute.width == 16);
    const uint32_t most = is_matrix ? attribute.width : 4;
    for (uint32_t first = 0; first < attribute.width; first += most) {
        const uint32_t width = least(most, attribute.width - first);
        const Layout layout = {width, component, Use::vertices, attribute.semantic == PK_POSITION && width == 3};
        uint32_t* rows = document_.buffer.take<uint32_t>(uint64_t(count_) * (layout.stride() / 4), 0);
        for (size_t vertex = 0; rows && vertex < count_; vertex++) {
            for (uint32_t i = 0; i < width; i++) {
                store_component(reinterpret_cast<uint8_t*>(rows) + vertex * layout.stride(), i, component,
                                value_at(attribute, vertex * attribute.width + first + i));
            }
        }
        write_key(attribute, first / most, attribute.width > most);
        document_.json.put_digits(add_accessor(document_, rows, count_, layout));
    }
}

void AttributeWriter::write_positions() {
    float* positions = document_.buffer.take<float>(uint64_t(3) * count_);
    for (uint32_t axis = 0; positions && axis < 3; axis++) {
        const double shift = shape_.item ? shape_.item->mesh->origin[axis] - shape_.anchor[axis] : 0;
        if (!(absolute(shift) < 1e38)) return document_.fail(PK_DAMAGED);
        for (size_t at = axis; at < size_t(3) * count_; at += 3)
            positions[at] = float(value_at(primitive_.attributes[0], at) + shift);
    }
    document_.json.whole("POSITION", add_accessor(document_, positions, count_, position_layout));
}

void AttributeWriter::write_directions(const pk_attribute& attribute) {
    using namespace geometry;
    Arena work = document_.work;
    float* rows = work.take<float>(uint64_t(count_) * attribute.width);
    if (!rows || attribute.width < 3) return;
    for (size_t at = 0; at < size_t(count_) * attribute.width; at += attribute.width) {
        float* row = rows + at;
        for (uint32_t i = 0; i < attribute.width; i++) row[i] = float(value_at(attribute, at + i));
        if (!(absolute(dot(vector_at(row), vector_at(row)) - 1) < 1e-6f))
            store(unit_or(vector_at(row), attribute.semantic == PK_NORMAL ? Vector{0, 0, 1} : Vector{1, 0, 0}), row);
        if (attribute.width == 4) row[3] = row[3] < 0 ? -1 : 1;
    }
    write(with_floats(attribute, rows));
}

void AttributeWriter::write_colors(const pk_attribute& attribute) {
    constexpr double rounding = 1e-6;
    Arena work = document_.work;
    float* values = work.take<float>(uint64_t(count_) * attribute.width);
    if (!values) return;
    bool are_changed = false;
    for (size_t at = 0; at < size_t(count_) * attribute.width; at++) {
        values[at] = float(clamped(value_at(attribute, at), 0.0, 1.0));
        are_changed |= absolute(values[at] - value_at(attribute, at)) > rounding;
    }
    if (are_changed) document_.note(PK_GLB_COLORS_CLAMPED, shape_.item->name);
    write(with_floats(attribute, values));
}

// Without any, each vertex follows the first joint.
void AttributeWriter::write_links(const pk_attribute* joints, const pk_attribute* weights) {
    const uint32_t width = joints && joints->width > 0 ? link_width(joints->width) : 4;
    Arena work = document_.work;
    uint32_t* merged_joints = work.take<uint32_t>(uint64_t(count_) * width, 0);
    float* merged_weights = work.take<float>(uint64_t(count_) * width, 0);
    if (!merged_joints || !merged_weights) return;
    const pk_attribute none = {};
    for (size_t vertex = 0; vertex < count_; vertex++) {
        merge_links(joints ? *joints : none, weights ? *weights : none, vertex, merged_joints + vertex * width,
                    merged_weights + vertex * width);
    }
    write({merged_joints, "", PK_JOINTS, PK_UINT32, width, 0, -1});
    write({merged_weights, "", PK_WEIGHTS, PK_FLOAT, width, 0, -1});
}

// Sets are numbered from 0 without gaps.
void AttributeWriter::write_missing_sets(pk_semantic semantic, uint32_t width, float neutral) {
    for (uint32_t set = 0, count = set_count(primitive_, semantic); set < count; set++) {
        if (pk_find_attribute(&primitive_, semantic, set, -1)) continue;
        Arena work = document_.work;
        const float* values = work.take<float>(uint64_t(count_) * width, neutral);
        if (values) write({values, "", semantic, PK_FLOAT, width, set, -1});
    }
}

void AttributeWriter::write_attributes() {
    write_positions();
    for (const pk_attribute& attribute : Span(primitive_.attributes + 1, primitive_.attribute_count - 1)) {
        if (attribute.target >= 0) continue;
        if (attribute.semantic == PK_NORMAL || attribute.semantic == PK_TANGENT) {
            write_directions(attribute);
        } else if (attribute.semantic == PK_COLOR && attribute.set == 0) {
            write_colors(attribute);
        } else if (attribute.semantic != PK_JOINTS && attribute.semantic != PK_WEIGHTS) {
            write(attribute);
        }
    }
    write_missing_sets(PK_UV, 2, 0);
    write_missing_sets(PK_COLOR, 3, 1);
    const pk_attribute* joints = pk_find_attribute(&primitive_, PK_JOINTS, 0, -1);
    if ((joints || shape_.needs_joints) && !shape_.is_posed)
        write_links(joints, pk_find_attribute(&primitive_, PK_WEIGHTS, 0, -1));
}

bool AttributeWriter::has_base(const pk_attribute& attribute) const {
    for (const pk_attribute& other : Span(primitive_.attributes, primitive_.attribute_count)) {
        if (other.target < 0 && other.semantic == attribute.semantic && other.set == attribute.set &&
            (attribute.semantic != PK_CUSTOM || text_of(other.name) == text_of(attribute.name)))
            return true;
    }
    return false;
}

// A target may only move what the primitive has, and must move its positions. Its attributes are a chain.
void AttributeWriter::write_own_target(int32_t first, const int32_t* next) {
    bool moves = false;
    for (int32_t index = first; index >= 0; index = next[index]) {
        const pk_attribute& attribute = primitive_.attributes[index];
        moves |= attribute.semantic == PK_POSITION;
        if (has_base(attribute)) write(attribute);
    }
    if (moves) return;
    if (zeros_ < 0) {
        const float* zeros = document_.buffer.take<float>(uint64_t(3) * count_, 0);
        zeros_ = int32_t(add_accessor(document_, zeros, count_, position_layout));
    }
    document_.json.whole("POSITION", uint32_t(zeros_));
}

void AttributeWriter::write_frame(float* positions) {
    JsonWriter& json = document_.json;
    json.whole("POSITION", add_accessor(document_, positions, count_, position_layout));
    if (!pk_find_attribute(&primitive_, PK_NORMAL, 0, -1)) return;
    json.whole("NORMAL", add_accessor(document_, positions + shape_.frames.normals, count_,
                                      {3, Component::float32, Use::vertices}));
}

void AttributeWriter::write_targets(size_t first_vertex) {
    Arena work = document_.work;
    int32_t *firsts = work.take<int32_t>(shape_.own_targets, -1),
            *next = work.take<int32_t>(primitive_.attribute_count);
    if (!firsts || !next) return;
    for (int32_t index = int32_t(primitive_.attribute_count) - 1; index >= 0; index--) {
        const uint32_t target = uint32_t(primitive_.attributes[index].target);
        if (target >= shape_.own_targets) continue;
        next[index] = firsts[target];
        firsts[target] = index;
    }
    JsonWriter& json = document_.json;
    for (const int32_t first : Span(firsts, shape_.own_targets)) json.object([&] { write_own_target(first, next); });
    const Flipbook& frames = shape_.frames;
    for (size_t frame = 0; frame < frames.count; frame++)
        json.object([&] { write_frame(frames.positions + frame * frames.stride + 3 * first_vertex); });
}

}  // namespace pk::glb
