// How the distances of a fit change as its centre moves, to first order. It says where to try next.
#pragma once

#include "lib/remesh/fit.h"

namespace packer {

class Slopes {
public:
    void learn(const Sheet& sheet, const Edit& edit, const Fit& fit, double limit);

    // Where the worst distance is about least.
    Vec3 best_position() const;

    // The worst share there, or some share above `enough`.
    double share_at(const Vec3& position, double enough) const;

    // The `count` most promising points of a grid, within `radius` steps of `near` along each axis.
    std::vector<Vec3> best_grid_points(const Vec3& near, double step, int radius, size_t count) const;

private:
    // A signed distance, as a share of its limit.
    struct Slope {
        Vec3 gradient;
        double value;
    };

    double strain_at(const Vec3& shift, double scale, double damping) const;

    std::vector<Slope> slopes_;
    Vec3 origin_{0};
    Vec3 freedom_{1};   // 0 along the axes on which it cannot move
    Vec3 lowest_{0};    // that it may go
    double span_ = 0;   // the mean length of the edges around it
    double worst_ = 0;  // share
};

}  // namespace packer
