// Every attribute is read in one way: as a row of integers for each vertex, from the row of a relative.
#pragma once

#include "formats/codec/attributes/attributes.h"
#include "formats/codec/tiny/normals.h"

namespace pk::tiny {

constexpr Stream layer_stream = first_attribute_stream;
constexpr Stream split_stream = first_attribute_stream + 2;
constexpr Stream first_mode_stream = first_attribute_stream + 4;  // for each semantic, and then one for its offsets

constexpr Stream mode_stream_of(pk_semantic semantic) { return first_mode_stream + 2 * uint32_t(semantic); }

// A row's mode is a Relatives::Base, and perhaps these. The last needs the stage `affine-fit`.
constexpr uint32_t adds_side = 4, adds_offsets = 8, adds_fit = 16;

// The rows of an attribute. The row of `none` is zeros.
struct Rows {
    uint32_t* values;
    uint32_t width;

    uint32_t* operator[](uint32_t vertex) const { return values + size_t(vertex + 1) * width; }

    uint32_t guess(const Relatives& relatives, uint32_t mode, uint32_t column) const {
        uint32_t value = (*this)[relatives.bases[mode % Relatives::base_count]][column];
        if (mode & adds_side) value += (*this)[relatives.side_to][column] - (*this)[relatives.side_from][column];
        if (built<MeshStage::affine_fit> && mode & adds_fit) {
            const uint32_t previous = (*this)[relatives.bases[Relatives::previous]][column];
            value += relatives.fit.blend((*this)[relatives.first][column] - previous,
                                         (*this)[relatives.side_from][column] - previous);
        }
        return value;
    }
};

// What an attribute's integers mean. Each test is false in a build without its stage.
struct Meaning {
    pk_attribute attribute;
    uint32_t divisor;  // as in attributes::Layer
    float step;        // only with a target
    bool is_srgb;

    bool is_morph() const { return built<MeshStage::morphs> && attribute.target >= 0; }
    bool is_integer() const {
        return (built<MeshStage::skins> || built<MeshStage::custom_attributes>)&&attribute.type != PK_FLOAT;
    }
    bool is_weights() const { return built<MeshStage::skins> && attribute.semantic == PK_WEIGHTS; }
    bool is_direction() const {
        return built<MeshStage::normals> && (attribute.semantic == PK_NORMAL || attribute.semantic == PK_TANGENT);
    }
    bool has_sign() const { return built<MeshStage::tangents> && is_direction() && attribute.width == 4; }

    // A direction is added to what is in `values`.
    void restore(const uint32_t* row, float* values) const {
        float rest = 1;
        for (uint32_t column = 0; column < attribute.width; column++) {
            const int32_t number = int32_t(row[column]);
            float value = has_exact_floats && !divisor ? PK_BIT_CAST(float, attributes::float_of_rank(number))
                                                       : float(number) / float(divisor);
            if (is_morph()) value *= step;
            if (built<MeshStage::srgb_colors> && is_srgb && column < 3) value = attributes::restore_srgb(value);
            if (is_direction()) value += values[column];
            // Multiples of 2^-23 sum to exactly 1 in any order.
            if (is_weights()) rest -= value = float(int32_t(value * float((1 << 23) - 1))) / (1 << 23);
            values[column] = value;
        }
        if (is_weights()) values[0] = rest;
        if (is_direction()) normalise(values, 3);
        if (has_sign()) values[3] = row[3] ? -1 : 1;
    }

    // A morph target's direction is added to that at rest, and is given as its offset from it.
    void restore_turn(const uint32_t* row, const float* at_rest, float* values) const {
        if (!(row[0] | row[1] | row[2])) return;
        for (uint32_t axis = 0; at_rest && axis < 3; axis++) values[axis] = at_rest[axis];
        restore(row, values);
        for (uint32_t axis = 0; at_rest && axis < 3; axis++) values[axis] -= at_rest[axis];
    }

    static constexpr bool has_exact_floats = built<MeshStage::custom_attributes>;
};

// It starts as zeros.
template <class Coder>
void read_meaning(Coder& coder, Meaning& meaning) {
    pk_attribute& attribute = meaning.attribute;
    attribute.name = "";
    attribute.target = -1;
    const uint32_t semantic = coder.number(layer_stream, 0);
    if (coder.require(semantic <= PK_CUSTOM)) attribute.semantic = pk_semantic(semantic);
    attribute.width = coder.number(layer_stream, 0);
    attribute.set = coder.number(layer_stream, 0);
    meaning.divisor = coder.number(layer_stream, 0);
    if (built<MeshStage::skins> && semantic == PK_JOINTS) attribute.type = PK_UINT32;
    if (coder.template uses<MeshStage::morphs>()) {
        attribute.target = int32_t(coder.number(layer_stream, 0) - 1);
        if (meaning.is_morph()) meaning.step = PK_BIT_CAST(float, coder.number(layer_stream, 0));
    }
    if (coder.template uses<MeshStage::srgb_colors>() && semantic == PK_COLOR)
        meaning.is_srgb = coder.number(layer_stream, 0);
    if (coder.template uses<MeshStage::custom_attributes>() && semantic == PK_CUSTOM) {
        attribute.type = pk_type(coder.number(layer_stream, 0) % (PK_INT32 + 1));
        attribute.name = attributes::code_attribute_name(coder, "");
    }
}

// Whether it is an attribute such as packer.h promises, after the one `before`.
inline bool is_sound(const Meaning& meaning, const pk_attribute& before, bool is_last, uint32_t target_count) {
    const pk_attribute& attribute = meaning.attribute;
    const pk_semantic semantic = attribute.semantic;
    const attributes::Usual& usual = attributes::usuals[semantic];
    const uint32_t least_width = usual.width - (semantic == PK_TANGENT && meaning.is_morph());
    const bool is_skin = semantic == PK_JOINTS || semantic == PK_WEIGHTS;
    return attribute.width - least_width < usual.width_choices && uint32_t(attribute.target) + 1 <= target_count &&
           attribute.target >= -1 && (meaning.is_morph() || semantic != PK_POSITION) &&
           (meaning.divisor || (Meaning::has_exact_floats && !is_skin && !meaning.is_direction())) &&
           !(is_skin && (attribute.set || meaning.is_morph())) && !(is_last && semantic == PK_JOINTS) &&
           meaning.is_weights() == (before.semantic == PK_JOINTS) &&
           (!meaning.is_weights() || attribute.width == before.width);
}

// The first is not stored, and is what the others leave of the divisor. None may be larger than the one before.
inline bool are_shares(const uint32_t* row, uint32_t width, uint32_t divisor) {
    uint64_t sum = width > 1 ? row[1] : 0;
    for (uint32_t column = 1; column < width; column++) {
        if (column > 1 && row[column] > row[column - 1]) return false;
        sum += row[column];
    }
    return row[0] == 0 && sum <= divisor;
}

template <class Coder>
void read_row(Coder& coder, Stream stream, const Relatives& relatives, const Rows& rows, uint32_t* row) {
    const uint32_t mode = coder.number(stream, 0);
    for (uint32_t column = 0; column < rows.width; column++) {
        row[column] = rows.guess(relatives, mode, column);
        if (mode & adds_offsets) row[column] += uint32_t(code_signed(coder, stream + 1, 0));
    }
}

// For each semantic, the first attribute so far that has no target, or null.
struct AtRest {
    const pk_attribute* attributes[PK_CUSTOM + 1];

    const float* values(pk_semantic semantic) const {
        return attributes[semantic] ? static_cast<const float*>(attributes[semantic]->values) : nullptr;
    }

    // Whether the faces give a direction something to start from.
    bool has_faces_for(const Meaning& meaning) const {
        if (!meaning.is_direction() || meaning.is_morph()) return false;
        return meaning.has_sign() ? attributes[PK_NORMAL] && attributes[PK_UV]
                                  : meaning.attribute.semantic == PK_NORMAL;
    }
};

// Returns the values of all vertices.
template <class Coder>
const void* read_values(Coder& coder, const Meaning& meaning, const AtRest& at_rest, const Surface& surface,
                        const SplitSurface& split) {
    const uint32_t width = meaning.attribute.width;
    if (!coder.require(split.count < none / width)) return nullptr;
    const auto mark = coder.mark();
    const Rows rows = {coder.template scratch<uint32_t>((split.count + 1) * width), width};
    float* const values = coder.template keep<float>(split.count * width);
    if (coder.failed()) return nullptr;
    if (at_rest.has_faces_for(meaning)) {
        const uint32_t* const groups =
            group_siblings(coder, split, [&](uint32_t) { return coder.number(split_stream, 0); });
        const uint32_t weighting =
            coder.template uses<MeshStage::weighted_faces>() ? coder.number(layer_stream, 0) : plain_weighting;
        if (coder.failed()) return nullptr;
        const float* const uvs = meaning.has_sign() ? at_rest.values(PK_UV) : nullptr;
        FaceDirections{surface, split, groups, weighting, at_rest.values(PK_NORMAL), uvs}.fill(values);
    }
    for (uint32_t vertex = 0; vertex < split.count; vertex++) {
        uint32_t* const row = rows[vertex];
        read_row(coder, mode_stream_of(meaning.attribute.semantic), split.relatives[vertex], rows, row);
        if (!coder.require(!meaning.is_weights() || are_shares(row, width, meaning.divisor))) return nullptr;
        float* const restored = values + size_t(vertex) * width;
        if (meaning.is_integer()) {
            for (uint32_t column = 0; column < width; column++)
                static_cast<uint32_t*>(static_cast<void*>(restored))[column] = row[column];
        } else if (meaning.is_direction() && meaning.is_morph()) {
            const pk_attribute* const base = at_rest.attributes[meaning.attribute.semantic];
            meaning.restore_turn(
                row, base ? static_cast<const float*>(base->values) + size_t(vertex) * base->width : nullptr, restored);
        } else {
            meaning.restore(row, restored);
        }
    }
    coder.release(mark);
    return values;
}

// The sine of the farthest that the encoder lets a normal or a tangent turn, in steps of its rows.
constexpr double direction_error_in_steps = 0.62;

// Tells the tool's meter where the next bytes go, and how finely they were rounded.
template <class Coder>
void note_meaning(Coder& coder, const Meaning& meaning) {
    constexpr float hexagonal_step = float(direction_error_in_steps * 0.866);  // that errs as much as a step here
    attributes::Layer layer = {meaning.attribute, meaning.divisor,
                               meaning.is_morph()       ? meaning.step
                               : meaning.is_direction() ? hexagonal_step
                                                        : 1};
    layer.is_srgb = meaning.is_srgb;
    attributes::note_layer_step(coder, layer);
    coder.account(attributes::topic_of(layer));
}

template <class Coder>
Vertices read_vertices(Coder& coder, const Surface& surface, uint32_t target_count) {
    coder.account(Topic::header);
    const uint32_t count =
        coder.template uses<MeshStage::attributes>() ? (coder.number(layer_stream, 0) & 0xffffff) + 1 : 1;
    pk_attribute* const list = coder.template keep<pk_attribute>(count);
    if (count == 1) return {surface.vertex_count, surface.vertices, nullptr, list, count};

    coder.account(Topic::faces);
    const auto choose = [&](const SplitSurface&, uint32_t, uint32_t) { return coder.number(split_stream, 0); };
    const bool is_list = built<MeshStage::lists> && !surface.twins;
    const SplitSurface split = is_list ? keep_points(coder, surface) : split_points(coder, surface, choose);
    Meaning* const meanings = coder.template scratch<Meaning>(count);
    AtRest at_rest = {};
    for (uint32_t index = 1; index < count && !coder.failed(); index++) {
        coder.account(Topic::header);
        Meaning& meaning = meanings[index];
        read_meaning(coder, meaning);
        if (!coder.require(is_sound(meaning, list[index - 1], index + 1 == count, target_count))) break;
        if constexpr (metered) note_meaning(coder, meaning);
        list[index] = meaning.attribute;
        list[index].values = read_values(coder, meaning, at_rest, surface, split);
        const pk_attribute*& first = at_rest.attributes[meaning.attribute.semantic];
        constexpr bool looks_back = built<MeshStage::morphs> || built<MeshStage::tangents>;
        if (looks_back && !first && !meaning.is_morph()) first = list + index;
    }
    return {split.count, split.of_corners, split.points, list, count};
}

}  // namespace pk::tiny
