#include <gtest/gtest.h>

#include <numeric>

#include "lib/base/xz.h"
#include "lib/mesh/traversal/route.h"
#include "tests/mesh/surface/round_trip.h"
#include "tests/mesh/surface/shapes.h"

namespace packer {
namespace {

using pk::MeshStage;

template <class T>
std::vector<T> listed(const T* values, size_t count) {
    return values ? std::vector<T>(values, values + count) : std::vector<T>();
}

// What read_surface promises for any bytes.
void expect_sound(const pk::Surface& surface) {
    ASSERT_EQ(surface.face_starts[surface.face_count], surface.corner_count);
    for (uint32_t face = 0; face < surface.face_count; face++) {
        const uint32_t degree = surface.face_starts[face + 1] - surface.face_starts[face];
        ASSERT_GE(degree, 3u);
        ASSERT_LE(surface.diagonals ? surface.diagonals[face] : 0, degree == 4 ? 2 : 0);
    }
    for (uint32_t corner = 0; corner < surface.corner_count; corner++) {
        ASSERT_LT(surface.vertices[corner], surface.vertex_count);
        const uint32_t twin = surface.twins[corner];
        ASSERT_TRUE(twin == pk::none || (twin < surface.corner_count && surface.twins[twin] == corner));
        ASSERT_TRUE(!surface.matches || surface.matches[corner] == pk::none || surface.matches[corner] < corner);
    }
}

void expect_as_planned(const pk::Surface& surface, const SurfacePlan& plan, const GridPolygons& source) {
    const size_t corners = plan.surface.corner_count;
    ASSERT_EQ(surface.corner_count, corners);
    EXPECT_EQ(listed(surface.vertices, corners), listed(plan.surface.vertices, corners));
    EXPECT_EQ(listed(surface.twins, corners), listed(plan.surface.twins, corners));
    EXPECT_EQ(listed(surface.matches, corners), listed(plan.surface.matches, corners));
    for (uint32_t corner = 0; corner < corners; corner++) {
        ASSERT_EQ(std::to_array(surface.points[surface.vertices[corner]].axis),
                  std::to_array(source.points[source.vertices[plan.source_corners[corner]]].axis));
    }
}

double bits_of(const SurfacePlan& plan, Profile profile) { return 8.0 * double(write_block({plan}, profile).size()); }

constexpr uint32_t model_slots = 1 << 12;

pk::Stages stages_with_links(pk::Stages stages) {
    stages.add(MeshStage::attributes);
    stages.add(MeshStage::tiny_meshes);
    return stages;
}

class Surfaces : public testing::TestWithParam<Encoding> {
protected:
    static Profile profile() { return GetParam().profile; }

    // The model takes long on grids as fine as these.
    static unsigned fewer_if_modelled(unsigned count) { return GetParam().mesh_model_slots ? count / 15 : count; }

    static SurfacePlan plan(const GridPolygons& polygons, int effort = 0, const pk::Stages& allowed = pk::all_stages) {
        const Encoding encoding = {profile(), effort, allowed, GetParam().mesh_model_slots};
        return profile() == Profile::min ? plan_surface(polygons, encoding) : tiny::plan_surface(polygons, encoding);
    }

    static pk::Stages every_stage() {
        pk::Stages stages = pk::all_stages;
        if (!GetParam().mesh_model_slots) stages.remove(MeshStage::modelled_meshes);
        return stages;
    }

    // Returns the size in bytes.
    size_t expect_round_trip(const GridPolygons& polygons, const SurfacePlan& planned) {
        const Bytes bytes = write_block({planned}, profile());
        const std::vector<pk::Surface> read =
            read_block(bytes, profile(), stages_with_links(planned.stages), 1, memory);
        EXPECT_EQ(read.size(), 1u);
        for (const pk::Surface& surface : read) {
            expect_sound(surface);
            expect_as_planned(surface, planned, polygons);
            EXPECT_TRUE(canonical_faces(surface) == canonical_faces(polygons));
        }
        return bytes.size();
    }

    Bytes memory = Bytes(10 << 20);
};

TEST_P(Surfaces, AwkwardFacesSurviveWithEverySetting) {
    for (unsigned seed = 0; seed < fewer_if_modelled(60); seed++) {
        SCOPED_TRACE(seed);
        const GridPolygons polygons = seed % 2 ? tangle(seed / 2) : damaged_torus(seed / 2);
        SurfaceSettings settings = {Pairing(seed % 3), seed % 5, 0, seed % 7};
        uint32_t choice = pk::hash(seed, 0) >> 8;
        for (const MeshStage stage :
             {MeshStage::mirrors, MeshStage::dictionaries, MeshStage::patches, MeshStage::neighbour_fit}) {
            if ((choice >>= 1) & 1) settings = settings.toggled(stage);
        }
        expect_round_trip(polygons,
                          profile() == Profile::min ? plan_surface(polygons, settings) : plan(polygons, int(seed % 4)));
    }
}

TEST_P(Surfaces, FarCornersSurvive) {
    const GridPolygons polygons = torus(4, false, 1 << 20, 1 << 27);
    expect_round_trip(polygons, plan(polygons));
}

TEST_P(Surfaces, ClosedSurfaceStaysWelded) {
    const GridPolygons polygons = torus(9, false, 30);
    const SurfacePlan planned = plan(polygons);
    EXPECT_EQ(planned.surface.vertex_count, polygons.points.size());
    EXPECT_EQ(std::ranges::count(listed(planned.surface.twins, planned.surface.corner_count), pk::none), 0);
}

TEST_P(Surfaces, HugePolygonAndHugeFanSurvive) {
    const GridPolygons cone = cone_of(fewer_if_modelled(3000));
    const SurfacePlan planned = plan(cone);
    expect_round_trip(cone, planned);
    EXPECT_EQ(planned.surface.vertex_count, cone.points.size());
}

TEST_P(Surfaces, QuadsAreRecoveredOnlyWhereKeysAgree) {
    GridPolygons polygons = torus(12, false, 0);
    EXPECT_EQ(plan(polygons).surface.face_count, 12u * 12);
    polygons.corner_keys.resize(polygons.vertices.size());
    std::iota(polygons.corner_keys.begin(), polygons.corner_keys.end(), 0);
    EXPECT_EQ(plan(polygons).surface.face_count, 2u * 12 * 12);
}

TEST_P(Surfaces, MirrorImageCostsLittle) {
    const GridPolygons half = torus(10, true, 200);
    GridPolygons whole = half;
    add_copy(
        whole, half,
        [](const pk::GridPoint& point) {
            return pk::GridPoint{-point.axis[0], point.axis[1], point.axis[2]};
        },
        true);
    const SurfacePlan planned = plan(whole, 3);
    expect_round_trip(whole, planned);
    EXPECT_LT(bits_of(planned, profile()), bits_of(plan(half, 3), profile()) * 1.15);
}

TEST_P(Surfaces, StagesThatAreNotAllowedStayOff) {
    const GridPolygons polygons = torus(8, false, 0);
    const SurfacePlan planned = plan(polygons, 3, {});
    expect_round_trip(polygons, planned);
    for (const MeshStage stage :
         {MeshStage::quads, MeshStage::mirrors, MeshStage::patches, MeshStage::dictionaries, MeshStage::neighbour_fit})
        EXPECT_FALSE(planned.stages.has(stage));
}

TEST_P(Surfaces, SurfacesOfOneBlockComeBackAsPlanned) {
    const std::vector<GridPolygons> sources = {torus(6, false, 9), tangle(4), torus(7, true, 2), torus(7, true, 2)};
    std::vector<SurfacePlan> plans;
    plans.reserve(sources.size());
    for (const GridPolygons& source : sources) plans.push_back(plan(source));
    plans[0].stages = every_stage();
    const auto read = read_block(write_block(plans, profile()), profile(), every_stage(), sources.size(), memory);
    ASSERT_EQ(read.size(), sources.size());
    for (size_t i = 0; i < read.size(); i++) expect_as_planned(read[i], plans[i], sources[i]);
}

TEST_P(Surfaces, DamagedBytesGiveASoundSurfaceOrNone) {
    memory.resize(6 << 20);
    std::mt19937 random(1);
    size_t refused = 0;
    for (unsigned seed = 0; seed < 4; seed++) {
        SurfacePlan planned = profile() == Profile::min
                                  ? plan_surface(damaged_torus(seed), SurfaceSettings{Pairing::by_order, 1, 0x78})
                                  : plan(damaged_torus(seed));
        if (profile() == Profile::raw) planned.stages = every_stage();
        const Bytes intact = write_block({planned}, profile());
        for (unsigned attempt = 0; attempt < fewer_if_modelled(15); attempt++) {
            Bytes bytes = intact;
            bytes[random() % bytes.size()] ^= uint8_t(1 << random() % 8);
            if (attempt % 5 == 0) bytes.resize(random() % bytes.size());
            const std::vector<pk::Surface> read = read_block(bytes, profile(), every_stage(), 1, memory);
            refused += read.empty();
            for (const pk::Surface& surface : read) expect_sound(surface);
        }
    }
    EXPECT_GT(refused, 0u);
}

std::string name_of_coding(const testing::TestParamInfo<Encoding>& test) {
    return test.param.profile == Profile::min ? "Min" : test.param.mesh_model_slots ? "Modelled" : "Raw";
}

INSTANTIATE_TEST_SUITE_P(, Surfaces,
                         testing::Values(Encoding{Profile::min}, Encoding{Profile::raw},
                                         Encoding{.profile = Profile::raw, .mesh_model_slots = model_slots}),
                         name_of_coding);

// `raw` is quick enough to meet the rare tangles.
TEST(TinySurface, HundredsOfTanglesSurvive) {
    Bytes memory(1 << 17);
    for (unsigned seed = 0; seed < 400; seed++) {
        const GridPolygons polygons = tangle(seed);
        const SurfacePlan plan = tiny::plan_surface(polygons, {Profile::raw, int(seed % 4)});
        const auto read =
            read_block(write_block({plan}, Profile::raw), Profile::raw, stages_with_links(plan.stages), 1, memory);
        ASSERT_TRUE(read.size() == 1 && canonical_faces(read[0]) == canonical_faces(polygons)) << "seed " << seed;
    }
}

TEST(TinySurface, PointsAtOnePlaceStayApartIfAsked) {
    const GridPolygons piece = torus(5, true, 9);
    GridPolygons both = piece;
    add_copy(both, piece, [](const pk::GridPoint& point) { return point; });
    EXPECT_EQ(tiny::plan_surface(both, {Profile::raw}).surface.vertex_count, piece.points.size());
    both.keeps_points = true;
    EXPECT_EQ(tiny::plan_surface(both, {Profile::raw}).surface.vertex_count, both.points.size());
}

TEST(TinySurface, CopiesOfAPieceCostAFewBytesEach) {
    constexpr int32_t copy_count = 6;
    const GridPolygons piece = torus(8, true, 200);
    GridPolygons all = piece;
    for (int32_t copy = 1; copy <= copy_count; copy++) {
        add_copy(all, piece, [copy](const pk::GridPoint& point) {
            return pk::GridPoint{point.axis[2] + 9000 * copy, point.axis[1], -point.axis[0]};
        });
    }
    const auto bits = [](const GridPolygons& polygons) {
        const SurfacePlan plan = tiny::plan_surface(polygons, {Profile::raw});
        StreamWriter writer(plan.stages);
        tiny::write_surface(writer, plan);
        return writer.bits();
    };
    EXPECT_LT(bits(all), bits(piece) + 8 * 20 * copy_count);
}

double raw_bits(const GridPolygons& polygons, const Encoding& encoding) {
    const SurfacePlan plan = tiny::plan_surface(polygons, encoding);
    StreamWriter writer(plan.stages);
    tiny::write_surface(writer, plan);
    return 8.0 * double(lzma_size(writer.finish(), 0));
}

// Its edges are about a hundred cells long, and only a parallelogram across the gate comes within a few of a corner.
TEST(TinySurface, SmoothTrianglesAreGuessedAcrossTheirGates) {
    const GridPolygons polygons = torus(60, false, 2, 1500);
    Encoding encoding = {Profile::raw};
    encoding.allowed.remove(MeshStage::quads);
    EXPECT_LT(raw_bits(polygons, encoding), 16.0 * double(polygons.points.size()));
}

TEST(TinySurface, MoreEffortIsNoLarger) {
    for (unsigned seed = 0; seed < 6; seed++) {
        const GridPolygons polygons = tangle(seed);
        EXPECT_LE(raw_bits(polygons, {Profile::raw}), raw_bits(polygons, {Profile::raw, 0})) << "seed " << seed;
    }
}

double min_bits(const GridPolygons& polygons, std::initializer_list<MeshStage> stages) {
    SurfaceSettings settings;
    for (const MeshStage stage : stages) settings = settings.toggled(stage);
    return bits_of(plan_surface(polygons, settings), Profile::min);
}

TEST(SurfaceModel, TurnedCopyIsPredicted) {
    const GridPolygons piece = torus(10, true, 200);
    GridPolygons both = piece;
    add_copy(both, piece, [](const pk::GridPoint& point) {
        const auto [x, y, z] = point.axis;
        return pk::GridPoint{int32_t(std::lround(0.8 * x - 0.6 * z)), y + 5000,
                             int32_t(std::lround(0.6 * x + 0.8 * z))};
    });
    EXPECT_LT(min_bits(both, {MeshStage::patches}), 1.3 * min_bits(piece, {MeshStage::patches}));
}

TEST(SurfaceModel, EarlierSurfaceIsCopied) {
    SurfacePlan plan = plan_surface(torus(10, true, 200), SurfaceSettings().toggled(MeshStage::patches));
    plan.stages.add(MeshStage::repeats);
    EXPECT_LT(double(write_block({plan, plan}, Profile::min).size()), 1.1 * bits_of(plan, Profile::min) / 8);
}

TEST(SurfaceModel, NearMirrorImageIsPredicted) {
    const GridPolygons half = torus(10, true, 200);
    GridPolygons whole = half;
    int32_t turn = 0;
    add_copy(
        whole, half,
        [&](const pk::GridPoint& point) {
            return pk::GridPoint{-point.axis[0], point.axis[1] + ++turn % 3 - 1, point.axis[2]};
        },
        true);
    EXPECT_LT(min_bits(whole, {MeshStage::mirrors}), 0.7 * min_bits(whole, {}));
}

TEST(SurfaceModel, SmoothSurfaceIsLearnt) {
    const GridPolygons polygons = torus(40, false, 0, 20000);
    EXPECT_LT(min_bits(polygons, {MeshStage::neighbour_fit}), 0.85 * min_bits(polygons, {}));
}

TEST(SurfaceModel, RepeatedCoordinatesAreCheap) {
    const GridPolygons polygons = torus(12, true, 0);
    EXPECT_LT(min_bits(polygons, {MeshStage::dictionaries}), 0.6 * min_bits(polygons, {}));
}

TEST(SurfaceModel, LongDivisionAgreesWithTheProcessor) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 10000; i++) {
        const int64_t dividend = int64_t(random()) >> (1 + random() % 63),
                      divisor = int64_t(random()) >> (1 + random() % 63);
        ASSERT_EQ(pk::surface::divide_by_bits(dividend, divisor | 1), dividend / (divisor | 1));
    }
}

// The example of formats/spec/surface.md.
TEST(SurfaceFormat, RawTetrahedronDecodesFromItsBytes) {
    const Bytes bytes = {2, 12, 1, 4, 3, 3, 3, 3, 4, 0, 20, 19, 20, 4, 0, 0, 20, 19, 4, 0, 0, 0, 20, 3, 0, 1, 1};
    Bytes memory(1 << 16);
    const std::vector<pk::Surface> read = read_block(bytes, Profile::raw, {}, 1, memory);
    ASSERT_EQ(read.size(), 1u);
    EXPECT_EQ(listed(read[0].vertices, 12), (std::vector<uint32_t>{0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2}));
    EXPECT_EQ(std::to_array(read[0].points[3].axis), (std::array{0, 0, 10}));
}

}  // namespace
}  // namespace packer
