#pragma once

#include <array>
#include <span>

#include "lib/scene/math.h"

namespace packer {

// The weighted squares by which a sum of up to eight vectors, each with its factor, misses a wanted one.
class LeastSquares {
public:
    static constexpr size_t most = 8;
    using Factors = std::array<double, most>;

    void add(std::span<const glm::vec3> terms, const glm::vec3& wanted, double weight);

    double error(const Factors& factors) const;
    double mean_error(const Factors& factors) const { return weight_ > 0 ? error(factors) / weight_ : 0; }
    size_t count() const { return count_; }

    // The factors with the least error plus `stiffness` times their squared distance from `start`.
    Factors solve(const Factors& start, double stiffness) const;

private:
    std::array<Factors, most> products_ = {};  // the lower triangle
    Factors with_wanted_ = {};
    double wanted_ = 0, weight_ = 0;
    size_t count_ = 0;
};

}  // namespace packer
