// The part of math.h that Eigen does.
#define EIGEN_DONT_VECTORIZE  // its vector code rounds differently on each kind of processor

#include <Eigen/Eigenvalues>
#include <Eigen/SVD>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "lib/scene/math.h"

namespace packer {
namespace {

Mat3 without_mirror(const Eigen::Matrix3d& orthogonal) {
    Mat3 axes = glm::make_mat3(orthogonal.data());
    if (glm::determinant(axes) < 0) axes[2] *= -1;
    return axes;
}

}  // namespace

// In closed form, as it is asked for each joint at each time.
double largest_stretch(const Mat3& matrix) {
    const Mat3 square = glm::transpose(matrix) * matrix;
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect(Eigen::Matrix3d(glm::value_ptr(square)), Eigen::EigenvaluesOnly);
    return std::sqrt(solver.eigenvalues()[2]);
}

SingularVectors singular_vectors(const Mat3& matrix) {
    const Eigen::JacobiSVD<Eigen::Matrix3d, Eigen::NoQRPreconditioner> svd(Eigen::Matrix3d(glm::value_ptr(matrix)),
                                                                           Eigen::ComputeFullU | Eigen::ComputeFullV);
    return {without_mirror(svd.matrixU()), without_mirror(svd.matrixV())};
}

}  // namespace packer
