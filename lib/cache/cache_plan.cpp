#include "lib/cache/cache_plan.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <mutex>

#include "lib/base/parallel.h"

namespace packer {
namespace {

using pk::cache::Triple;

// Of the lattice points within reach of `wanted`, the one that is likely to cost least. A point that is far off makes
// later predictions worse, so that counts too.
glm::dvec3 cheapest_miss(const glm::dvec3& wanted) {
    constexpr double reach_squared = 1.25, cost_of_size = 3;  // the latter is tuned on cloth and on characters
    if (glm::dot(wanted, wanted) <= reach_squared) return glm::dvec3(0);
    const auto distance = [&](const glm::dvec3& miss) { return glm::dot(miss - wanted, miss - wanted); };
    const glm::dvec3 even = 2.0 * glm::floor(wanted / 2.0 + 0.5), odd = 2.0 * glm::floor(wanted / 2.0) + 1.0;
    glm::dvec3 best = distance(even) <= distance(odd) ? even : odd;
    const auto offer = [&](const glm::dvec3& miss) {
        if (distance(miss) > reach_squared || glm::dot(miss, miss) >= glm::dot(best, best)) return;
        const double saving = cost_of_size * std::log((1 + glm::dot(best, best)) / (1 + glm::dot(miss, miss)));
        if (distance(miss) - distance(best) < saving) best = miss;
    };
    for (const glm::dvec3& nearest : {even, odd}) {
        offer(nearest);
        for (int axis = 0; axis < 3; axis++) {
            glm::dvec3 smaller = nearest;
            smaller[axis] -= std::copysign(2.0, nearest[axis]);
            offer(smaller);
        }
    }
    return best;
}

struct FieldWriter : SymbolLog {
    const glm::vec3* targets = nullptr;

    Triple choose_miss(uint32_t point, pk::fast::Ints predicted) const {
        Triple value = {};
        store(predicted, value.axis);
        const glm::dvec3 way = glm::dvec3(targets[point]) - glm::dvec3(value.axis[0], value.axis[1], value.axis[2]);
        const glm::ivec3 miss = cheapest_miss(way / double(1 << pk::cache::miss_bits));
        return {{miss.x, miss.y, miss.z, 0}};
    }
};

class FieldMemory {
public:
    explicit FieldMemory(const CachePlan& plan)
        : neighbours_(plan.neighbours),
          pasts_(neighbours_.size()),
          steps_(neighbours_.size()),
          unrest_(neighbours_.size() + 1),
          field_{plan.settings.point_count,
                 plan.settings.neighbour_pairs,
                 neighbours_.data(),
                 pasts_.data(),
                 steps_.data(),
                 unrest_.data()} {}

    const pk::cache::Field& field() const { return field_; }

    void copy_values(Fields* values, size_t index) const {
        if (!values) return;
        std::ranges::transform(pasts_, (*values)[index].begin(), [](const pk::cache::Past& past) {
            return glm::vec3(past.value.axis[0], past.value.axis[1], past.value.axis[2]);
        });
    }

private:
    std::vector<pk::cache::Neighbours> neighbours_;
    std::vector<pk::cache::Past> pasts_;
    std::vector<uint64_t> steps_, unrest_;
    pk::cache::Field field_;
};

}  // namespace

std::vector<pk::cache::Neighbours> usual_neighbours(const CachePoints& points, const pk::cache::Settings& settings) {
    std::vector<pk::cache::Neighbours> neighbours(points.rings.size());
    for (uint32_t point = 0; point < neighbours.size(); point++)
        find_neighbours(points.rings.data(), point, settings, neighbours[point]);
    return neighbours;
}

void pass_opening(const CachePoints& points, const CachePlan& plan, const PassOutput& output) {
    FieldWriter writer{{output.counts, output.symbols}};
    const FieldMemory memory(plan);
    for (const LoggedSymbol& twin : points.twins) writer.symbol(twin.table, twin.value);
    code_neighbours(writer, points.rings.data(), plan.settings, memory.field().neighbours);
    for (size_t index = 0; index < plan.modes.size(); index++) {
        pk::cache::Mode mode = plan.modes[index];
        writer.targets = plan.mode_targets[index].data();
        code_mode(writer, plan.settings, memory.field(), mode);
        memory.copy_values(output.values, index);
    }
}

void pass_segment(const CachePlan& plan, size_t segment, const PassOutput& output) {
    FieldWriter writer{{output.counts, output.symbols}};
    const FieldMemory memory(plan);
    std::vector<pk::cache::Curve> curves(plan.modes.size());
    const auto vectors = std::make_unique<pk::cache::MissVectors>();
    vectors->fill();
    const size_t key = segment * plan.settings.segment_frames;
    for (size_t frame = key; frame < std::min(plan.frame_count, key + plan.settings.segment_frames); frame++) {
        for (size_t mode = 0; mode < curves.size(); mode++) {
            code_curve(writer, plan.settings, plan.modes[mode], frame == key, curves[mode],
                       plan.curves[frame * curves.size() + mode]);
        }
        if (!plan.settings.has_fields) continue;
        writer.targets = plan.frame_targets[frame].data();
        code_frame_field(writer, plan.settings, memory.field(), vectors.get(), frame == key);
        memory.copy_values(output.values, frame);
    }
}

SymbolCounts count_segments(const CachePlan& plan, Fields* values) {
    SymbolCounts all;
    std::mutex adding;
    parallel_for(plan.segment_count(), [&](size_t segment) {
        SymbolCounts own;
        pass_segment(plan, segment, {.counts = &own, .values = values});
        const std::scoped_lock lock(adding);
        all.add(own);
    });
    return all;
}

uint32_t shift_for(std::vector<float> sizes) {
    constexpr size_t per_outlier = 100;
    constexpr float room = 24000;
    if (sizes.empty()) return 0;
    const auto large = sizes.end() - 1 - std::ptrdiff_t(sizes.size() / per_outlier);
    std::ranges::nth_element(sizes, large);
    return std::min(uint32_t(std::bit_width(uint32_t(*large / room))), pk::cache::Filter::most_shift);
}

}  // namespace packer
