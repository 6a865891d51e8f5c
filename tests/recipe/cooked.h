// A recipe taken through the compiler, the container and the shipped runtime.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "lib/container/write.h"
#include "lib/decode/loaded_file.h"
#include "lib/decode/recipe_images.h"
#include "lib/pack/presets.h"
#include "lib/recipe/compile.h"
#include "lib/scene/faces.h"

namespace packer {

struct Cooked {
    CompiledRecipe compiled;
    LoadedFile file;

    explicit Cooked(std::string_view text, Profile profile = Profile::min, const Path& path = "test.pkr")
        : compiled(compile_recipe(bytes_of(text), path, {{profile}, compress_seed})),
          file(write_pk(compiled.scene, compiled.items({}), {profile})) {}

    const pk_recipe* recipe(size_t item = 0) const { return file.scene().items[item].recipe; }
    Mesh mesh(size_t item = 0) const { return unpack_mesh(file.scene().items[item]); }

    // With its images drawn, and the recipe's clips as they were before the clip codec.
    Scene unpacked() const {
        Scene scene = unpack(file);
        scene.clips = compiled.scene.clips;
        draw_recipe_images(file, scene.images);
        return scene;
    }
};

// The one primitive that a mesh's statements make.
inline Primitive shape_of(const std::string& statements, const std::string& definitions = "") {
    const Cooked cooked(definitions + "\nmesh it {\n" + statements + "\n}");
    const Mesh mesh = cooked.mesh(cooked.file.scene().item_count - 1);
    EXPECT_EQ(mesh.primitives.size(), 1u);
    return mesh.primitives[0];
}

inline std::string mistake_in(std::string_view text, const Path& path = "test.pkr") {
    try {
        compile_recipe(bytes_of(text), path, {.pack_seed = compress_seed});
    } catch (const Error& error) {
        return error.what();
    }
    return "no mistake";
}

inline Box box_of(const std::vector<Vec3>& points) {
    Box box;
    for (const Vec3& point : points) box.add(point);
    return box;
}

// Positive if the faces look outwards.
inline double volume_of(const Primitive& shape) {
    double volume = 0;
    for_each_face(shape, [&](std::span<const uint32_t> face) {
        for (size_t i = 2; i < face.size(); i++) {
            volume += glm::determinant(
                          Mat3(shape.positions[face[0]], shape.positions[face[i - 1]], shape.positions[face[i]])) /
                      6;
        }
    });
    return volume;
}

// Edges that no other runs back along. It needs smooth normals and no UVs, or vertices are split.
inline size_t border_count(const Primitive& shape) {
    std::map<std::pair<uint32_t, uint32_t>, int> balances;
    for_each_face(shape, [&](std::span<const uint32_t> face) {
        for (size_t i = 0; i < face.size(); i++) {
            const uint32_t from = face[i], to = face[(i + 1) % face.size()];
            balances[std::minmax(from, to)] += from < to ? 1 : -1;
        }
    });
    return size_t(std::ranges::count_if(balances, [](const auto& edge) { return edge.second != 0; }));
}

inline std::vector<Vec3> as_vectors(const std::vector<float>& values) {
    std::vector<Vec3> vectors;
    for (size_t i = 0; i < values.size(); i += 3) vectors.emplace_back(glm::make_vec3(&values[i]));
    return vectors;
}

template <class Plain>
std::string bits_of(std::span<const Plain> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

MATCHER_P2(IsWithin, distance, point, "") {
    *result_listener << "it is (" << arg.x << ", " << arg.y << ", " << arg.z << ")";
    return glm::distance(arg, point) <= distance;
}

inline auto IsAt(double x, double y, double z, double distance = 1e-5) { return IsWithin(distance, Vec3(x, y, z)); }

}  // namespace packer
