#include "lib/reduce/bones/point_system.h"

#include "lib/base/parallel.h"

namespace packer::bones {
namespace {

// Keeps the matrix regular where two joints move alike, as they do just after a split. A share of its other entries.
constexpr double point_ridge = 1e-11;

}  // namespace

Mat4 track_product(const Track& a, const Track& b, std::span<const double> frame_weights) {
    Mat4 sum(0);
    for (size_t frame = 0; frame < a.size(); frame++) {
        for (int row = 0; row < 3; row++) {
            const Vec4 left = frame_weights[frame] * a[frame][row], right = b[frame][row];
            sum[0] += left * right.x, sum[1] += left * right.y, sum[2] += left * right.z, sum[3] += left * right.w;
        }
    }
    return sum;
}

TrackProducts::TrackProducts(const std::vector<Track>& tracks, std::span<const double> frame_weights)
    : joints_(tracks.size()), products_(joints_ * joints_) {
    parallel_for(joints_, [&](size_t a) {
        for (size_t b = 0; b <= a; b++) {
            const Mat4 product = track_product(tracks[a], tracks[b], frame_weights);
            products_[a * joints_ + b] = product;
            products_[b * joints_ + a] = glm::transpose(product);
        }
    });
}

PointSystem::PointSystem(const TrackProducts& products, const Binding& binding) : size_(2 + binding.count) {
    const std::span<const Link> links = binding.links();
    const Vec4 position(binding.position, 1);
    std::array<std::array<double, most_links + 1>, most_links + 1> between;  // of two links' weights
    std::array<Vec3, most_links + 1> across;                                 // of a link's weight and the position
    std::fill_n(across.begin(), links.size(), Vec3(0));
    Mat3 square(0);
    for (size_t a = 0; a < links.size(); a++) {
        pulls_[a] = Vec4(0);
        for (size_t b = 0; b < links.size(); b++) {
            const Mat4& product = products.of(links[a].joint, links[b].joint);
            const Vec4 image = product * position;
            if (b == 0) with_first_[a] = image;
            pulls_[a] += links[b].weight * image;
            across[b] += links[a].weight * Vec3(image);
            between[a][b] = glm::dot(position, image);
            square += links[a].weight * links[b].weight * Mat3(product);
        }
    }

    const double total_weight = products.of(links[0].joint, links[0].joint)[0][0];
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < row; column++) lower_[row][column] = square[int(row)][int(column)];
        const double pivot = eliminate(lower_[row], row, square[int(row)][int(row)]);
        inverse_diagonal_[row] = 1 / (std::max(pivot, 0.0) + point_ridge * total_weight);
    }
    for (size_t a = 1; a < links.size(); a++) {
        PointStep& row = lower_[2 + a];
        for (int axis = 0; axis < 3; axis++) row[axis] = across[a][axis] - across[0][axis];
        for (size_t b = 1; b < a; b++) row[2 + b] = between[a][b] - between[a][0] - between[0][b] + between[0][0];
        const double pivot = eliminate(row, 2 + a, between[a][a] - 2 * between[a][0] + between[0][0]);
        inverse_diagonal_[2 + a] = 1 / (std::max(pivot, 0.0) + point_ridge * (total_weight + between[0][0]));
    }
}

double PointSystem::eliminate(PointStep& row, size_t index, double diagonal) const {
    for (size_t i = 1; i < index; i++) {
        for (size_t k = 0; k < i; k++) row[i] -= lower_[i][k] * row[k];
    }
    for (size_t i = 0; i < index; i++) {
        diagonal -= row[i] * row[i] * inverse_diagonal_[i];
        row[i] *= inverse_diagonal_[i];
    }
    return diagonal;
}

PointStep PointSystem::solve(PointStep right, size_t size) const {
    for (size_t i = 1; i < size; i++) {
        for (size_t k = 0; k < i; k++) right[i] -= lower_[i][k] * right[k];
    }
    for (size_t i = size; i-- > 0;) {
        right[i] *= inverse_diagonal_[i];
        for (size_t k = i + 1; k < size; k++) right[i] -= lower_[k][i] * right[k];
    }
    return right;
}

double PointSystem::stiffness_of_new_link(const TrackProducts& products, const Binding& binding, uint32_t joint) const {
    const std::span<const Link> links = binding.links();
    const Vec4 position(binding.position, 1);
    PointStep row{};
    Vec3 across(0);
    double to_first = 0;  // of the new link less the first, with the first
    for (size_t b = 0; b < links.size(); b++) {
        const Vec4 image = products.of(links[b].joint, joint) * position - with_first_[b];
        across += links[b].weight * Vec3(image);
        if (b == 0) to_first = glm::dot(position, image);
        if (b > 0) row[2 + b] = glm::dot(position, image) - to_first;
    }
    for (int axis = 0; axis < 3; axis++) row[axis] = across[axis];
    const double first = glm::dot(position, with_first_[0]);
    const double diagonal = glm::dot(position, products.of(joint, joint) * position) - 2 * to_first - first;
    return std::max(eliminate(row, size_, diagonal), 0.0) + point_ridge * (products.of(joint, joint)[0][0] + first);
}

}  // namespace packer::bones
