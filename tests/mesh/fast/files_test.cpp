#include <fmt/format.h>

#include "tests/mesh/round_trip.h"
#include "tests/support/random_mesh.h"
#include "tests/support/use_file.h"

namespace packer {
namespace {

// A flat grid whose faces keep their order, so that its streams repeat.
Scene ordered_grid(uint32_t side) {
    Primitive grid;
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t row = i / side, column = i % side;
        grid.positions.emplace_back(column, row, 0);
        if (row == 0 || column == 0) continue;
        grid.indices.insert(grid.indices.end(), {i, i - 1, i - side - 1, i - side});
        grid.face_sizes.push_back(4);
    }
    return scene_showing({grid});
}

MeshTrip ordered_trip(const Scene& source, Profile profile) {
    return mesh_trip(source, {.grid = Length{1}, .keep = KeepSet().with(Kept::order)}, {profile, 1});
}

bool needs_zstd(const Bytes& bytes) {
    const pk_file file = open_file(bytes);
    return pk_needs_zstd(&file);
}

TEST(FastFile, PacksListsWithoutZstd) {
    const Scene source = ordered_grid(60);
    const MeshTrip trip = ordered_trip(source, Profile::fast);
    EXPECT_FALSE(needs_zstd(trip.bytes));
    EXPECT_TRUE(same_faces(source, trip.decoded, 1e-6));
    EXPECT_LT(trip.bytes.size(), ordered_trip(source, Profile::raw).bytes.size() / 20);
}

TEST(FastFile, OfSeveralNamedMeshesNeedsNoZstd) {
    MeshDice dice(2);
    Scene source;
    for (int index = 0; index < 20; index++)
        source.meshes.push_back({fmt::format("a ring with a long name, number {}", index), {lumpy_ring(dice, 4, 4)}});
    const MeshTrip trip = mesh_trip(source, {}, {Profile::fast, 1});
    EXPECT_FALSE(needs_zstd(trip.bytes));
    EXPECT_EQ(trip.decoded.meshes.back().name, source.meshes.back().name);
}

TEST(FastFile, WithDamagedPackedStreamsIsRefusedOrSafeToUse) {
    const MeshTrip trip = ordered_trip(ordered_grid(8), Profile::fast);
    EXPECT_GT(count_refused_flips(trip.bytes), trip.bytes.size());
}

}  // namespace
}  // namespace packer
