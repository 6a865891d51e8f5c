#pragma once

#include <algorithm>

#include "lib/scene/scene.h"

namespace packer {

// Gives it keys at `start` and `end` where it has none so far out. It holds its first and last values outside its keys,
// so more keys of those change nothing.
inline void extend_channel(Channel& channel, double start, double end) {
    const std::ptrdiff_t row = std::ptrdiff_t(channel.values.size() / channel.times.size());
    std::vector<double> first(channel.values.begin(), channel.values.begin() + row);
    std::vector<double> last(channel.values.end() - row, channel.values.end());
    if (channel.interpolation == Interpolation::cubic) {
        const std::ptrdiff_t width = row / 3;
        std::fill_n(channel.values.begin(), width, 0);
        std::fill_n(channel.values.end() - width, width, 0);
        std::fill_n(first.end() - width, width, 0);
        std::fill_n(last.begin(), width, 0);
    }
    if (start < channel.times.front()) {
        channel.times.insert(channel.times.begin(), start);
        channel.values.insert(channel.values.begin(), first.begin(), first.end());
    }
    if (end > channel.times.back()) {
        channel.times.push_back(end);
        channel.values.insert(channel.values.end(), last.begin(), last.end());
    }
}

}  // namespace packer
