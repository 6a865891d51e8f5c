#include "lib/reduce/retarget/relax.h"

namespace packer::retargeting {

// The least sum of seconds * value^2 + stiffness * (value - value before - change)^2, by Thomas's algorithm. A loop is
// solved as the middle one of three rounds.
std::vector<Vec3> relax(const Take& take, std::span<const Tie> ties, bool loops) {
    constexpr double shortest_frame = 1e-4;
    const size_t count = (loops ? 3 : 1) * ties.size();
    std::vector<double> diagonal(count + 1), stiffness(count);
    std::vector<Vec3> values(count + 1, Vec3(0));
    for (size_t i = 0; i < count; i++) {
        const size_t frame = i % ties.size();
        const double seconds = std::max(take.times[frame + 1] - take.times[frame], shortest_frame);
        stiffness[i] = ties[frame].memory * ties[frame].memory / seconds;
        diagonal[i] += seconds / 2 + stiffness[i];
        values[i] -= stiffness[i] * ties[frame].change;
        diagonal[i + 1] = seconds / 2 + stiffness[i] - stiffness[i] * stiffness[i] / diagonal[i];
        values[i + 1] = stiffness[i] * (ties[frame].change + values[i] / diagonal[i]);
    }
    if (count > 0) values.back() /= diagonal.back();
    for (size_t i = count; i-- > 0;) values[i] = (values[i] + stiffness[i] * values[i + 1]) / diagonal[i];
    if (!loops) return values;
    std::vector<Vec3> round(values.begin() + std::ssize(ties), values.end() - std::ssize(ties));
    round.back() = round.front();
    return round;
}

std::vector<Vec3> smoothed(const Take& take, std::vector<Vec3> values, double seconds, bool loops) {
    std::vector<Tie> ties;
    for (size_t frame = 1; frame < values.size(); frame++) ties.push_back({values[frame - 1] - values[frame], seconds});
    const std::vector<Vec3> corrections = relax(take, ties, loops);
    for (size_t frame = 0; frame < values.size(); frame++) values[frame] += corrections[frame];
    return values;
}

}  // namespace packer::retargeting
