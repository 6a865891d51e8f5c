#include "lib/reduce/bones/target.h"

#include <algorithm>
#include <nanoflann.hpp>

namespace packer::bones {
namespace {

constexpr size_t sketch_frames = 4, neighbour_count = 9;

// A path in a few frames: enough to part limbs that touch in one of them.
using Sketch = std::array<double, 3 * sketch_frames>;

// In the form that nanoflann reads.
struct Sketches {
    std::vector<Sketch> rows;

    explicit Sketches(const Paths& paths) : rows(paths.points()) {
        for (size_t point = 0; point < rows.size(); point++) {
            for (size_t i = 0; i < 3 * std::min(sketch_frames, paths.frames); i++)
                rows[point][i] = paths.of(point)[i / 3][int(i % 3)];
        }
    }

    size_t kdtree_get_point_count() const { return rows.size(); }
    double kdtree_get_pt(size_t point, size_t axis) const { return rows[point][axis]; }
    template <class Bounds>
    bool kdtree_get_bbox(Bounds& /*bounds*/) const {
        return false;
    }
};

// Takes the row that is farthest from all those taken, again and again (Gonzalez, 1985). Copies are never taken.
template <class Row>
std::vector<uint32_t> farthest_first(const std::vector<Row>& rows, size_t count) {
    std::vector<double> gaps(rows.size(), std::numeric_limits<double>::infinity());
    std::vector<uint32_t> taken;
    for (size_t next = 0; taken.size() < count && gaps[next] > 0;
         next = std::ranges::max_element(gaps) - gaps.begin()) {
        taken.push_back(uint32_t(next));
        for (size_t row = 0; row < rows.size(); row++) {
            double square = 0;
            for (size_t i = 0; i < rows[row].size() && square < gaps[row]; i++)
                square += (rows[row][i] - rows[next][i]) * (rows[row][i] - rows[next][i]);
            gaps[row] = std::min(gaps[row], square);
        }
    }
    return taken;
}

}  // namespace

Target target_of(Paths paths, Neighbours neighbours) {
    const size_t points = paths.points(), frames = paths.frames;
    return {std::move(paths), std::vector(points, 1.0), std::vector(frames, 1.0), std::move(neighbours)};
}

// A shape is told by distances between points, which moving or turning the whole leaves alone.
std::vector<uint32_t> distinct_frames(const Paths& paths, size_t count) {
    constexpr size_t pairs = 512, first_stride = 7919, second_stride = 104729;  // primes, to scatter the pairs
    std::vector<std::array<double, pairs>> shapes(paths.frames);
    for (size_t pair = 0; pair < pairs; pair++) {
        const auto first = paths.of(pair * first_stride % paths.points());
        const auto second = paths.of((pair * second_stride + pair / paths.points() + 1) % paths.points());
        for (size_t frame = 0; frame < paths.frames; frame++)
            shapes[frame][pair] = glm::distance(first[frame], second[frame]);
    }
    return farthest_first(shapes, count);
}

std::vector<uint32_t> spread_points(const Paths& paths, size_t count) {
    std::vector<uint32_t> points = farthest_first(Sketches(paths).rows, count);
    std::ranges::sort(points);
    return points;
}

Neighbours nearest_paths(const Paths& from, const Paths& among) {
    using Metric = nanoflann::L2_Simple_Adaptor<double, Sketches>;
    const Sketches queries(from), cloud(among);
    const nanoflann::KDTreeSingleIndexAdaptor<Metric, Sketches, 3 * sketch_frames, uint32_t> tree(3 * sketch_frames,
                                                                                                  cloud);
    Neighbours neighbours(from.points(), std::vector<uint32_t>(neighbour_count));
    parallel_batches(neighbours.size(), [&](size_t point) {
        std::array<double, neighbour_count> squares{};
        std::vector<uint32_t>& found = neighbours[point];
        found.resize(tree.knnSearch(queries.rows[point].data(), neighbour_count, found.data(), squares.data()));
    });
    return neighbours;
}

}  // namespace packer::bones
