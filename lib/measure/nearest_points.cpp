#include "lib/measure/nearest_points.h"

#include <nanoflann.hpp>

namespace packer {

struct NearestPoints::Tree {
    // In the form that nanoflann reads.
    struct Cloud {
        const std::vector<Vec3>& points;

        size_t kdtree_get_point_count() const { return points.size(); }
        double kdtree_get_pt(size_t point, size_t axis) const { return points[point][int(axis)]; }
        template <class Bounds>
        bool kdtree_get_bbox(Bounds& /*bounds*/) const {
            return false;
        }
    };

    Cloud cloud;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 3, uint32_t> index{3,
                                                                                                               cloud};
};

NearestPoints::NearestPoints(const std::vector<Vec3>& points) : tree_(new Tree{{points}}) {}
NearestPoints::~NearestPoints() = default;

std::vector<NearestPoints::Found> NearestPoints::around(const Vec3& point, size_t count) const {
    std::vector<uint32_t> indices(count);
    std::vector<double> squares(count);
    std::vector<Found> found(tree_->index.knnSearch(&point.x, count, indices.data(), squares.data()));
    for (size_t i = 0; i < found.size(); i++) found[i] = {indices[i], std::sqrt(squares[i])};
    return found;
}

}  // namespace packer
