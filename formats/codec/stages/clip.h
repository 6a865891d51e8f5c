#pragma once

namespace pk {

// `clips` alone codes each frame as a difference from the one before. docs/anim-codec.md describes the others.
enum class ClipStage {
    clips,
    curve_keys,
    wavelet,
    corrections,
    holds,
    curve_links,
    linear_prediction,
    clip_links,
    key_times,
    morph_weights,
    visibility,
    lean_clips,  // the tables of `min` are sized to the work
    count
};

constexpr const char* clip_stage_names[int(ClipStage::count)] = {
    "clips",      "curve-keys", "wavelet",       "corrections", "holds",     "curve-links", "linear-prediction",
    "clip-links", "key-times",  "morph-weights", "visibility",  "lean-clips"};

}  // namespace pk
