// A batch as sheets to simplify: one for each piece together with its copies, and of a symmetric one only a half.
#pragma once

#include "lib/mesh/remesh/remeshed.h"
#include "lib/remesh/sheet.h"

namespace packer {

struct BatchSheet {
    struct Copy {
        bool is_on_grid;  // else it is rounded to `copy_step`, and the sheet's reach leaves room for that
        double scale;
    };

    SheetSource source;  // its replicas go to the batch's cells. Those of each copy are together, the original's first
    std::vector<Copy> copies;
    double step;  // of its grid
};

// Of a cell. Should the codec not find the copy, it stores these points instead.
constexpr double copy_step = 1.0 / 8;

// The step of the coarsest grid that is within a point's reach, and where it is on that.
std::pair<double, Vec3> round_within_reach(const LatticePoint& point);

// `share` of each point's reach is for the simplifier. Triangles with two corners at one point are in no sheet.
std::vector<BatchSheet> find_sheets(const RemeshTask& task, double share);

}  // namespace packer
