#include "lib/anim/references.h"

#include <algorithm>
#include <numeric>

#include "lib/anim/float4.h"
#include "lib/base/parallel.h"

namespace packer::anim {
namespace {

// What it takes to name a clip, and to link one curve to it.
constexpr float reference_bits = 24, link_bits = 14;

// A link is taken to save all of a curve's bits if it leaves 2^-this of its energy.
constexpr float octaves_in_a_curve = 12;

// More would save little, and leave fewer clips to encode at once.
constexpr size_t most_references = 3;

// Enough of a curve to tell whether another is like it, whatever their lengths.
struct Sketch {
    static constexpr size_t length = 24;

    uint32_t id = 0;
    float level = 0;
    float bits = 0;                         // very roughly, of its shape
    std::array<float, length> slopes = {};  // scaled to unit length
};

Sketch sketch_of(uint32_t id, const std::vector<double>& values) {
    Sketch sketch = {id, float(2 * values.front())};
    if (values.size() < 2) return sketch;
    const auto value = [&](size_t point) {
        const double place = double(point * (values.size() - 1)) / Sketch::length;
        const size_t frame = std::min(size_t(place), values.size() - 2);
        return values[frame] + (values[frame + 1] - values[frame]) * (place - double(frame));
    };
    float square = 1e-9f;
    for (size_t i = 0; i < Sketch::length; i++) {
        sketch.slopes[i] = float(value(i + 1) - value(i));
        square += sketch.slopes[i] * sketch.slopes[i];
        if (i > 0) sketch.bits += 1.5f * rough_log2(1 + std::abs(sketch.slopes[i] - sketch.slopes[i - 1]));
    }
    for (float& slope : sketch.slopes) slope /= std::sqrt(square);
    return sketch;
}

std::vector<Sketch> sketches_of(const Draft& draft) {
    std::vector<Sketch> sketches;
    for (size_t curve = 0; curve < draft.wanted.size(); curve++) {
        const CurvePlan& plan = draft.plan->curves[curve];
        if (draft.plan->offered(plan.id) == &plan) sketches.push_back(sketch_of(plan.id, draft.wanted[curve].values));
    }
    return sketches;
}

// What an earlier clip would save.
struct Savings {
    float on_levels = 0;
    std::vector<float> on_shapes;  // for each curve
};

Savings savings_from(std::span<const Sketch> earlier, std::span<const Sketch> clip) {
    const auto level_bits = [](float level) {
        return std::abs(level) < 1 ? 1 : 4 + 1.3f * rough_log2(std::abs(level));
    };
    Savings savings = {0, std::vector<float>(clip.size())};
    auto other = earlier.begin();
    for (size_t i = 0; i < clip.size(); i++) {
        while (other != earlier.end() && other->id < clip[i].id) ++other;
        if (other == earlier.end() || other->id != clip[i].id) continue;
        savings.on_levels += level_bits(clip[i].level) - level_bits(clip[i].level - other->level);
        const float likeness =
            std::inner_product(clip[i].slopes.begin(), clip[i].slopes.end(), other->slopes.begin(), 0.0f);
        const float unexplained = std::max(1 - likeness * likeness, 1e-6f);
        const float share = std::min(1.0f, -rough_log2(unexplained) / octaves_in_a_curve);
        savings.on_shapes[i] = std::max(0.0f, clip[i].bits * share - link_bits);
    }
    return savings;
}

References references_of(std::span<const std::vector<Sketch>> sketches, size_t clip) {
    References references;
    std::vector<Savings> savings(std::min<size_t>(clip, pk::clips::farthest_clip_back) + 1);
    for (uint32_t back = 1; back < savings.size(); back++) {
        savings[back] = savings_from(sketches[clip - back], sketches[clip]);
        if (savings[back].on_levels > savings[references.base].on_levels) references.base = back;
    }
    std::vector<float> saved(sketches[clip].size());
    while (references.shapes.size() < most_references) {
        uint32_t best = 0;
        float most = reference_bits;
        for (uint32_t back = 1; back < savings.size(); back++) {
            float more = 0;
            for (size_t i = 0; i < saved.size(); i++) more += std::max(0.0f, savings[back].on_shapes[i] - saved[i]);
            if (more > most) best = back, most = more;
        }
        if (!best) break;
        references.shapes.push_back(best);
        for (size_t i = 0; i < saved.size(); i++) saved[i] = std::max(saved[i], savings[best].on_shapes[i]);
    }
    return references;
}

}  // namespace

std::vector<References> choose_references(std::span<const Draft> drafts) {
    std::vector<std::vector<Sketch>> sketches(drafts.size());
    parallel_for(drafts.size(), [&](size_t clip) { sketches[clip] = sketches_of(drafts[clip]); });
    std::vector<References> references(drafts.size());
    parallel_for(drafts.size(), [&](size_t clip) { references[clip] = references_of(sketches, clip); });
    return references;
}

}  // namespace packer::anim
