#include "lib/remesh/poses.h"

#include "lib/measure/posed_error.h"
#include "lib/scene/faces.h"

namespace packer {
namespace {

std::vector<bool> linked_joints(const Primitive& primitive) {
    std::vector<bool> linked;
    for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
        for_each_link(primitive, vertex, [&](uint32_t joint, double) {
            if (joint >= linked.size()) linked.resize(joint + 1);
            linked[joint] = true;
        });
    }
    return linked.empty() ? std::vector{true} : linked;
}

}  // namespace

Poses::Poses(const Scene& scene, std::span<const Clip> clips, std::span<const Instance> instances,
             const Primitive& primitive) {
    const bool is_skinned = primitive.find(Semantic::joints) != nullptr;
    if (!is_skinned && !has_morph_offsets(primitive)) return;
    const std::vector<bool> linked = linked_joints(primitive);
    joint_count_ = linked.size();
    for (const Attribute& attribute : primitive.attributes)
        target_count_ = std::max<size_t>(target_count_, attribute.target + 1);

    const auto matrix_of = [&](const Stance& stance, size_t joint) {
        return is_skinned && joint < stance.joints.size() ? stance.joints[joint] : stance.world;
    };
    for (const Instance& instance : instances) {
        std::optional<double> stretch_at_rest;
        for_each_stance(scene, clips, instance, [&](const Stance& stance) {
            double stretch = stretch_at_rest.value_or(0);
            for (size_t joint = 0; joint < joint_count_; joint++) {
                if (linked[joint]) stretch = std::max(stretch, largest_stretch(Mat3(matrix_of(stance, joint))));
            }
            if (!stretch_at_rest) stretch_at_rest = stretch;
            if (!(stretch > 0)) return;
            const size_t block = count_ / lanes, lane = count_ % lanes;
            count_++;
            matrices_.resize((block + 1) * joint_count_);
            weights_.resize((block + 1) * target_count_);
            for (size_t joint = 0; joint < joint_count_; joint++) {
                const Mat4 matrix = matrix_of(stance, joint);
                for (int i = 0; i < 12; i++)
                    matrices_[block * joint_count_ + joint][i][lane] = matrix[i % 4][i / 4] / stretch;
            }
            for (size_t target = 0; target < std::min(target_count_, stance.weights.size()); target++)
                weights_[block * target_count_ + target][lane] = stance.weights[target];
        });
    }
}

double Poses::longest(const PosedGap& gap, double enough) const {
    double longest_square = 0;
    for (size_t block = 0; block * lanes < count_ && longest_square <= enough * enough; block++) {
        std::array<Lanes, 3> sum = {};
        for (auto term = gap.terms.begin(); term != gap.terms.end();) {
            const std::array<Lanes, 12>& matrix = matrices_[block * joint_count_ + term->joint];
            const double share = term->vector.w;
            std::array<Lanes, 3> vector;
            for (int axis = 0; axis < 3; axis++) vector[axis].fill(term->vector[axis]);
            for (++term; term != gap.terms.end() && term->target >= 0; ++term) {
                const Lanes& weights = weights_[block * target_count_ + term->target];
                for (int axis = 0; axis < 3; axis++) {
                    const double offset = term->vector[axis];
                    for (size_t lane = 0; lane < lanes; lane++) vector[axis][lane] += weights[lane] * offset;
                }
            }
            for (size_t axis = 0; axis < 3; axis++) {
                const Lanes* row = &matrix[4 * axis];
                for (size_t lane = 0; lane < lanes; lane++) {
                    sum[axis][lane] += row[0][lane] * vector[0][lane] + row[1][lane] * vector[1][lane] +
                                       row[2][lane] * vector[2][lane] + row[3][lane] * share;
                }
            }
        }
        for (size_t lane = 0; lane < lanes; lane++) {
            const Vec3 posed(sum[0][lane], sum[1][lane], sum[2][lane]);
            longest_square = std::max(longest_square, glm::dot(posed, posed));
        }
    }
    return std::sqrt(longest_square);
}

}  // namespace packer
