#include "lib/cache/least_squares.h"

#include <Eigen/Cholesky>

namespace packer {

void LeastSquares::add(std::span<const glm::vec3> terms, const glm::vec3& wanted, double weight) {
    for (size_t i = 0; i < terms.size(); i++) {
        const Vec3 weighted = Vec3(terms[i]) * weight;
        with_wanted_[i] += glm::dot(weighted, Vec3(wanted));
        for (size_t j = 0; j <= i; j++) products_[i][j] += glm::dot(weighted, Vec3(terms[j]));
    }
    wanted_ += weight * glm::dot(Vec3(wanted), Vec3(wanted));
    weight_ += weight;
    count_++;
}

double LeastSquares::error(const Factors& factors) const {
    double sum = wanted_;
    for (size_t i = 0; i < most; i++) {
        double row = products_[i][i] * factors[i] / 2 - with_wanted_[i];
        for (size_t j = 0; j < i; j++) row += products_[i][j] * factors[j];
        sum += 2 * factors[i] * row;
    }
    return std::max(sum, 0.0);
}

LeastSquares::Factors LeastSquares::solve(const Factors& start, double stiffness) const {
    using Column = Eigen::Map<const Eigen::VectorXd>;
    Eigen::MatrixXd matrix = Eigen::Map<const Eigen::MatrixXd>(products_[0].data(), most, most).transpose();
    matrix.diagonal().array() += stiffness;
    const Eigen::VectorXd right = Column(with_wanted_.data(), most) + stiffness * Column(start.data(), most);
    const Eigen::VectorXd solution = matrix.ldlt().solve(right);
    Factors factors = start;
    if (solution.allFinite()) std::copy_n(solution.data(), most, factors.begin());
    return factors;
}

}  // namespace packer
