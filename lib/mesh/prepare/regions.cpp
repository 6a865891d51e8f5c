#include "lib/mesh/prepare/regions.h"

#include <algorithm>
#include <cmath>

#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// A region spans this many doublings of the edge length, around its component's median. Narrower bands cut the
// corpus's scans into many islands, whose borders cost more than their cells saved.
constexpr double band_octaves = 2;
constexpr int smoothing_rounds = 3;
constexpr size_t fewest_region_points = 48;

// The lower median of the values of each class; 0 for a class without any.
std::vector<double> medians_of(std::vector<std::vector<float>> classes) {
    std::vector<double> medians;
    for (std::vector<float>& values : classes) {
        const auto middle = values.begin() + std::ptrdiff_t(values.empty() ? 0 : (values.size() - 1) / 2);
        std::nth_element(values.begin(), middle, values.end());
        medians.push_back(values.empty() ? 0 : *middle);
    }
    return medians;
}

// For each point, the mean over its edges of `value(point, other end)`.
template <class Value>
std::vector<float> mean_around(const Family& family, Value value) {
    std::vector<float> sums(family.points.size()), counts(family.points.size());
    for_each_edge(family, [&](uint32_t a, uint32_t b) {
        sums[a] += value(a, b);
        sums[b] += value(b, a);
        counts[a]++;
        counts[b]++;
    });
    for (size_t point = 0; point < sums.size(); point++) sums[point] /= std::max(counts[point], 1.0f);
    return sums;
}

// For each point, by how many bands its neighbourhood's edges are longer than is usual in its component.
std::vector<int> density_bands(const Family& family, const Numbering& components) {
    std::vector<float> octaves = mean_around(
        family, [&](uint32_t a, uint32_t b) { return float(glm::distance(family.points[a], family.points[b])); });
    for (float& value : octaves) value = std::log2(std::clamp(value, 1e-37f, 1e37f));
    for (int round = 0; round < smoothing_rounds; round++) {
        octaves = mean_around(family, [&](uint32_t a, uint32_t b) { return (octaves[a] + octaves[b]) / 2; });
    }
    std::vector<std::vector<float>> of_components(components.count());
    for (size_t point = 0; point < octaves.size(); point++)
        of_components[components.numbers[point]].push_back(octaves[point]);
    const std::vector<double> usual = medians_of(std::move(of_components));
    std::vector<int> bands;
    for (size_t point = 0; point < octaves.size(); point++) {
        bands.push_back(int(std::lround((octaves[point] - usual[components.numbers[point]]) / band_octaves)));
    }
    return bands;
}

// Each large island of an unusual density is a region, and the rest of its component is one more.
Numbering split_by_density(const Family& family, const Numbering& components) {
    const std::vector<int> bands = density_bands(family, components);
    DisjointSets islands(family.points.size());
    for_each_edge(family, [&](uint32_t a, uint32_t b) {
        if (bands[a] == bands[b]) islands.join(a, b);
    });
    std::vector<uint32_t> sizes(family.points.size());
    for (uint32_t point = 0; point < sizes.size(); point++) sizes[islands.find(point)]++;
    return number_distinct(sizes.size(), [&](uint32_t point) {
        const uint32_t island = islands.find(point);
        return bands[point] != 0 && sizes[island] >= fewest_region_points ? uint64_t(island) << 1 | 1
                                                                          : uint64_t(components.numbers[point]) << 1;
    });
}

}  // namespace

Regions find_regions(const Family& family) {
    DisjointSets sets(family.points.size());
    for_each_edge(family, [&](uint32_t a, uint32_t b) { sets.join(a, b); });
    const Numbering components = sets.number();
    std::vector<Box> boxes(components.count());
    for (size_t point = 0; point < family.points.size(); point++)
        boxes[components.numbers[point]].add(family.points[point]);

    Numbering regions = split_by_density(family, components);
    std::vector<std::vector<float>> edges(regions.count());
    for_each_edge(family, [&](uint32_t a, uint32_t b) {
        const float length = float(glm::distance(family.points[a], family.points[b]));
        edges[regions.numbers[a]].push_back(length);
        if (regions.numbers[a] != regions.numbers[b]) edges[regions.numbers[b]].push_back(length);
    });
    const std::vector<double> medians = medians_of(std::move(edges));

    Regions result{{}, std::move(regions.numbers)};
    for (size_t region = 0; region < medians.size(); region++) {
        result.list.push_back({medians[region], boxes[components.numbers[regions.firsts[region]]].longest_side()});
    }
    return result;
}

}  // namespace packer
