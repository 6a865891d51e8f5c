// A cage and its details as unknowns: what surface they make, and how each of them moves it.
#pragma once

#include "lib/mesh/subdivide/fit_cage.h"

namespace packer {

class CageModel {
public:
    // How far a point of the last level follows a vertex of some level.
    struct Influence {
        uint32_t point;
        float weight;
    };

    // A vertex that moves as another does, but with these signs.
    struct Image {
        uint32_t vertex;
        Vec3 signs;
    };

    CageModel(const CageProblem& problem, double detail_step);

    std::vector<Vec3> places;                  // of the cage, which is level 0
    std::vector<std::vector<Detail>> details;  // for each level, one for each vertex; the cage has none

    // Makes the surface as the decoder will.
    void synthesise();
    const LinkedTriangles& surface() const { return surface_; }
    const Vec3& normal(size_t level, uint32_t vertex) const { return normals_[level][vertex]; }

    uint32_t last_level() const { return levels_.count(); }
    uint32_t vertex_count(size_t level) const { return levels_[level].vertex_count; }
    bool is_on_border(size_t level, uint32_t vertex) const { return on_border_[level][vertex]; }
    std::span<const Influence> influence(size_t level, uint32_t vertex) const { return influences_[level][vertex]; }
    Vec3 shift_of(size_t level, const Detail& detail) const;

    // The vertex itself and its mirror images; nothing if it is the image of an earlier one.
    std::span<const Image> images(size_t level, uint32_t vertex) const { return images_[level][vertex]; }

    // 0 along each axis in whose mirror plane the vertex lies, else 1.
    Vec3 freedom(size_t level, uint32_t vertex) const;

    // The cage must be on its grid.
    Subdivision subdivision() const;

private:
    void find_influences();
    void find_images(const CageProblem& problem);

    Polygons polygons_;
    Levels levels_;
    pk::subdivision::Header header_;
    LinkedTriangles surface_;
    std::vector<std::vector<Vec3>> normals_;  // before the level's own details
    std::vector<std::vector<bool>> on_border_;
    std::vector<std::vector<std::vector<Influence>>> influences_;
    std::vector<std::vector<std::vector<Image>>> images_;
    std::vector<std::vector<uint8_t>> planes_;
};

inline bool is_empty(const Detail& detail) {
    return !detail.along_normal && !detail.shift[0] && !detail.shift[1] && !detail.shift[2];
}

}  // namespace packer
