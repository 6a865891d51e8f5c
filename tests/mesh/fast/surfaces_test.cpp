#include <gtest/gtest.h>

#include <cstring>
#include <numeric>

#include "formats/codec/fast/batch_reader.h"
#include "lib/mesh/fast/plan_surface.h"
#include "lib/mesh/fast/write_crafted.h"
#include "lib/mesh/fast/write_smooth.h"
#include "lib/mesh/polygons/quads.h"
#include "lib/mesh/polygons/seeds.h"
#include "tests/mesh/surface/round_trip.h"
#include "tests/mesh/surface/shapes.h"

namespace packer::fast {
namespace {

using pk::MeshStage;

// The surface lies in `memory`.
std::optional<pk::Surface> read_symbols(const Bytes& symbols, Bytes& memory) {
    StreamWriter writer;
    writer.number(symbol_stream, uint32_t(symbols.size()));
    writer.bytes(symbol_stream, symbols.data(), symbols.size());
    const Bytes block = writer.finish();
    pk_file file = {};
    std::ranges::copy(pk::all_stages.masks, file.stages);
    std::memset(memory.data(), 0xa5, memory.size());  // what is not cleared must not be read
    pk::StreamReader reader(file, {nullptr, nullptr, memory.data(), memory.data() + memory.size()});
    reader.start(block.data(), block.size());
    const pk::Surface surface = BatchReader(reader).surface();
    return reader.failed() ? std::nullopt : std::optional(surface);
}

class FastSurfaces : public testing::Test {
protected:
    static SurfacePlan plan(const GridPolygons& polygons, int effort = 3, const pk::Stages& allowed = pk::all_stages) {
        return fast::plan_surface(polygons, {Profile::fast, effort, allowed});
    }

    static Bytes symbols_of(const SurfacePlan& planned) {
        return encode_events(static_cast<const SurfaceCode*>(planned.choices.get())->events);
    }

    void expect_faces(const Bytes& symbols, const pk::Surface& planned, const GridPolygons& polygons) {
        const std::optional<pk::Surface> read = read_symbols(symbols, memory);
        ASSERT_TRUE(read);
        ASSERT_EQ(read->corner_count, planned.corner_count);
        EXPECT_TRUE(canonical_faces(*read) == canonical_faces(polygons));
        for (const auto array : {&pk::Surface::vertices, &pk::Surface::twins, &pk::Surface::matches}) {
            ASSERT_EQ(!(*read.*array), !(planned.*array));
            if (planned.*array) {
                EXPECT_TRUE(std::equal(planned.*array, planned.*array + planned.corner_count, *read.*array));
            }
        }
    }

    // Returns the size in bytes.
    size_t expect_round_trip(const GridPolygons& polygons, const SurfacePlan& planned) {
        const Bytes symbols = symbols_of(planned);
        expect_faces(symbols, planned.surface, polygons);
        for (uint32_t corner = 0; corner < planned.surface.corner_count; corner++) {
            EXPECT_EQ(std::to_array(planned.surface.points[planned.surface.vertices[corner]].axis),
                      std::to_array(polygons.points[polygons.vertices[planned.source_corners[corner]]].axis));
        }
        return symbols.size();
    }

    // Whatever the search would choose.
    Bytes expect_round_trip_as(const GridPolygons& polygons, bool is_crafted, Pairing pairing) {
        HalfEdges mesh = connect_simple_faces(polygons);
        if (pairing != Pairing::none) mesh = pair_triangles(mesh, {}, pairing);
        Script script = trace_spiral(mesh, mesh.twins, choose_seeds(mesh, find_components(mesh), 0), !is_crafted);
        Recording out;
        if (is_crafted) write_crafted(out, script, false, {16, 64});
        if (!is_crafted) write_smooth(out, script, false, {2, 1000});
        Bytes symbols = encode_events(out.take_events());
        expect_faces(symbols, script.surface, polygons);
        return symbols;
    }

    Bytes memory = Bytes(2 << 20);
};

pk::GridPoint mirrored(const pk::GridPoint& point) { return {-point.axis[0], point.axis[1], point.axis[2]}; }

// A sheet of bumpy quads with one side on the plane x = 0, and its image.
GridPolygons symmetric_sheet(uint32_t side) {
    std::mt19937 random(side);
    GridPolygons polygons;
    const auto at = [&](int32_t column, uint32_t row) {
        return row * (2 * side + 1) + uint32_t(column + int32_t(side));
    };
    polygons.points.resize(at(-int32_t(side), side + 1));
    for (uint32_t row = 0; row <= side; row++) {
        for (int32_t column = 0; column <= int32_t(side); column++) {
            const auto noise = [&] { return int32_t(random() % 60); };
            const pk::GridPoint point = {column ? 100 * column + noise() : 0, 100 * int32_t(row) + noise(), noise()};
            polygons.points[at(-column, row)] = mirrored(point);
            polygons.points[at(column, row)] = point;
        }
        for (int32_t column = -int32_t(side); column < int32_t(side) && row < side; column++)
            add_face(polygons, {at(column, row), at(column + 1, row), at(column + 1, row + 1), at(column, row + 1)});
    }
    return polygons;
}

// Triangles with valences as uneven as a scan's.
GridPolygons scan(uint32_t side, double radius) {
    std::mt19937 random(side);
    const GridPolygons quads = torus(side, true, 6, radius);
    GridPolygons polygons = {.points = quads.points};
    for (size_t first = 0; first < quads.vertices.size(); first += 4) {
        const auto corner = [&, turn = random() % 2](size_t i) { return quads.vertices[first + (i + turn) % 4]; };
        add_face(polygons, {corner(0), corner(1), corner(2)});
        add_face(polygons, {corner(0), corner(2), corner(3)});
    }
    return polygons;
}

TEST_F(FastSurfaces, AwkwardFacesSurviveAsEitherKind) {
    for (unsigned seed = 0; seed < 120; seed++) {
        SCOPED_TRACE(seed);
        const GridPolygons polygons = seed % 2 ? tangle(seed / 2) : damaged_torus(seed / 2);
        for (const bool is_crafted : {false, true}) expect_round_trip_as(polygons, is_crafted, Pairing(seed % 3));
        expect_round_trip(polygons, plan(polygons, int(seed % 10)));
    }
}

// Its doubled edges put one vertex at two places of the front.
TEST_F(FastSurfaces, ScanWithDoubledAndFlippedFacesSurvives) {
    std::mt19937 random(5);
    GridPolygons polygons = scan(40, 1000);
    for (size_t face = 0, count = polygons.face_starts.size() - 1; face < count; face++) {
        const uint32_t* const corners = &polygons.vertices[3 * (random() % count)];
        std::vector<uint32_t> vertices(corners, corners + 3);
        if (random() % 2) std::ranges::reverse(vertices);
        add_face(polygons, vertices);
    }
    expect_round_trip_as(polygons, false, Pairing::none);

    GridPolygons knot = {.points = {{11, 485, 668},
                                    {535, 308, 786},
                                    {555, 953, 430},
                                    {724, 236, 96},
                                    {383, 633, 69},
                                    {345, 658, 261},
                                    {587, 212, 22},
                                    {777, 586, 215}}};
    knot.vertices = {2, 3, 5, 0, 1, 3, 3, 1, 0, 3, 4, 1, 7, 1, 5, 6, 1, 5, 1, 6, 7, 2, 1, 6,
                     2, 4, 3, 5, 0, 7, 0, 4, 2, 0, 6, 4, 0, 4, 6, 1, 4, 3, 6, 5, 2, 7, 6, 2};
    while (knot.face_starts.back() < knot.vertices.size()) knot.face_starts.push_back(knot.face_starts.back() + 3);
    expect_round_trip(knot, plan(knot, 5));
}

TEST_F(FastSurfaces, ScanStaysWeldedAtAnyPrecision) {
    for (const double radius : {30.0, 1000.0, 40'000.0, 1.5e8}) {
        const GridPolygons polygons = scan(40, radius);
        const SurfacePlan planned = plan(polygons);
        expect_round_trip(polygons, planned);
        expect_round_trip_as(polygons, false, Pairing::none);
        EXPECT_EQ(planned.surface.vertex_count, polygons.points.size());
    }
}

TEST_F(FastSurfaces, FarPiecesOfFineScanCostNoMore) {
    const GridPolygons piece = scan(24, 500);
    GridPolygons near = piece, far = piece;
    add_copy(near, scan(25, 500), std::identity());
    add_copy(far, scan(25, 500), [](const pk::GridPoint& point) {
        return pk::GridPoint{point.axis[0] + (1 << 28), point.axis[1] - 32'700, point.axis[2]};
    });
    EXPECT_LT(expect_round_trip_as(far, false, Pairing::none).size(),
              expect_round_trip_as(near, false, Pairing::none).size() + 25);
}

TEST_F(FastSurfaces, HugePolygonAndHugeFanSurvive) {
    const GridPolygons cone = cone_of(3000);
    for (const bool is_crafted : {false, true}) expect_round_trip_as(cone, is_crafted, Pairing::none);
}

TEST_F(FastSurfaces, SymmetricSurfaceCostsHalfAndStaysWelded) {
    GridPolygons polygons = symmetric_sheet(12);
    pk::Stages without = pk::all_stages;
    without.remove(MeshStage::mirrors);
    without.remove(MeshStage::patches);
    const size_t whole = expect_round_trip(polygons, plan(polygons, 3, without));
    polygons.points[30].axis[2] += 3;  // one point is off
    const SurfacePlan planned = plan(polygons);
    EXPECT_TRUE(planned.stages.has(MeshStage::mirrors));
    EXPECT_EQ(planned.surface.vertex_count, polygons.points.size());
    EXPECT_LT(double(expect_round_trip(polygons, planned)), 0.6 * double(whole));
}

TEST_F(FastSurfaces, ComponentsThatWillBePlacedAreNotHalved) {
    GridPolygons polygons = symmetric_sheet(6);
    polygons.keeps_components = true;
    EXPECT_FALSE(plan(polygons).stages.has(MeshStage::mirrors));
}

TEST_F(FastSurfaces, TurnedCopiesCostLittle) {
    for (const double radius : {1000.0, 3e5}) {
        const GridPolygons piece = torus(10, true, uint32_t(radius / 5), radius);
        GridPolygons swapped = piece, turned = piece;
        add_copy(
            swapped, piece,
            [](const pk::GridPoint& point) {
                return pk::GridPoint{point.axis[1], point.axis[0], point.axis[2] + 7};
            },
            true);
        add_copy(turned, piece, [](const pk::GridPoint& point) {
            const double x = point.axis[0], y = point.axis[1];
            return pk::GridPoint{int32_t(std::lround(0.6 * x - 0.8 * y)), int32_t(std::lround(0.8 * x + 0.6 * y)),
                                 point.axis[2]};
        });
        const auto bytes = [&](const GridPolygons& polygons) {
            return double(expect_round_trip_as(polygons, true, Pairing::none).size());
        };
        EXPECT_LT(bytes(swapped), 1.1 * bytes(piece));
        EXPECT_LT(bytes(turned), (radius < 1e4 ? 1.3 : 2.05) * bytes(piece));
    }
}

TEST_F(FastSurfaces, MoreMotionsThanSlotsSurvive) {
    const GridPolygons piece = torus(4, true, 300);
    GridPolygons polygons;
    for (uint32_t copy = 0; copy < 2 * Motions::capacity; copy++) {
        const double cosine = std::cos(copy), sine = std::sin(copy);
        add_copy(polygons, piece, [&](const pk::GridPoint& point) {
            const double x = point.axis[0], y = point.axis[1];
            return pk::GridPoint{int32_t(std::lround(cosine * x - sine * y)),
                                 int32_t(std::lround(sine * x + cosine * y)), point.axis[2]};
        });
    }
    EXPECT_LT(expect_round_trip_as(polygons, true, Pairing::none).size(),
              Motions::capacity * expect_round_trip_as(piece, true, Pairing::none).size());
}

TEST_F(FastSurfaces, StagesThatAreNotAllowedStayOff) {
    const GridPolygons polygons = torus(8, false, 0);
    const SurfacePlan planned = plan(polygons, 5, {});
    expect_round_trip(polygons, planned);
    EXPECT_TRUE(planned.stages == pk::Stages());
}

TEST_F(FastSurfaces, DamagedBytesGiveIndicesInRangeOrNothing) {
    std::mt19937 random(1);
    memory.resize(256 << 10);
    size_t refused = 0;
    for (unsigned seed = 0; seed < 12; seed++) {
        const Bytes intact = seed % 3 ? expect_round_trip_as(damaged_torus(seed), seed % 3 == 1, Pairing(seed % 2))
                                      : symbols_of(plan(symmetric_sheet(2 + seed / 3)));
        for (int attempt = 0; attempt < 100; attempt++) {
            Bytes bytes = intact;
            bytes[random() % bytes.size()] ^= uint8_t(1 << random() % 8);
            if (attempt % 5 == 0) bytes.resize(random() % bytes.size());
            const std::optional<pk::Surface> surface = read_symbols(bytes, memory);
            refused += !surface;
            for (uint32_t corner = 0; surface && corner < surface->corner_count; corner++) {
                ASSERT_LT(surface->vertices[corner], surface->vertex_count);
                ASSERT_LE(surface->twins[corner] + 1, surface->corner_count);
                ASSERT_TRUE(!surface->matches || surface->matches[corner] + 1 <= corner);
            }
        }
    }
    EXPECT_GT(refused, 0u);
}

}  // namespace
}  // namespace packer::fast
