// A layer is one attribute as a row of integers for each wedge, and a header that says what they mean.
#pragma once

#include "formats/codec/attributes/wedges.h"

namespace pk::attributes {

constexpr Stream header_stream = first_attribute_stream;
constexpr Stream name_stream = first_attribute_stream + 1;
constexpr Stream first_seam_stream = first_attribute_stream + 2;  // one for directions, one for the rest
constexpr Stream first_value_stream = first_attribute_stream + 4;

constexpr uint32_t widest_row = 1024;
constexpr uint32_t joint_limit = 65536;

// Layers of one kind share what `min` has learned, and the streams of the other profiles.
enum class Kind : uint32_t {
    direction,  // a normal or tangent, also under a morph target; see directions.h
    uv,
    offset,  // of anything else under a morph target
    skin,    // joints, each plus 1, in falling order and padded with zeros; then as many weights
    other,
    count
};

enum class Seams : uint32_t { own, absent, of_all_before };

struct Layer {
    pk_attribute attribute;  // a skin is PK_WEIGHTS, and becomes two attributes
    Kind kind;
    uint32_t width;  // of a row

    // A value is its integer times `step` over `divisor`; with a divisor of 0, see `float_of_rank`.
    uint32_t divisor;
    float step;
    uint32_t usual_axis;  // of a direction
    Seams seams;

    // A writer comes with the rows, and with `wedges.seams` if they are its own.
    Wedges wedges;
    int32_t* rows;
    Real3* directions;

    // Earlier layers that a direction is rebuilt from; each may be null.
    const Layer *base, *offsets, *normals, *uvs;

    int32_t* row(uint32_t wedge) const { return rows + size_t(wedge) * width; }
    const int32_t* row_at(uint32_t corner) const { return row(wedges.of_corners[corner]); }
    const Real3& direction_at(uint32_t corner) const { return directions[wedges.of_corners[corner]]; }
    Order order() const { return kind == Kind::direction ? Order::by_face : Order::by_island; }

    // Whether it is of a kind that this build has.
    bool is_direction() const { return built<MeshStage::normals> && kind == Kind::direction; }
    bool is_skin() const { return built<MeshStage::skins> && kind == Kind::skin; }
    bool is_tangent() const { return built<MeshStage::tangents> && attribute.semantic == PK_TANGENT; }
    bool is_morph() const { return built<MeshStage::morphs> && attribute.target >= 0; }
};

// Exact floats are stored as integers that sort as they do. This turns either into the other's bits.
constexpr int32_t float_of_rank(int32_t rank) { return rank ^ int32_t(uint32_t(rank >> 31) >> 1); }

// Sets `kind` and `width` from the attribute.
inline void classify(Layer& layer) {
    const pk_semantic semantic = layer.attribute.semantic;
    layer.width = layer.attribute.width;
    layer.kind = semantic == PK_NORMAL || semantic == PK_TANGENT ? Kind::direction
                 : layer.is_morph()                              ? Kind::offset
                 : semantic == PK_UV                             ? Kind::uv
                 : semantic == PK_WEIGHTS                        ? Kind::skin
                                                                 : Kind::other;
    if (layer.is_skin()) layer.width *= 2;
}

// Points a direction's layer at those before it that it is rebuilt from.
class Sources {
public:
    void connect(Layer& layer) {
        const pk_attribute& attribute = layer.attribute;
        if (layer.is_morph()) {
            layer.base = at_rest_[attribute.semantic];
            layer.offsets = find(PK_POSITION, attribute.target);
        }
        if (layer.is_tangent()) {
            layer.normals = find(PK_NORMAL, attribute.target);
            layer.uvs = at_rest_[PK_UV];
        }
        if (attribute.set == 0) (layer.is_morph() ? morphed_ : at_rest_)[attribute.semantic] = &layer;
    }

private:
    const Layer* find(pk_semantic semantic, int32_t target) const {
        const Layer* morphed = built<MeshStage::morphs> ? morphed_[semantic] : nullptr;
        return morphed && morphed->attribute.target == target ? morphed : at_rest_[semantic];
    }

    const Layer* at_rest_[PK_CUSTOM + 1] = {};
    const Layer* morphed_[PK_CUSTOM + 1] = {};
};

}  // namespace pk::attributes
