// It lowers bits plus the price of misses one vertex at a time, and raises that price where the limit is passed, until
// the limit is proved.
#include "lib/mesh/subdivide/fit_cage.h"

#include "lib/mesh/subdivide/cage_misses.h"
#include "lib/remesh/knob.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

class CageFitter {
public:
    CageFitter(const CageProblem& problem, CageModel& model)
        : problem_(problem), model_(model), misses_(problem, model), homes_(model.places), is_snapped_(homes_.size()), sizes_(homes_.size(), INFINITY) {
        for (size_t first = 0; first < problem.cage.corners.size(); first += 3) {
            const uint32_t* corners = &problem.cage.corners[first];
            const double area = glm::length(area_normal({homes_[corners[0]], homes_[corners[1]], homes_[corners[2]]}));
            for (size_t k = 0; k < 3; k++) {
                const double base = glm::distance(homes_[corners[(k + 1) % 3]], homes_[corners[(k + 2) % 3]]);
                sizes_[corners[k]] = std::min(sizes_[corners[k]], base > 0 ? area / base : 0);
            }
        }
    }

    bool fit() {
        KNOB(free_rounds, 3); KNOB(open_rounds, 4); KNOB(most_rounds, 60); KNOB(talk, 0); KNOB(grow, 1.5); KNOB(wmax, 30);
        constexpr uint32_t snapping_rounds = 3;
        for (int round = 0; round < free_rounds; round++) {
            measure();
            for (int sweep = 0; sweep < 2; sweep++) sweep_cage();
        }
        for (uint32_t round = 0; round < snapping_rounds; round++) {
            measure();
            if (round < 2) sweep_details(1);
            for (uint32_t vertex = round; vertex < is_snapped_.size(); vertex += snapping_rounds) is_snapped_[vertex] = true;
            for (int sweep = 0; sweep < 2; sweep++) sweep_cage();
            misses_.strictness *= grow;
        }
        for (int round = 0; round < most_rounds; round++) {
            is_local_ = round >= open_rounds;
            model_.synthesise();
            const size_t failures = is_local_ ? misses_.prove() : 1;
            if (talk) fprintf(stderr, "round %d failures %zu bits %.0f of %.0f t %.2f\n", round, failures, detail_bits(), problem_.most_bits, clock() / 1e6);
            if (detail_bits() > problem_.most_bits) return false;
            if (failures == 0) return true;
            misses_.measure();
            misses_.strictness = std::min(misses_.strictness * grow, wmax);
            KNOB(u1, 1.5); KNOB(u2, 2.5);
            for (int sweep = 0; sweep < 2; sweep++) {
                for (CageMisses::Band& band : misses_.bands) {
                    if (band.worst() > out_of_reach) band.urgency = std::min(band.urgency * (is_local_ ? u2 : u1), 1e4);
                }
                if (!is_local_) sweep_cage();
                KNOB(late, 4);
                sweep_details(round < open_rounds + late ? 1 : model_.last_level() - round % 2);
            }
        }
        return false;
    }

private:
    static constexpr double out_of_reach = 0.99;

    void measure() {
        model_.synthesise();
        misses_.measure();
    }

    // Calls `visit` with each miss that follows a vertex or its images, its band, and how fast it grows as the vertex
    // moves by a reach along each axis.
    template <class Visit>
    void for_each_miss(uint32_t level, uint32_t vertex, Visit visit) {
        for (const auto& [image, signs] : model_.images(level, vertex)) {
            for (const auto& [point, weight] : model_.influence(level, image)) {
                CageMisses::Band& band = misses_.bands[point];
                for (CageMisses::Miss& miss : band.ends)
                    visit(miss, band, miss.direction * signs * (level == model_.last_level() ? miss.lever : weight));
            }
        }
    }

    double price_of_shift(uint32_t level, uint32_t vertex, const Vec3& shift) {
        const Vec3 reaches = shift / problem_.reach;
        double change = 0;
        for_each_miss(level, vertex, [&](const auto& miss, const auto& band, const Vec3& gradient) {
            change += misses_.price(band, miss.size + glm::dot(gradient, reaches)) - misses_.price(band, miss.size);
        });
        return change;
    }

    void shift_misses(uint32_t level, uint32_t vertex, const Vec3& shift) {
        const Vec3 reaches = shift / problem_.reach;
        for_each_miss(level, vertex, [&](auto& miss, const auto&, const Vec3& gradient) { miss.size += glm::dot(gradient, reaches); });
    }

    void move_cage_vertex(uint32_t vertex) {
        // Sliding costs little to first order, but folds the cage. So it is pulled home, and takes short steps.
        KNOB(home, 2);
        const double reach = problem_.reach, pull = home / (sizes_[vertex] * sizes_[vertex] + reach * reach);
        const Vec3 place = model_.places[vertex], away = place - homes_[vertex], freedom = model_.freedom(0, vertex);
        Vec3 slope = 2 * pull * away;
        Mat3 curvature(2 * pull);
        for_each_miss(0, vertex, [&](const auto& miss, const auto& band, const Vec3& gradient) {
            const auto [first, second] = misses_.slopes(band, miss.size);
            const Vec3 per_cell = gradient * freedom / reach;
            slope += per_cell * first;
            curvature += glm::outerProduct(per_cell * second, per_cell);
        });
        Vec3 newton = -(glm::inverse(curvature) * slope) * freedom;
        newton *= std::min(1.0, (0.25 * sizes_[vertex] + 0.3 * reach) / (glm::length(newton) + 1e-12));

        std::vector<Vec3> shifts = {newton, 0.4 * newton};
        const bool is_on_grid = place == glm::round(place);
        if (is_snapped_[vertex]) {
            shifts.clear();
            for (int i = 0; i < 27; i++) {
                const Vec3 offset(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1), shift = glm::round(place + newton) + offset - place;
                if (offset * freedom == offset && (shift != Vec3(0) || !is_on_grid)) shifts.push_back(shift);
            }
            std::ranges::stable_sort(shifts, {}, [&](const Vec3& shift) { return glm::dot(slope + curvature * shift / 2.0, shift); });
            shifts.resize(std::min<size_t>(shifts.size(), 2));
        }
        double least = is_snapped_[vertex] && !is_on_grid ? INFINITY : -0.1;
        Vec3 best(0);
        for (const Vec3& shift : shifts) {
            const double price = price_of_shift(0, vertex, shift) + pull * (squared_length(away + shift) - squared_length(away));
            if (price < least) std::tie(least, best) = std::pair(price, shift);
        }
        if (best != Vec3(0)) shift_misses(0, vertex, best);
        for (const auto& [image, signs] : model_.images(0, vertex)) {
            Vec3& own = model_.places[image] += best * signs;
            if (is_snapped_[vertex]) own = glm::round(own);
        }
    }

    void sweep_cage() {
        for (uint32_t vertex = 0; vertex < homes_.size(); vertex++) {
            if (!model_.images(0, vertex).empty()) move_cage_vertex(vertex);
        }
    }

    // `entry` is what it costs to name its vertex.
    static double bits_of(const Detail& detail, double entry) {
        if (is_empty(detail)) return 0;
        const int steps = std::abs(detail.shift[0]) + std::abs(detail.shift[1]) + std::abs(detail.shift[2]);
        return entry + (detail.along_normal ? 2 * std::abs(detail.along_normal) - 0.5 : 6 + 1.5 * steps);
    }

    double entry_bits(uint32_t level) const {
        const double all = model_.vertex_count(level), used = all - double(std::ranges::count_if(model_.details[level], is_empty));
        return std::log2((all + 1) / (used + 0.003 * all + 1)) + 1.2;
    }

    double detail_bits() const {
        double bits = 0;
        for (uint32_t level = 1; level <= model_.last_level(); level++) {
            const double entry = entry_bits(level);
            for (const Detail& detail : model_.details[level]) bits += bits_of(detail, entry);
        }
        return bits;
    }

    // Steps along the normal, and where that cannot help, along the axes.
    std::vector<Detail> choices_for(uint32_t level, const Detail& detail, const Vec3& descent, bool may_shift) const {
        std::vector<Detail> choices = {{detail.vertex}};
        const int up = glm::dot(descent, model_.normal(level, detail.vertex)) > 0 ? 1 : -1;
        for (const int steps : {up, 2 * up}) choices.push_back({detail.vertex, detail.along_normal + steps});
        const Vec3 direction = unit_or_zero(descent * model_.freedom(level, detail.vertex));
        for (const double length : {0.9, 1.8}) {
            if (!may_shift && (detail.along_normal || is_empty(detail))) break;
            const Vec3 steps = model_.shift_of(level, detail) / model_.shift_of(level, {detail.vertex, 0, {1}}).x;
            const pk::GridPoint shift = grid_point_of(glm::round(steps + direction * length));
            choices.push_back({detail.vertex, 0, {shift.axis[0], shift.axis[1], shift.axis[2]}});
        }
        return choices;
    }

    void change_detail(uint32_t level, uint32_t vertex, double entry) {
        const Detail old = model_.details[level][vertex];
        double worst = 0, urgency = 0;
        for (const CageModel::Image& image : model_.images(level, vertex)) {
            for (const auto& [point, weight] : model_.influence(level, image.vertex)) {
                if (weight < 0.05f) continue;
                worst = std::max(worst, misses_.bands[point].worst());
                urgency = std::max(urgency, misses_.bands[point].urgency);
            }
        }
        if (is_local_ ? worst < out_of_reach : worst < 0.85 && is_empty(old)) return;
        Vec3 descent(0);
        for_each_miss(level, vertex, [&](const auto& miss, const auto& band, const Vec3& gradient) {
            descent -= gradient * misses_.slopes(band, miss.size).first;
        });
        const double copies = double(model_.images(level, vertex).size());
        Detail best = old;
        double least = 0;
        for (const Detail& choice : choices_for(level, old, descent, model_.is_on_border(level, vertex) || urgency > 10)) {
            const Vec3 shift = model_.shift_of(level, choice) - model_.shift_of(level, old);
            if (shift == Vec3(0)) continue;
            const double price = price_of_shift(level, vertex, shift) + copies * (bits_of(choice, entry) - bits_of(old, entry));
            if (price < least) std::tie(least, best) = std::pair(price, choice);
        }
        if (least == 0) return;
        shift_misses(level, vertex, model_.shift_of(level, best) - model_.shift_of(level, old));
        for (const auto& [image, signs] : model_.images(level, vertex)) {
            Detail& detail = model_.details[level][image] = best;
            detail.vertex = image;
            for (int axis = 0; axis < 3; axis++) detail.shift[axis] *= int(signs[axis]);
        }
    }

    void sweep_details(uint32_t first_level) {
        for (uint32_t level = first_level; level <= model_.last_level(); level++) {
            const double entry = entry_bits(level);
            for (uint32_t vertex = 0; vertex < model_.vertex_count(level); vertex++) {
                if (!model_.images(level, vertex).empty()) change_detail(level, vertex, entry);
            }
        }
    }

    const CageProblem& problem_;
    CageModel& model_;
    CageMisses misses_;
    std::vector<Vec3> homes_;       // for each vertex of the cage, where it started
    std::vector<bool> is_snapped_;  // whether it must be on the grid
    std::vector<double> sizes_;     // the least height of its faces
    bool is_local_ = false;         // whether only what is out of reach may change
};

}  // namespace

std::optional<FittedCage> fit_cage(const CageProblem& problem) {
    KNOB(dstep, 1);
    CageModel model(problem, dstep * problem.reach);

    // Subdivision shrinks a cage. This one's surface passes near the given points instead.
    for (int round = 0; round < 2; round++) {
        for (size_t vertex = 0; vertex < model.places.size(); vertex++)
            model.places[vertex] += (problem.places[vertex] - model.surface().points[vertex]) * 0.8;
        model.synthesise();
    }
    if (!CageFitter(problem, model).fit()) return std::nullopt;
    return FittedCage{model.subdivision(), model.surface()};
}

}  // namespace packer
