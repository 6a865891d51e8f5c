// It lowers bits plus the price of misses one vertex at a time, and raises that price where the limit is passed, until
// the limit is proved. Its constants were tuned on smooth figures and scans.
#include "lib/mesh/subdivide/fit_cage.h"

#include "lib/mesh/subdivide/cage_misses.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

class CageFitter {
public:
    CageFitter(const CageProblem& problem, CageModel& model)
        : problem_(problem),
          model_(model),
          misses_(problem, model),
          homes_(model.places),
          is_snapped_(homes_.size()),
          sizes_(homes_.size(), INFINITY) {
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
        fit_free_cage();
        // Details have always cost more than this for each reach by which a point misses.
        constexpr double least_bits_per_reach = 2;
        if (least_bits_per_reach * excess() > problem_.most_bits) return false;
        snap_cage();
        return refine_all() && mend_locally();
    }

private:
    static constexpr double out_of_reach = 0.99;

    double excess() const {
        constexpr double comfortable = 0.7;
        double sum = 0;
        for (const CageMisses::Band& band : misses_.bands) sum += std::max(0.0, band.worst() - comfortable);
        return sum;
    }

    void fit_free_cage() {
        for (int round = 0; round < 3; round++) {
            measure();
            for (int sweep = 0; sweep < 2; sweep++) sweep_cage();
        }
    }

    // A share of the vertices at a time, so that the others can make up for them.
    void snap_cage() {
        constexpr uint32_t rounds = 3;
        for (uint32_t round = 0; round < rounds; round++) {
            measure();
            if (round + 1 < rounds) sweep_details(1);
            for (uint32_t vertex = round; vertex < is_snapped_.size(); vertex += rounds) is_snapped_[vertex] = true;
            for (int sweep = 0; sweep < 2; sweep++) sweep_cage();
            misses_.tighten();
        }
    }

    // What is out of reach becomes more urgent by this factor, and the rest less so.
    void urge(double growth, double decay) {
        constexpr double most = 1e4;
        for (CageMisses::Band& band : misses_.bands)
            band.urgency = std::clamp(band.urgency * (band.worst() > out_of_reach ? growth : decay), 1.0, most);
    }

    bool refine_all() {
        constexpr double share_before_mending = 0.8;  // of the details' bits
        for (int round = 0; round < 4; round++) {
            if (detail_bits() > share_before_mending * problem_.most_bits) return false;
            model_.synthesise();
            if (round == 1) misses_.prove();  // for the points that it finds between the vertices
            misses_.measure();
            misses_.tighten();
            for (int sweep = 0; sweep < 2; sweep++) {
                urge(1.5, 1);
                sweep_cage();
                sweep_details(1);
            }
        }
        return true;
    }

    // Coarse details disturb much that is already proved, so they soon stay as they are.
    bool mend_locally() {
        constexpr int rounds_on_all_levels = 4, most_rounds = 50;
        misses_.is_local = true;
        for (int round = 0; round < most_rounds && detail_bits() <= problem_.most_bits; round++) {
            model_.synthesise();
            if (misses_.prove()) return true;
            misses_.measure();
            misses_.tighten();
            for (int sweep = 0; sweep < 2; sweep++) {
                urge(2.5, 0.85);
                sweep_details(round < rounds_on_all_levels ? 1 : model_.last_level() - round % 2);
            }
        }
        return false;
    }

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
        for_each_miss(level, vertex,
                      [&](auto& miss, const auto&, const Vec3& gradient) { miss.size += glm::dot(gradient, reaches); });
    }

    void move_cage_vertex(uint32_t vertex) {
        // Sliding costs little to first order, but folds the cage. So it is pulled home, and takes short steps.
        constexpr double home = 2;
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
                const Vec3 offset(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1),
                    shift = glm::round(place + newton) + offset - place;
                if (offset * freedom == offset && (shift != Vec3(0) || !is_on_grid)) shifts.push_back(shift);
            }
            std::ranges::stable_sort(
                shifts, {}, [&](const Vec3& shift) { return glm::dot(slope + curvature * shift / 2.0, shift); });
            shifts.resize(std::min<size_t>(shifts.size(), 2));
        }
        double least = is_snapped_[vertex] && !is_on_grid ? INFINITY : -0.1;
        Vec3 best(0);
        for (const Vec3& shift : shifts) {
            const double price =
                price_of_shift(0, vertex, shift) + pull * (squared_length(away + shift) - squared_length(away));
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
        const double all = model_.vertex_count(level),
                     used = all - double(std::ranges::count_if(model_.details[level], is_empty));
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
        constexpr double uneasy = 0.85, urgent = 10;
        if (misses_.is_local ? worst < out_of_reach : worst < uneasy && is_empty(old)) return;
        Vec3 descent(0);
        for_each_miss(level, vertex, [&](const auto& miss, const auto& band, const Vec3& gradient) {
            descent -= gradient * misses_.slopes(band, miss.size).first;
        });
        const double copies = double(model_.images(level, vertex).size());
        Detail best = old;
        double least = 0;
        for (const Detail& choice :
             choices_for(level, old, descent, model_.is_on_border(level, vertex) || urgency > urgent)) {
            const Vec3 shift = model_.shift_of(level, choice) - model_.shift_of(level, old);
            if (shift == Vec3(0)) continue;
            const double price =
                price_of_shift(level, vertex, shift) + copies * (bits_of(choice, entry) - bits_of(old, entry));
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
};

}  // namespace

std::optional<FittedCage> fit_cage(const CageProblem& problem) {
    constexpr double detail_step = 0.7;  // in reaches
    CageModel model(problem, detail_step * problem.reach);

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
