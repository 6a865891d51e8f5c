#include "lib/anim/links.h"

#include <algorithm>
#include <cmath>

#include "formats/codec/clip/synthesis.h"
#include "lib/anim/wavelet_fit.h"

namespace packer::anim {
namespace {

using pk::clips::Link;
using Floats = std::vector<float>;  // a multiple of four

// What a link must save: bits, fewer for a plain copy from another clip, and a share of the curve's.
// Tuned on motion capture and game characters.
constexpr float link_price = 22, copy_bits = 12, least_share_saved = 0.003f;

// A leader in the same clip brings along its own error, which the spectra do not show.
constexpr float noise_share = 0.05f;

constexpr size_t shortlist_length = 6;

float inner_product(const Floats& a, const Floats& b) {
    Float4 sum = {};
    for (size_t i = 0; i < a.size(); i += 4) sum += load4(&a[i]) * load4(&b[i]);
    return sum_of(sum);
}

Floats outline_of(const Floats& coefficients) {
    Floats outline;
    for (const float value : coefficients) outline.push_back(std::copysign(rough_log2(1 + std::abs(value)), value));
    const float length = std::sqrt(inner_product(outline, outline) + 1e-9f);
    for (float& value : outline) value /= length;
    return outline;
}

float bits_left(const Floats& wanted, const Floats& leader, float gain) {
    float bits = 0;
    for (size_t i = 0; i < wanted.size(); i++) {
        const float left = wanted[i] - gain * leader[i];
        bits += rough_log2(1 + 3 * left * left);
    }
    return bits / 2;
}

// Least squares, reweighted so that the misses' logarithms are what falls.
float best_gain(const Floats& wanted, const Floats& leader) {
    float gain = 0;
    for (int round = 0; round < 6; round++) {
        Float4 along = {}, square = Float4{} + 1e-9f;
        for (size_t i = 0; i < wanted.size(); i += 4) {
            const Float4 x = load4(&leader[i]), y = load4(&wanted[i]), left = y - gain * x;
            const Float4 weighted = round ? x / (1 + left * left) : x / (1 + larger(x, -x));
            along += weighted * y, square += weighted * x;
        }
        gain = sum_of(along) / sum_of(square);
    }
    return gain;
}

std::vector<const Leader*> most_alike(const Floats& wanted, std::span<const Leader> leaders) {
    const Floats outline = outline_of(wanted);
    std::vector<std::pair<float, const Leader*>> ranked;
    for (const Leader& leader : leaders)
        ranked.emplace_back(-std::abs(inner_product(outline, leader.spectrum->outline)), &leader);
    std::ranges::sort(ranked);
    std::vector<const Leader*> best;
    for (size_t i = 0; i < std::min<size_t>(ranked.size(), shortlist_length); i++) best.push_back(ranked[i].second);
    return best;
}

}  // namespace

Spectrum::Spectrum(std::vector<double> values) : coefficients(analyse_wavelet(std::move(values))) {
    coefficients.front() = 0;
    coefficients.resize((coefficients.size() + 3) / 4 * 4);
    outline = outline_of(coefficients);
}

std::vector<LinkPlan> choose_links(const Spectrum& wanted, std::span<const Leader> leaders) {
    constexpr float largest_gain = 4;
    std::vector<LinkPlan> links;
    Floats left = wanted.coefficients;
    while (links.size() < Link::most_per_curve) {
        const float bits = bits_left(left, left, 0);
        float fewest = bits * (1 - least_share_saved);
        if (fewest < copy_bits) break;
        const Leader* best = nullptr;
        int32_t best_link_gain = 0;
        for (const Leader* leader : most_alike(left, leaders)) {
            const Floats& coefficients = leader->spectrum->coefficients;
            const auto consider = [&](int32_t gain, float price) {
                const float total = price + bits_left(left, coefficients, float(gain) / Link::unit_gain);
                if (gain && total < fewest) fewest = total, best = leader, best_link_gain = gain;
            };
            const float gain = std::clamp(best_gain(left, coefficients), -largest_gain, largest_gain);

            const float noise = noise_share * std::min(bits, float(left.size())) * rough_log2(1 + gain * gain);
            consider(int32_t(std::lround(gain * Link::unit_gain)), link_price + (leader->link.clips_back ? 0 : noise));
            if (leader->link.clips_back) consider(Link::unit_gain, copy_bits);
        }
        if (!best) break;
        links.push_back({best->link.clips_back, best->link.leader, best_link_gain});
        for (size_t i = 0; i < left.size(); i++)
            left[i] -= best->spectrum->coefficients[i] * float(best_link_gain) / Link::unit_gain;
    }
    return links;
}

std::vector<double> stretched_shape(const CurvePlan& leader, int32_t gain, size_t frame_count) {
    std::vector<Steps6> shape(frame_count);
    if (!leader.shape.empty()) pk::clips::add_linked_shape(leader.decoded(), gain, uint32_t(frame_count), shape.data());
    std::vector<double> steps(shape.begin(), shape.end());
    for (double& value : steps) value /= pk::clips::whole_step;
    return steps;
}

}  // namespace packer::anim
