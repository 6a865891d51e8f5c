#include "lib/mesh/remesh/remeshed.h"

#include <glm/ext/matrix_transform.hpp>

#include "lib/scene/linked_triangles.h"
#include "lib/scene/triangulate.h"

namespace packer {

Mat4 RemeshTask::to_mesh() const {
    const double cell = lattice.grid.cell();
    return glm::scale(glm::translate(Mat4(1), lattice.origin() + anchor_of(lattice.grid) * cell), Vec3(cell));
}

Batch Remeshed::on_grid(double step) const {
    Batch result = batch;
    for (const Point& point : points) {
        result.points.push_back({point.exact / step, grid_point_of(glm::round(point.rounded / step)),
                                 uint32_t(point.step / step), point.reach / step, point.error});
        result.pinned.push_back(point.is_pinned);
        result.leads.push_back(point.leads);
    }
    return result;
}

Lattice finer_lattice(const Lattice& lattice, double step) {
    Lattice finer{.grid = lattice.grid, .is_binding = lattice.is_binding};
    finer.grid.exponent += std::ilogb(step);
    set_anchor(finer.grid, anchor_of(lattice.grid) / step);
    return finer;
}

Batch on_finer_grid(Batch batch, double step) {
    for (LatticePoint& point : batch.points)
        point = {point.exact / step, grid_point_of(vector_of(point.rounded) / step), uint32_t(point.step / step),
                 point.reach / step, point.error};
    return batch;
}

std::vector<uint32_t> proper_triangles(const Batch& batch) {
    return without_stitches(triangulate(batch.whole), batch.point_of_vertex);
}

}  // namespace packer
