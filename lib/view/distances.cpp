#include "lib/view/distances.h"

#include <cmath>
#include <cstring>

#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/measure/nearest_facets.h"

namespace packer {
namespace {

constexpr size_t most_samples = 64;  // of a triangle

// Takes `count` values that are made of doubles off the front.
template <class Value>
std::vector<Value> take_values(ByteView& request, double count) {
    if (count < 1 || count * sizeof(Value) > double(request.size())) throw Error("the surfaces are empty or cut short");
    const size_t size = size_t(count) * sizeof(Value);
    std::vector<double> numbers(size / sizeof(double));
    std::memcpy(numbers.data(), request.data(), size);
    request = request.subspan(size);
    if (!std::ranges::all_of(numbers, [](double number) { return std::abs(number) < 1e30; }))
        throw Error("a vertex is at no finite place");
    std::vector<Value> values(static_cast<size_t>(count));
    std::memcpy(static_cast<void*>(values.data()), numbers.data(), size);
    return values;
}

std::vector<float> distances_to(const std::vector<Triangle>& to, const std::vector<Triangle>& from,
                                const std::vector<Vec3>& samples) {
    const NearestFacets facets(to);
    std::vector<float> distances(from.size() * samples.size());
    parallel_for(from.size(), [&](size_t triangle) {
        for (size_t sample = 0; sample < samples.size(); sample++) {
            const Vec3 point = point_at(from[triangle], samples[sample]);
            distances[triangle * samples.size() + sample] = float(facets.nearest(point).distance);
        }
    });
    return distances;
}

}  // namespace

Bytes measure_distances(ByteView request) {
    const std::vector<double> counts = take_values<double>(request, 3);
    const std::vector<Vec3> samples = take_values<Vec3>(request, counts[0]);
    if (samples.size() > most_samples) throw Error("there are too many samples");
    const std::array surfaces = {take_values<Triangle>(request, counts[1]), take_values<Triangle>(request, counts[2])};
    std::array<std::vector<float>, 2> distances;
    parallel_for(2, [&](size_t side) { distances[side] = distances_to(surfaces[1 - side], surfaces[side], samples); });
    Bytes answer;
    for (const std::vector<float>& side : distances)
        append(answer, ByteView(reinterpret_cast<const uint8_t*>(side.data()), side.size() * sizeof(float)));
    return answer;
}

}  // namespace packer
