// The contestants, and the course that they all run.
#pragma once

#include <functional>

#include "lib/report/compare/cache_baselines.h"
#include "lib/report/compare/clip_baselines.h"
#include "lib/report/compare/compare.h"
#include "lib/report/compare/mesh_baselines.h"

namespace packer {

struct Method {
    const char* name;
    std::optional<Profile> profile;  // of one of ours
    CodedMesh (*code_mesh)(const Primitive&, const BaselinePrecision&);
    CodedClips (*code_clips)(const Scene&, const ClipLimits&);
    CodedFrames (*code_frames)(const PointFrames&, double cell);
    bool has_curve;  // whether its size is worth plotting against its error
};

// Runs a method with the error multiplied by `coarseness`. If `illustrations` is given, it fills them in.
using RunMethod = std::function<Trial(const Method&, double coarseness, Illustrations* illustrations)>;

// Fills in the trials and the illustrations, with the chosen methods that apply to the subject.
void run_methods(Comparison& comparison, const CompareOptions& options, const RunMethod& run);

// The processor time of pk_open and pk_load, into memory that is already there.
double time_loading(ByteView file);

}  // namespace packer
