#include "lib/cache/principal_curves.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <random>

#include "lib/base/parallel.h"

namespace packer {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

// Products are made of pieces with so many points, so that no double copy of a whole cache is needed.
constexpr size_t piece_points = 512;

size_t piece_count(const Fields& fields) { return (fields.point_count() + piece_points - 1) / piece_points; }

// A column for each field.
MatrixXd piece_of(const Fields& fields, size_t piece) {
    const size_t first = piece * piece_points, count = std::min(piece_points, fields.point_count() - first);
    const Eigen::Map<const Eigen::MatrixXf> all(&fields.all()[0].x, Index(3 * fields.point_count()),
                                                Index(fields.count()));
    return all.middleRows(Index(3 * first), Index(3 * count)).cast<double>();
}

MatrixXd product(const MatrixXd& a, const MatrixXd& b) { return a * b; }

// Gram and Schmidt's way, twice over. A column that the earlier ones already span becomes 0.
void orthonormalise(MatrixXd& columns) {
    for (Index own = 0; own < columns.cols(); own++) {
        const double before = columns.col(own).norm();
        for (Index step = 0; step < 2 * own; step++)
            columns.col(own) -= columns.col(step % own) * columns.col(step % own).dot(columns.col(own));
        const double left = columns.col(own).norm();
        columns.col(own) *= left > 1e-14 * before ? 1 / left : 0;
    }
}

// `basis` after the frames' matrix of products with each other.
MatrixXd amplified(const Fields& frames, const MatrixXd& basis) {
    constexpr size_t batch = 8;
    MatrixXd sum = MatrixXd::Zero(basis.rows(), basis.cols());
    for (size_t first = 0; first < piece_count(frames); first += batch) {
        std::vector<MatrixXd> parts(std::min(batch, piece_count(frames) - first));
        parallel_for(parts.size(), [&](size_t part) {
            const MatrixXd piece = piece_of(frames, first + part);
            parts[part] = product(piece.transpose(), product(piece, basis));
        });
        for (const MatrixXd& part : parts) sum += part;
    }
    return sum;
}

FrameCurves columns_of(const MatrixXd& matrix) {
    FrameCurves curves;
    for (Index column = 0; column < matrix.cols(); column++)
        curves.emplace_back(matrix.col(column).data(), matrix.col(column).data() + matrix.rows());
    return curves;
}

}  // namespace

FrameCurves principal_curves(const Fields& frames, size_t count) {
    constexpr size_t spare_curves = 8;
    const Index frame_count = Index(frames.count()), width = std::min(frame_count, Index(count + spare_curves));
    MatrixXd basis = MatrixXd::Identity(frame_count, width);
    if (width < frame_count) {
        std::minstd_rand random;  // NOLINT(cert-msc51-cpp): the same input must give the same bytes
        std::generate_n(basis.data(), basis.size(), [&] { return double(random()) / std::minstd_rand::max() - 0.5; });
        orthonormalise(basis = amplified(frames, basis));
    }
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(product(basis.transpose(), amplified(frames, basis)));
    FrameCurves curves = columns_of(product(basis, solver.eigenvectors()));
    std::ranges::reverse(curves);
    curves.resize(std::min(count, curves.size()));
    return curves;
}

Fields fields_along(const FrameCurves& curves, const Fields& frames) {
    MatrixXd basis(frames.count(), curves.size());
    for (Index column = 0; column < basis.cols(); column++) std::ranges::copy(curves[column], basis.col(column).data());
    Fields fields(curves.size(), frames.point_count());
    parallel_for(piece_count(frames), [&](size_t piece) {
        const MatrixXd part = product(piece_of(frames, piece), basis);
        for (Index column = 0; column < part.cols(); column++)
            std::copy_n(part.col(column).data(), part.rows(), &fields[column][piece * piece_points].x);
    });
    return fields;
}

FrameCurves curves_for(const Fields& fields, const Fields& frames) {
    MatrixXd products = MatrixXd::Identity(Index(fields.count()), Index(fields.count()));  // in case one is all 0
    MatrixXd with_frames = MatrixXd::Zero(Index(fields.count()), Index(frames.count()));
    for (size_t piece = 0; piece < piece_count(frames); piece++) {
        const MatrixXd own = piece_of(fields, piece);
        products += product(own.transpose(), own);
        with_frames += product(own.transpose(), piece_of(frames, piece));
    }
    FrameCurves curves(fields.count());
    const Eigen::LDLT<MatrixXd> solver = products.ldlt();
    for (Index frame = 0; frame < with_frames.cols(); frame++) {
        const Eigen::VectorXd values = solver.solve(Eigen::VectorXd(with_frames.col(frame)));
        for (size_t field = 0; field < curves.size(); field++) curves[field].push_back(values[Index(field)]);
    }
    return curves;
}

}  // namespace packer
