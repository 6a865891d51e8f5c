#pragma once

#include "formats/codec/attributes/layer.h"
#include "lib/container/recording.h"

namespace packer::fast {

// Writes the seams and rows that pk::fast::BatchReader reads.
struct LayerWriter {
    Recording& out;

    static void start_layers(uint32_t /*corner_count*/) {}
    void seams(const pk::attributes::Corners& corners, const pk::attributes::Layer& layer, const uint8_t* earlier);
    void rows(const pk::attributes::Corners& corners, const pk::attributes::Layer& layer);
};

}  // namespace packer::fast
