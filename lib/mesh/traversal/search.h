// Chooses a surface's settings: it guesses them from the faces, and tries changes with the real model.
#pragma once

#include "lib/mesh/traversal/route.h"

namespace packer {

struct SearchedRoute {
    Route route;
    size_t tried_faces = 0;  // how many the model has coded to choose it
};

// Its time is bounded by the effort: on a large surface, it tries a sample, and on a tiny one nothing.
SearchedRoute search_route(const GridPolygons& polygons, const Encoding& encoding);

}  // namespace packer
