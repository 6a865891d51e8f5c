// The ways in which each format can store an image, all behind one knob.
#pragma once

#include <functional>

#include "lib/image/canvas.h"
#include "lib/measure/image_error.h"
#include "packer.h"

namespace packer {

struct CodecSetting {
    int coarseness = 0;  // from 0 to the way's coarsest; errors grow with it, and files shrink
    int effort = 0;      // as --effort; it changes the error but little
    bool exact_alpha = false;
};

struct Way {
    std::function<Bytes(const Canvas&, const CodecSetting&)> encode;  // throws an Error if it cannot
    int coarsest;
    double usual;       // the coarseness that gives an error of 1 level, in a usual image
    double per_octave;  // and how much more doubles the error
};

// The likeliest first.
std::vector<Way> ways_of(pk_image_format format, const Sampling& sampling);

}  // namespace packer
