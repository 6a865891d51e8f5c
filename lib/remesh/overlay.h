// A simplified mesh, laid over its source. It is also the proof of how near the two are.
//
//        o-------o-------o        Each vertex has an anchor on the source (*), and each edge a path over it, which
//       / \  *==/=\=====/=*       crosses its edges. The three paths of a face enclose some of its points (@).
//      o---\-\\o---@---o//--o
//           \ \\   |   //         Map the anchors to the vertices, the crossings to the edges and those points to the
//            o-\\--o--//          face, and all between them linearly. That takes the whole source onto the whole mesh,
//               \\   //           and moves no point further than it moves those. The same holds in any pose, and for
//                  *              any attribute that is interpolated linearly.
#pragma once

#include "lib/remesh/paths.h"

namespace packer {

// A path's number times two, plus one if it is run backwards.
using PathUse = uint32_t;

// A high power, so that a sum of them is ruled by the worst, and yet smooth.
inline double strain_of(double distance) {
    const double square = distance * distance;
    return square * square * square;
}

// Of some distances, each as a share of its reach.
struct Gaps {
    double worst = 0, strain = 0;

    void add(double distance) {
        worst = std::max(worst, distance);
        strain += strain_of(distance);
    }
};

// It has the numbers of the sheet for its points, wedges and faces. Those that are gone are in no face or list.
struct Overlay {
    struct Point {
        Vec3 position;
        std::vector<uint32_t> faces;
        double step = 0;  // of the grid that it is on; 0 for none
        Gaps gaps;        // from its anchors
    };
    struct Face {
        std::array<uint32_t, 3> wedges;
        std::array<PathUse, 3> paths;  // from each wedge to the next
        std::vector<uint32_t> inside;  // wedges of the source
        Gaps gaps;                     // from those
        bool is_gone = false;
    };
    struct Path {
        std::vector<Crossing> crossings;
        bool is_border;
        Gaps gaps;
    };

    // It starts as the source, with the fixed points in their places.
    explicit Overlay(const Sheet& source);

    const Sheet& sheet;
    std::vector<Point> points;
    std::vector<Face> faces;
    std::vector<Path> paths;

    // For each wedge.
    std::vector<uint32_t> point_of;
    std::vector<Anchor> anchors;
    std::vector<double> rows;

    size_t face_count;     // that are not gone
    SurfaceErrors errors;  // the most that any edit has left

    uint32_t point_at(uint32_t face, uint32_t corner) const { return point_of[faces[face].wedges[corner % 3]]; }

    const double* row(uint32_t wedge) const { return rows.data() + wedge * sheet.channels.width(); }
    bool is_border(PathUse use) const { return paths[use / 2].is_border; }

    // From 0 to 2; 3 if the face does not have the point.
    uint32_t corner_of(uint32_t face, uint32_t point) const {
        uint32_t corner = 0;
        while (corner < 3 && point_at(face, corner) != point) corner++;
        return corner;
    }

    Triangle triangle(uint32_t face) const {
        return {points[point_at(face, 0)].position, points[point_at(face, 1)].position,
                points[point_at(face, 2)].position};
    }
    bool are_joined(uint32_t a, uint32_t b) const;
    void list_neighbours(uint32_t point, std::vector<uint32_t>& neighbours) const;
};

}  // namespace packer
