// Garland and Heckbert, "Surface simplification using quadric error metrics". Here they bound nothing: they say which
// edge to try first, and where.
#pragma once

#include "lib/remesh/sheet.h"

namespace packer {

class Quadrics {
public:
    struct Guess {
        Vec3 position;
        double distance;  // the root mean square, from the planes of the source around both points
    };

    explicit Quadrics(const Sheet& sheet);

    // For a point that stands for two. Where the planes leave it free, it stays `near`.
    Guess best_for(uint32_t a, uint32_t b, const Vec3& near) const;
    Guess at(uint32_t a, uint32_t b, const Vec3& position) const;

    void merge(uint32_t from, uint32_t into) { of_points_[into] += of_points_[from]; }

private:
    void add_plane(uint32_t point, const Vec3& normal, const Vec3& through, double weight);

    Vec3 origin_;
    std::vector<Mat4> of_points_;
};

}  // namespace packer
