#include "lib/mesh/fast/train_weights.h"

#include <Eigen/Cholesky>
#include <cmath>

namespace packer::fast {
namespace {

using Weights = Eigen::Matrix<double, Stencil::neighbour_count, 1>;
using Products = Eigen::Matrix<double, Stencil::neighbour_count, Stencil::neighbour_count>;

constexpr double weight_unit = 1 << WeightRow::bits;
constexpr double bits_per_square = 0.72;  // of a miss, in standard deviations

// Tuned on the corpus's dense meshes and cages.
constexpr double misses_per_deviation = 19;  // what three neighbours' Misses sum to
constexpr double bits_per_weight = 3.5, bits_per_row = 10;
constexpr int sweep_count = 4;

Weights weights_of(const WeightRow& row) {
    return Eigen::Map<const Eigen::Matrix<int16_t, Stencil::neighbour_count, 1>>(row.weights).cast<double>();
}

// The whole numbers that nearly solve the equations, by Babai's nearest plane; or zeros, if they do not pay.
Weights solve_whole(const Products& products, const Weights& targets) {
    constexpr double ridge = 0.004, largest = 1000;
    const Eigen::LLT<Products> factors(products + (ridge + 1e-9 * products.trace()) * Products::Identity());
    const Products upper = factors.matrixU();
    const Weights reduced = factors.matrixL().solve(targets);
    Weights result = Weights::Zero();
    double cost = bits_per_row;
    for (Eigen::Index i = result.size(); i--;) {
        const double exact = (reduced[i] - upper.row(i).dot(result)) / upper(i, i);
        const double whole = std::round(std::clamp(exact, -largest, largest));
        const double bits = bits_per_weight + std::log2(1 + std::abs(whole));
        const double saved = bits_per_square * upper(i, i) * upper(i, i) * whole * (2 * exact - whole);
        if (!(saved > bits)) continue;
        result[i] = whole;
        cost += bits;
    }
    return bits_per_square * result.dot(2 * targets - products * result) > cost ? result : Weights::Zero();
}

}  // namespace

void WeightTrainer::add(uint32_t vertex, const SmoothGuess& guess, const SmoothMisses& misses, float count) {
    const Stencil& stencil = front_.stencils[vertex];
    if (stencil.kind == Stencil::first_face) return;
    const auto way_to = [&](uint32_t other) -> Eigen::Vector3d {
        using Place = Eigen::Map<const Eigen::Vector3i>;
        return (Place(truth_[other].axis) - Place(truth_[stencil.base].axis)).cast<double>();
    };
    Eigen::Matrix<double, size, 3> ways;
    for (uint32_t i = 0; i < size; i++) ways.row(i) = way_to(stencil.neighbours[i]) / weight_unit;
    const Eigen::Vector3d wanted = way_to(vertex);
    Eigen::Vector3d miss, normal;
    const Point guessed = SmoothPoints::way_of(word_of(guess.point));
    for (uint32_t i = 0; i < 3; i++) {
        miss[i] = int16_t(truth_[vertex].axis[i] - guessed.axis[i]);
        normal[guess.plane.axis(i)] = guess.plane.normal[i];
    }
    normal.normalize();

    // The weights of Student's t with four degrees of freedom, in the plane and across it.
    const auto precision = [&](uint32_t nearby, double square, double dimensions) {
        constexpr double freedom = 4, rounding = 0.15;
        return count * (freedom + dimensions) /
               (freedom * (std::pow(nearby / misses_per_deviation, 2) + rounding) + square);
    };
    const double height = miss.dot(normal);
    const double flat = precision(misses.in_plane, miss.squaredNorm() - height * height, 2);
    const double steep = precision(misses.off_plane, height * height, 1);
    const Eigen::Matrix<double, size, 3> weighed = flat * ways + (steep - flat) * (ways * normal) * normal.transpose();

    uint64_t key = 0;
    for_each_row(stencil, front_.angles, vertex,
                 [&](Contexts rows, uint32_t angle) { key = key * (row::count + 1) + rows[angle / 2] + 1; });
    const auto [entry, is_new] = group_of_rows_.try_emplace(key, groups_.size());
    if (is_new) {
        Group& added = groups_.emplace_back();
        for_each_row(stencil, front_.angles, vertex,
                     [&](Contexts rows, uint32_t angle) { added.rows.push_back(rows[angle / 2]); });
    }
    Group& group = groups_[entry->second];
    Eigen::Map<Products>(group.products.data()) += weighed.lazyProduct(ways.transpose());
    Eigen::Map<Weights>(group.targets.data()) += weighed * wanted;
}

void WeightTrainer::improve(WeightRows& rows) const {
    std::array<std::vector<const Group*>, row::count> users;
    for (const Group& group : groups_) {
        for (const uint32_t row : group.rows) users[row].push_back(&group);
    }
    for (int sweep = 0; sweep < sweep_count; sweep++) {
        for (uint32_t index = 0; index < row::count; index++) {
            if (users[index].empty()) continue;
            rows[index] = usual_row(index);
            Products products = Products::Zero();
            Weights targets = Weights::Zero();
            for (const Group* group : users[index]) {
                const Eigen::Map<const Products> own(group->products.data());
                Weights sum = Weights::Zero();
                for (const uint32_t row : group->rows) sum += weights_of(rows[row]);
                products += own;
                targets += Eigen::Map<const Weights>(group->targets.data()) - own.lazyProduct(sum);
            }
            const Weights change = solve_whole(products, targets);
            for (uint32_t i = 0; i < size; i++) rows[index].weights[i] = int16_t(rows[index].weights[i] + change[i]);
        }
    }
}

}  // namespace packer::fast
