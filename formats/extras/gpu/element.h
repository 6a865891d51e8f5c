// One attribute, written in the format that a vertex shader takes.
#pragma once

#include "formats/extras/gpu/faces.h"

namespace pk::gpu {

// Of one vertex, with padding to a multiple of 4.
uint32_t element_bytes(const pk_element& element);

// The attribute that an element names, or null.
const pk_attribute* find_source(const pk_primitive& primitive, const pk_element& element);

struct Destination {
    uint8_t* first;
    size_t stride;
    uint32_t count;
};

// Writes the element of each vertex. A null `source` gives its default, and a null `order` takes the vertices in turn.
void write_element(const pk_attribute* source, const uint32_t* order, const pk_element& element,
                   const Destination& destination);

}  // namespace pk::gpu
