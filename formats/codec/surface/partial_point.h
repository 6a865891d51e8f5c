// A vertex whose coordinates are being coded, and what its face would make of it as a trapezoid.
#pragma once

#include "formats/codec/surface/fixed.h"
#include "formats/codec/surface/tuning.h"

namespace pk::surface {

// Vectors are from the neighbourhood's origin.
struct PartialPoint {
    uint32_t order[3];  // of the axes
    uint32_t known;     // how many of them are coded
    Vector place;       // 0 on the axes that are still to come

    uint32_t axis() const { return order[known]; }

    // Whether the coordinates so far are about those of `corner`.
    bool may_be(const Vector& corner) const {
        for (uint32_t k = 0; k < known; k++) {
            if (absolute(corner[order[k]] - place[order[k]]) > tuning::trapezoid_slack) return false;
        }
        return true;
    }
};

// Each slides the parallelogram's corner along one of its sides, until the quad is its own mirror image.
struct Trapezoids {
    Vector corners[2];

    Trapezoids() = default;
    Trapezoids(const Vector& parallelogram, const Vector& side) : corners{parallelogram, parallelogram} {
        const Vector headings[] = {direction(side), direction(parallelogram)};
        move(corners[0], headings[0], -2 * along(parallelogram, headings[0]));
        move(corners[1], headings[1], 2 * along(side, headings[1]));
    }
};

}  // namespace pk::surface
