#include "lib/mesh/polygons/sample.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace packer {

GridPolygons sample_faces(const GridPolygons& polygons, size_t face_count) {
    constexpr size_t patch_count = 3;
    const size_t total = polygons.face_starts.size() - 1, patch_size = std::min(face_count, total) / patch_count;
    const auto place = [&](size_t face) { return polygons.points[polygons.vertices[polygons.face_starts[face]]].axis; };
    std::vector<uint32_t> chosen;
    std::vector<std::pair<float, uint32_t>> nearest(total);
    for (size_t patch = 0; patch < patch_count; patch++) {
        const int32_t* middle = place(total * (2 * patch + 1) / (2 * patch_count));
        for (uint32_t face = 0; face < total; face++) {
            nearest[face] = {0, face};
            for (size_t axis = 0; axis < 3; axis++) {
                const auto gap = float(std::abs(place(face)[axis]) - std::abs(middle[axis]));
                nearest[face].first += gap * gap;
            }
        }
        std::ranges::nth_element(nearest, nearest.begin() + ptrdiff_t(patch_size));
        for (size_t i = 0; i < patch_size; i++) chosen.push_back(nearest[i].second);
    }
    std::ranges::sort(chosen);
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());

    GridPolygons sample;
    std::unordered_map<uint32_t, uint32_t> numbers;
    for (const uint32_t face : chosen) {
        for (uint32_t corner = polygons.face_starts[face]; corner < polygons.face_starts[face + 1]; corner++) {
            const auto [entry, is_new] = numbers.try_emplace(polygons.vertices[corner], uint32_t(numbers.size()));
            if (is_new) sample.points.push_back(polygons.points[entry->first]);
            sample.vertices.push_back(entry->second);
            if (!polygons.corner_keys.empty()) sample.corner_keys.push_back(polygons.corner_keys[corner]);
        }
        sample.face_starts.push_back(uint32_t(sample.vertices.size()));
    }
    return sample;
}

}  // namespace packer
