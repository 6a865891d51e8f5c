#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "lib/decode/recipe_images.h"
#include "lib/export/export.h"
#include "lib/import/import.h"
#include "tests/support/places.h"

namespace packer {

// The files that `packer unpack` makes.
inline Exported unpack_to(const LoadedFile& file, const Path& path) {
    Scene scene = unpack(file);
    draw_recipe_images(file, scene.images);
    return export_file(file, scene, path);
}

// What a reader of that GLB gets.
struct AsUnpacked {
    Scene scene;
    std::vector<std::string> warnings;
    size_t size;

    explicit AsUnpacked(const LoadedFile& file) {
        const TemporaryFolder folder;
        const Exported exported = unpack_to(file, folder / "a.glb");
        write_files(exported.files);
        scene = import_file(folder / "a.glb").scene;
        warnings = exported.warnings;
        size = exported.files.back().bytes.size();
    }
};

// Runs the Khronos validator on every .glb and .gltf there.
inline void expect_valid_gltf_in(const TemporaryFolder& folder) {
    if (!std::filesystem::exists(source_path("node_modules/gltf-validator"))) GTEST_SKIP() << "skipped: run `npm ci`";
    ::setenv("VALIDATOR", source_path("scripts/validate_gltf.mjs").c_str(), 1);
    ::setenv("MODELS", folder.path().c_str(), 1);
    EXPECT_EQ(std::system(R"(node "$VALIDATOR" "$MODELS"/*.gl*)"), 0);
}

}  // namespace packer
