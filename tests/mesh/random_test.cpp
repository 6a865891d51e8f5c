#include "lib/base/parallel.h"
#include "lib/mesh/prepare/predict_rounding.h"
#include "tests/mesh/round_trip.h"
#include "tests/support/random_mesh.h"
#include "tests/support/seeds.h"

namespace packer {
namespace {

MeshOptions random_options(MeshDice& dice) {
    MeshOptions options;
    switch (dice.below(6)) {
        case 0: options.bits = 4 + int(dice.below(14)); break;
        case 1: options.error = Length{dice.between(0.0005, 0.05)}; break;
        case 2: options.detail = dice.between(0.5, 10); break;
        case 3: options.grid = Length{dice.between(0.001, 0.03)}; break;
        default: break;
    }
    if (dice.one_in(3)) options.keep = options.keep.without(Kept::nodes);
    if (dice.one_in(3)) options.keep = options.keep.without(Kept::names);
    if (dice.one_in(3)) options.keep = options.keep.without(Kept::morph);
    if (dice.one_in(6)) options.keep = options.keep.with(Kept::order);
    return options;
}

TEST(RandomScenes, EveryFaceComesBackWithItsValues) {
    const VertexTest uvs = values_within(Semantic::uv, 0.51 / 4095), ids = values_within(Semantic::custom, 0);
    const VertexTest colours = values_within(Semantic::color, 0.51 / 255);
    for (uint32_t seed = 0; seed < seed_count(90); seed++) {
        SCOPED_TRACE(seed);
        MeshDice dice(~seed);
        const Scene source = random_scene(seed);
        const uint32_t model_slots = seed % 30 == 1 ? 1 << 12 : 0;  // in `raw`, on a coarse grid
        const MeshOptions options = model_slots ? MeshOptions{.bits = 6} : random_options(dice);
        MeshTrip trip;
        EXPECT_NO_THROW(trip = mesh_trip(source, options, {every_profile[seed % 3], 1, pk::all_stages, model_slots}));
        EXPECT_TRUE(same_faces(source, trip.decoded, trip.report.error_asked * 1.001,
                               [&](const Primitive& a, uint32_t i, const Primitive& b, uint32_t j) {
                                   return a.material == b.material &&
                                          (!options.keep.has(Kept::names) || a.group == b.group) && uvs(a, i, b, j) &&
                                          ids(a, i, b, j) && colours(a, i, b, j);
                               }));
        if (options.error) {
            EXPECT_EQ(trip.report.error_asked, options.error->value);
        }
    }
}

TEST(RandomScenes, EqualVerticesStayEqual) {
    for (uint32_t seed = 100; seed < 130; seed++) {
        SCOPED_TRACE(seed);
        Scene source = random_scene(seed);
        source.nodes.clear();
        source.meshes.push_back({"wire", {{source.meshes[0].primitives[0].positions, {}, {0, 0}, {2}}}});
        MeshOptions options;
        options.parts = {{"wire", Length{1e-4}}};
        options.keep = options.keep.without(Kept::morph).without(Kept::normal).without(Kept::uv0);
        const MeshTrip trip = mesh_trip(source, options, {Profile::raw, 0});
        EXPECT_LE(distinct_places(trip.decoded), distinct_places(source));
    }
}

TEST(RandomScenes, BytesDoNotDependOnJobs) {
    for (uint32_t seed = 200; seed < 200 + seed_count(6); seed++) {
        Bytes alone, together;
        with_jobs(1, [&] { alone = compress_mesh(random_scene(seed), {}, {.effort = 2}).bytes; });
        with_jobs(4, [&] { together = compress_mesh(random_scene(seed), {}, {.effort = 2}).bytes; });
        EXPECT_EQ(alone, together) << seed;
    }
}

TEST(RandomScenes, SnappingGivesWhatIsDecodedUnlessAFinerGridIsCheaper) {
    Encoding plain{Profile::raw, 0};
    plain.allowed.remove(pk::MeshStage::instances);
    for (uint32_t seed = 300; seed < 310; seed++) {
        const Scene source = random_scene(seed);
        // A given grid is binding, and no rung is as fine as this error.
        for (const MeshOptions& options : {MeshOptions{.grid = Length{0.01}}, MeshOptions{.bits = 17}}) {
            EXPECT_TRUE(
                same_faces(predict_rounding(source, options).scene, mesh_trip(source, options, plain).decoded, 1e-5))
                << seed;
        }
    }
}

}  // namespace
}  // namespace packer
