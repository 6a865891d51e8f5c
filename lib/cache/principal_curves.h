// The few curves in time of which most of a mesh's motion is made. Alexa and Müller, "Representing animations by
// principal components"; found as by Halko, Martinsson and Tropp, "Finding structure with randomness".
#pragma once

#include "lib/cache/fields.h"

namespace packer {

// Each has a value for each frame.
using FrameCurves = std::vector<std::vector<double>>;

// Up to `count` curves of length 1 at right angles to each other, the strongest first. The time is linear in the
// frames.
FrameCurves principal_curves(const Fields& frames, size_t count);

// For each of those, the field that it scales.
Fields fields_along(const FrameCurves& curves, const Fields& frames);

// The curves with which `fields` come nearest to the frames.
FrameCurves curves_for(const Fields& fields, const Fields& frames);

}  // namespace packer
