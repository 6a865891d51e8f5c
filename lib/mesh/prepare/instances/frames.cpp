#include "lib/mesh/prepare/instances/frames.h"

#include <algorithm>
#include <utility>

#include "lib/mesh/prepare/instances/similarity.h"
#include "lib/scene/numbering.h"
#include "lib/scene/triangle.h"

namespace packer {
namespace {

constexpr size_t most_sampled_faces = 4096;

// A piece with this many points is tried in several turns about its main axis: a round one follows many directions
// equally, but has its mirror planes in few.
constexpr size_t fewest_points_for_more_frames = 64, most_turns = 8;

// A later choice must beat an earlier one by this much, so that pieces which are nearly alike choose alike.
constexpr double clearly_fewer = 0.9;

// A face's normal or an edge, and how much it counts.
struct Direction {
    Vec3 unit;
    double weight;
};

std::vector<Direction> directions_of(const Piece& piece) {
    std::vector<Direction> directions;
    const auto add = [&](const Vec3& vector, double weight) {
        if (glm::length(vector) > 0) directions.push_back({glm::normalize(vector), weight});
    };
    for (size_t face = 0; face < piece.face_count(); face += piece.face_count() / most_sampled_faces + 1) {
        const auto point = [&](uint32_t i) { return piece.points[piece.vertices[piece.face_starts[face] + i]]; };
        const Vec3 normal = glm::cross(point(1) - point(0), point(2) - point(0));
        add(normal, 2 * std::sqrt(glm::length(normal)));
        for (uint32_t i = 0; i < 3; i++)
            add(point(i) - point((i + 1) % 3), glm::distance(point(i), point((i + 1) % 3)) / 3);
    }
    return directions;
}

// The weighted means of the heaviest bundles of parallel directions, at most `count`.
std::vector<Vec3> commonest_directions(const std::vector<Direction>& directions, size_t count) {
    constexpr double bundles_per_unit = 512;
    const auto upward = [](const Vec3& unit) { return glm::dot(unit, Vec3(0.31, 0.83, 0.47)) < 0 ? -unit : unit; };
    const Numbering bundles = number_distinct(
        directions.size(), [&](uint32_t i) { return glm::round(upward(directions[i].unit) * bundles_per_unit); });
    std::vector<Vec3> sums(bundles.count(), Vec3(0)), commonest;
    for (size_t i = 0; i < directions.size(); i++)
        sums[bundles.numbers[i]] += upward(directions[i].unit) * directions[i].weight;
    while (commonest.size() < std::min(count, sums.size())) {
        Vec3& heaviest = *std::ranges::max_element(sums, {}, squared_length);
        commonest.push_back(glm::normalize(std::exchange(heaviest, Vec3(0))));
    }
    return commonest;
}

std::vector<Direction> square_to(const Vec3& axis, std::vector<Direction> directions) {
    constexpr double square_within = 1e-3;
    std::erase_if(directions,
                  [&](const Direction& each) { return std::abs(glm::dot(each.unit, axis)) > square_within; });
    return directions;
}

// Along the directions that faces and edges follow most, and along the principal axes: each mirror plane is square to
// one of those. Some may not be finite.
std::vector<Mat3> likely_frames(const Piece& piece) {
    const bool is_thorough = piece.points.size() >= fewest_points_for_more_frames;
    std::vector<Mat3> frames;
    const std::vector<Direction> directions = directions_of(piece);
    for (const Vec3& first : commonest_directions(directions, 1)) {
        std::vector<Vec3> seconds = commonest_directions(square_to(first, directions), is_thorough ? most_turns : 1);
        const Mat3 flattening = Mat3(1) - glm::outerProduct(first, first);
        if (is_thorough) seconds.push_back(singular_vectors(flattening * piece.spread * flattening).left[0]);
        for (const Vec3& second : seconds) {
            const Vec3 third = glm::normalize(glm::cross(first, second));
            frames.emplace_back(first, glm::cross(third, first), third);
        }
    }
    if (is_thorough) frames.push_back(singular_vectors(piece.spread).left);
    return frames;
}

bool is_upright(const Mat3& axes) { return axes[0][0] + axes[1][1] + axes[2][2] > 3 - 1e-8; }

// A piece's different coordinates along one direction.
class Coordinates {
public:
    Coordinates(const Piece& piece, const Vec3& axis)
        : point_count_(piece.points.size()), same_within_(piece.step / 32.0), mean_(glm::dot(piece.centre, axis)) {
        values_.reserve(piece.points.size());
        for (const Vec3& point : piece.points) values_.push_back(glm::dot(point, axis));
        std::ranges::sort(values_);
        middle_ = (values_.front() + values_.back()) / 2;
        size_t kept = 1;
        for (const double value : values_) {
            if (value - values_[kept - 1] > same_within_) values_[kept++] = value;
        }
        values_.resize(kept);
    }

    // Without those that are the same only by chance, as many are along the thin side of a scan.
    size_t count() const {
        const double places = (values_.back() - values_.front()) / same_within_ + 2, taken = double(values_.size());
        return std::min(size_t(taken / (1 - taken / places)), point_count_);
    }

    // Mirror images about `centre` count once.
    size_t sizes_from(double centre) const {
        size_t sizes = 0;
        for (auto low = values_.begin(), end = values_.end(); low < end; sizes++) {
            const double excess = (end[-1] - centre) - (centre - *low);
            if (excess <= same_within_) ++low;
            if (excess >= -same_within_) --end;
        }
        return sizes;
    }

    // The middle of the box is preferred, as it is the same in pieces that are cut into other faces.
    double best_centre() const {
        return double(sizes_from(mean_)) < clearly_fewer * double(sizes_from(middle_)) ? mean_ : middle_;
    }

private:
    size_t point_count_;
    double same_within_, mean_, middle_ = 0;
    std::vector<double> values_;
};

}  // namespace

FrameFit fit_frame(const Piece& piece, const Mat3& axes) {
    FrameFit fit{axes};
    for (int axis = 0; axis < 3; axis++) {
        const Coordinates coordinates(piece, axes[axis]);
        fit.centre[axis] = coordinates.best_centre();
        fit.coordinates += coordinates.count();
        fit.sizes += coordinates.sizes_from(0);
        fit.centred_sizes += coordinates.sizes_from(fit.centre[axis]);
    }
    return fit;
}

std::optional<FrameFit> natural_frame(const Piece& piece) {
    std::optional<FrameFit> best;
    for (const Mat3& frame : likely_frames(piece)) {
        if (!std::isfinite(glm::determinant(frame))) continue;
        const FrameFit fit = fit_frame(piece, frame * glm::transpose(nearest_axis_swap(frame)));
        if (!best && is_upright(fit.axes)) return fit;  // it was never turned
        if (!best || double(fit.coordinates + fit.centred_sizes) <
                         clearly_fewer * double(best->coordinates + best->centred_sizes))
            best = fit;
    }
    return best;
}

}  // namespace packer
