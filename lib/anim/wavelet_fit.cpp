#include "lib/anim/wavelet_fit.h"

#include <algorithm>
#include <cmath>

#include "formats/codec/clip/synthesis.h"

namespace packer::anim {
namespace {

// The first fit rounds a coefficient up only from 1 - this.
constexpr float rounding = 0.35f;

// An atom reaches this many strides to each side, so one that is farther from both ends has its band's usual shape.
constexpr size_t atom_reach = 7;

// The mean magnitude around a coefficient, with weights tuned on motion capture. Both sides count, as it is their
// context just as they are its.
float size_around(std::span<const int32_t> numbers, size_t frame, size_t stride) {
    const auto at = [&](size_t index) { return index < numbers.size() ? float(std::abs(numbers[index])) : 0; };
    const size_t parent = (frame + stride) & 2 * stride ? frame + stride : frame - stride;
    const float children = stride > 1 ? at(frame - stride / 2) + at(frame + stride / 2) : 0;
    return 0.25f * (at(frame - 2 * stride) + at(frame + 2 * stride)) +
           0.1f * (at(frame - 4 * stride) + at(frame + 4 * stride)) + 0.05f * std::min(at(parent), 8.f) +
           0.15f * children;
}

// What a magnitude of `size + 1` costs more than one of `size`: a geometric distribution with a heavy tail, and a sign.
float bits_to_grow(int32_t size, float around) {
    return rough_log2(1 + 1 / (0.03f + 0.8f * around + 0.15f * float(size))) + (size == 0 ? 1.0f : 0);
}

}  // namespace

std::vector<float> analyse_wavelet(std::vector<double> values) {
    const int32_t frame_count = int32_t(values.size());
    std::vector<float> coefficients(values.size());
    for (int32_t stride = 1; stride < frame_count; stride *= 2) {
        const int32_t last = (frame_count - 1) & -stride;
        const auto pair = [&](int32_t frame, int32_t distance) {
            return values[pk::clips::mirrored(frame - distance, last)] +
                   values[pk::clips::mirrored(frame + distance, last)];
        };
        const double per_unit = double(pk::clips::whole_step) / pk::clips::band_unit(stride);
        for (int32_t odd = stride; odd <= last; odd += 2 * stride) {
            values[odd] -= (9 * pair(odd, stride) - pair(odd, 3 * stride)) / 16;
            coefficients[odd] = float(values[odd] * per_unit);
        }
        for (int32_t even = 0; even <= last; even += 2 * stride) values[even] += pair(even, stride) / 4;
    }
    coefficients[0] = float(values[0]);
    return coefficients;
}

WaveletBasis::WaveletBasis(size_t frame_count) : atoms_(frame_count) {
    for (size_t stride = 1; stride < frame_count; stride *= 2) {
        for (size_t frame = stride; frame < frame_count; frame += 2 * stride) {
            if (frame > (atom_reach + 2) * stride && frame + (atom_reach + 1) * stride < frame_count) {
                atoms_[frame] = atoms_[frame - 2 * stride];
                atoms_[frame].first += uint32_t(2 * stride);
            } else {
                atoms_[frame] = add_atom(frame);
            }
        }
    }
}

WaveletBasis::Atom WaveletBasis::add_atom(size_t frame) {
    constexpr int32_t impulse = 1 << 10;
    std::vector<int32_t> coefficients(atoms_.size()), shape(atoms_.size());
    coefficients[frame] = impulse;
    pk::clips::synthesise_wavelet(coefficients.data(), uint32_t(shape.size()), shape.data());
    // The far tails are too small to matter, and would take a third of the time.
    const int32_t least = std::abs(shape[frame]) / 256;
    const auto matters = [&](int32_t value) { return std::abs(value) > least; };
    const auto first = std::ranges::find_if(shape, matters),
               end = std::find_if(shape.rbegin(), shape.rend(), matters).base();
    const Atom atom = {uint32_t(first - shape.begin()), uint32_t(end - first), shifts_.size()};
    for (auto value = first; value != end; ++value)
        shifts_.push_back(float(*value) / (impulse * pk::clips::whole_step));
    shifts_.resize(shifts_.size() + FrameCosts::padding);
    return atom;
}

ModelPlan WaveletBasis::fit(std::span<const double> wanted) const {
    const std::vector<float> coefficients = analyse_wavelet({wanted.begin(), wanted.end()});
    ModelPlan curve = {Model::wavelet, int32_t(std::lround(coefficients[0] * 2)), {0}};
    for (const float coefficient : std::span(coefficients).subspan(1)) {
        curve.numbers.push_back(int32_t(coefficient + std::copysign(rounding, coefficient)));
    }
    return curve;
}

void WaveletBasis::improve(ModelPlan& curve, FrameCosts& costs) const {
    for (size_t stride = 1; stride < atoms_.size(); stride *= 2) {
        for (size_t frame = stride; frame < atoms_.size(); frame += 2 * stride) {
            const Atom& atom = atoms_[frame];
            if (!costs.is_of_interest(atom.first, atom.count)) continue;
            Move move = {atom.first, atom.count, &shifts_[atom.offset]};
            const auto [slope, curvature] = costs.derivatives(move);
            int32_t& number = curve.numbers[frame];
            for (const int32_t change : {-1, 1}) {
                const float hope = slope * float(change) + curvature_share * curvature;
                const bool grows = number * change >= 0;
                if (grows && hope > (number ? 0 : -1)) continue;
                const float growth = bits_to_grow(std::abs(number) - !grows, size_around(curve.numbers, frame, stride));
                const float added = grows ? growth : -growth;
                move.factor = float(change);
                if (added + hope > 0 || !costs.try_move(move, added)) continue;
                number += change;
                break;
            }
        }
    }
}

}  // namespace packer::anim
