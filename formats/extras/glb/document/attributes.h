// A primitive's arrays as the members of its "attributes", or of one of its "targets", within glTF's rules.
#pragma once

#include "formats/extras/glb/document/accessors.h"

namespace pk::glb {

class AttributeWriter {
public:
    AttributeWriter(Document& document, const Shape& shape, const pk_primitive& primitive)
        : document_(document), shape_(shape), primitive_(primitive), count_(primitive.vertex_count) {}

    void write_attributes();

    // `first_vertex` is the primitive's place in the shape's frames.
    void write_targets(size_t first_vertex);

private:
    void write_positions();
    void write_directions(const pk_attribute& attribute);
    void write_colors(const pk_attribute& attribute);
    void write_links(const pk_attribute* joints, const pk_attribute* weights);
    void write_missing_sets(pk_semantic semantic, uint32_t width, float neutral);
    void write_own_target(int32_t first, const int32_t* next);
    void write_frame(float* positions);
    bool has_base(const pk_attribute& attribute) const;

    // As it is, in pieces of four if it is wider.
    void write(const pk_attribute& attribute);
    void write_key(const pk_attribute& attribute, uint32_t piece, bool is_cut);
    Component component_of(const pk_attribute& attribute);

    Document& document_;
    const Shape& shape_;
    const pk_primitive& primitive_;
    const uint32_t count_;
    int32_t zeros_ = -1;  // the accessor of targets that move no position
};

// Of UVs or colours, with those that are missing between them.
inline uint32_t set_count(const pk_primitive& primitive, pk_semantic semantic) {
    uint32_t count = 0;
    for (const pk_attribute& attribute : Span(primitive.attributes, primitive.attribute_count)) {
        if (attribute.semantic == semantic && attribute.target < 0) count = greatest(count, attribute.set + 1);
    }
    return count;
}

// Links come in fours.
inline uint32_t link_width(uint32_t width) { return (width + 3) & ~3u; }

}  // namespace pk::glb
