#include "lib/scene/cache_points.h"

#include <algorithm>

#include "lib/scene/numbering.h"

namespace packer {
namespace {

Vec3 point_in_key(std::span<const double> key, size_t point) {
    return {key[3 * point], key[3 * point + 1], key[3 * point + 2]};
}

// Splits the classes of vertices that are apart in this key. Most keys split none.
void part_in_key(Numbering& classes, std::span<const uint32_t> points, std::span<const double> key) {
    const auto place_of = [&](uint32_t vertex) { return point_in_key(key, points[vertex]); };
    for (uint32_t vertex = 0; vertex < points.size(); vertex++) {
        if (place_of(vertex) == place_of(classes.firsts[classes.numbers[vertex]])) continue;
        classes =
            number_distinct(points.size(), [&](uint32_t each) { return Vec4(place_of(each), classes.numbers[each]); });
        return;
    }
}

std::span<const double> key_of_cache(const Channel& cache, size_t key) {
    return std::span(cache.values).subspan(key * cache.width(), cache.width());
}

}  // namespace

size_t cache_point_count(const Mesh& mesh) {
    size_t count = 0;
    for (const Primitive& primitive : mesh.primitives) {
        for (const size_t point : primitive.cache_points) count = std::max(count, point + 1);
    }
    return count;
}

void join_cache_points(Mesh& mesh, std::span<Channel* const> caches) {
    std::vector<Vec3> rest;
    std::vector<uint32_t> points;
    for (const Primitive& primitive : mesh.primitives) {
        rest.insert(rest.end(), primitive.positions.begin(), primitive.positions.end());
        points.insert(points.end(), primitive.cache_points.begin(), primitive.cache_points.end());
    }
    Numbering classes = number_distinct(rest.size(), [&](uint32_t vertex) { return rest[vertex]; });
    for (const Channel* cache : caches) {
        for (size_t key = 0; key < cache->times.size(); key++) part_in_key(classes, points, key_of_cache(*cache, key));
    }

    for (Channel* cache : caches) {
        std::vector<double> values;
        values.reserve(cache->times.size() * classes.count() * 3);
        for (size_t key = 0; key < cache->times.size(); key++) {
            const std::span<const double> old = key_of_cache(*cache, key);
            for (const uint32_t vertex : classes.firsts) {
                const Vec3 place = point_in_key(old, points[vertex]);
                values.insert(values.end(), {place.x, place.y, place.z});
            }
        }
        cache->values = std::move(values);
    }
    auto next = classes.numbers.begin();
    for (Primitive& primitive : mesh.primitives) {
        for (uint32_t& point : primitive.cache_points) point = *next++;
    }
}

}  // namespace packer
