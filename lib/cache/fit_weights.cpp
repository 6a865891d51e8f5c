#include "lib/cache/fit_weights.h"

#include "lib/base/parallel.h"
#include "lib/cache/least_squares.h"

namespace packer {
namespace {

using pk::cache::Neighbours;
using pk::cache::whole_weight;
using Factors = LeastSquares::Factors;

// A miss with a square below about this costs next to nothing. Tuned on cloth, and on the modes of characters.
constexpr double free_square = field_reach * field_reach;

// The first weight is what the others leave, so they are factors on the differences from the first neighbour.
LeastSquares problem_of(const WeightLesson& lesson, uint32_t point, const Neighbours& neighbours, uint32_t count) {
    LeastSquares problem;
    std::array<glm::vec3, pk::cache::most_neighbours> terms = {};
    for (size_t field = 0; field < lesson.wanted.count(); field++) {
        const float importance = lesson.importance[field * lesson.wanted.point_count() + point];
        if (importance == 0) continue;
        const std::span<const glm::vec3> offered = lesson.offered[field];
        glm::vec3 first = offered[neighbours.points[0]];
        if (neighbours.points[0] == point) first = lesson.remembers ? lesson.offered[field - 1][point] : glm::vec3(0);
        for (uint32_t i = 1; i < count; i++) terms[i] = offered[neighbours.points[i]] - first;
        problem.add(std::span(terms).first(count), lesson.wanted[field][point] - first, importance);
    }
    return problem;
}

Factors factors_of(const Neighbours& neighbours) {
    Factors factors = {};
    for (size_t i = 1; i < factors.size(); i++) factors[i] = double(neighbours.weights[i]) / whole_weight;
    return factors;
}

double bits_of_misses(const LeastSquares& problem, const Neighbours& neighbours, double repeats) {
    return 1.5 * repeats * double(problem.count()) *
           std::log2(problem.mean_error(factors_of(neighbours)) + free_square);
}

// From the nearest weights to the best ones, moves one or trades two while that saves bits.
Neighbours change_weights(const LeastSquares& problem, const Neighbours& usual, uint32_t count, int step,
                          double repeats) {
    // What a change costs, and how firmly the first guess keeps to the usual weights. Tuned as above.
    constexpr double stiffness = 40, first_change_bits = 1.6, bits_per_step = 0.7, most_weight = 4;
    const auto bits = [&](const Neighbours& tried) {
        double sum = bits_of_misses(problem, tried, repeats);
        for (uint32_t i = 1; i < count; i++) {
            const int steps = std::abs(tried.weights[i] - usual.weights[i]) / step;
            if (steps) sum += first_change_bits + bits_per_step * steps;
        }
        return sum;
    };
    const Factors start = factors_of(usual);
    const double noise = (problem.error(problem.solve(start, 1)) + 1) / double(3 * problem.count() + 1);
    const Factors exact = problem.solve(start, stiffness * noise / repeats);
    Neighbours best = usual;
    for (uint32_t i = 1; i < count; i++) {
        const double change = std::clamp(exact[i] - start[i], -most_weight, most_weight) * whole_weight;
        best.weights[i] = int16_t(best.weights[i] + step * std::lround(change / step));
    }
    double least = bits(best);
    for (double before = INFINITY; least < before;) {
        before = least;
        for (uint32_t gains = 0; gains < count; gains++) {
            for (uint32_t loses = 0; loses < count; loses++) {
                Neighbours tried = best;
                tried.weights[gains] = int16_t(tried.weights[gains] + step);
                tried.weights[loses] = int16_t(tried.weights[loses] - step);
                if (const double own = bits(tried); own < least) least = own, best = tried;
            }
        }
    }
    make_weights_whole(best);
    return least < bits(usual) ? best : usual;
}

}  // namespace

void fit_weights(const CachePoints& points, const WeightLesson& lesson, uint32_t step, CachePlan& plan) {
    constexpr uint32_t share_step = 16, share_count = whole_weight / share_step + 1;
    const size_t point_count = points.rings.size();
    std::vector<LeastSquares> problems(point_count);
    std::vector<std::array<double, share_count>> bits(point_count);
    parallel_for(point_count, [&](size_t point) {
        pk::cache::Settings settings = plan.settings;
        for (uint32_t share = 0; share < share_count; share++) {
            settings.diagonal_share = share * share_step;
            Neighbours usual = {};
            const uint32_t count = find_neighbours(points.rings.data(), uint32_t(point), settings, usual).all;
            if (share == 0) problems[point] = problem_of(lesson, uint32_t(point), usual, count);
            bits[point][share] = bits_of_misses(problems[point], usual, 1);
        }
    });
    std::array<double, share_count> sums = {};
    for (const auto& own : bits) std::ranges::transform(sums, own, sums.begin(), std::plus());
    plan.settings.diagonal_share = share_step * uint32_t(std::ranges::min_element(sums) - sums.begin());
    plan.settings.weight_step = step;

    parallel_for(point_count, [&](size_t point) {
        Neighbours& own = plan.neighbours[point];
        const uint32_t count = find_neighbours(points.rings.data(), uint32_t(point), plan.settings, own).all;
        if (step) own = change_weights(problems[point], own, count, int(step), lesson.repeats);
    });
}

std::vector<float> importance_of(const Fields& misses) {
    std::vector<float> importance;
    importance.reserve(misses.all().size());
    for (size_t field = 0; field < misses.count(); field++) {
        const auto before = misses[std::max<size_t>(field, 1) - 1], own = misses[field],
                   after = misses[std::min(field + 1, misses.count() - 1)];
        for (size_t point = 0; point < own.size(); point++) {
            const float squares = glm::dot(before[point], before[point]) + glm::dot(own[point], own[point]) +
                                  glm::dot(after[point], after[point]);
            importance.push_back(float(1 / (1 + squares / (3 * free_square))));
        }
    }
    return importance;
}

}  // namespace packer
