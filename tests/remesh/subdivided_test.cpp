// Meshes that a modelling program has subdivided. The rules are written out here as the papers give them.
#include "tests/remesh/shapes.h"

namespace packer {
namespace {

using EdgeKey = std::pair<uint32_t, uint32_t>;

enum class Rule { loop, warren, catmull_clark };

Primitive subdivided(const Primitive& cage, Rule rule) {
    const bool quads = rule == Rule::catmull_clark;
    const std::vector<Vec3>& old = cage.positions;
    Primitive fine{old};
    std::map<EdgeKey, std::vector<Vec3>> beside;  // each face's centre, or its third corner
    std::vector<std::vector<Vec3>> centres(old.size());
    for_each_face(cage, [&](std::span<const uint32_t> face) {
        Vec3 centre(0);
        for (const uint32_t vertex : face) centre += old[vertex] / double(face.size());
        for (size_t k = 0; k < face.size(); k++) {
            beside[std::minmax(face[k], face[(k + 1) % face.size()])].push_back(quads ? centre
                                                                                      : old[face[(k + 2) % 3]]);
            centres[face[k]].push_back(centre);
        }
    });
    std::map<EdgeKey, uint32_t> middles;
    std::vector<Vec3> around(old.size(), Vec3(0)), along(old.size(), Vec3(0));
    std::vector<bool> on_border(old.size());
    for (const auto& [edge, others] : beside) {
        const Vec3 ends = old[edge.first] + old[edge.second];
        middles[edge] = uint32_t(fine.positions.size());
        fine.positions.push_back(others.size() == 1 ? ends / 2.0
                                 : quads            ? (ends + others[0] + others[1]) / 4.0
                                                    : (3.0 * ends + others[0] + others[1]) / 8.0);
        for (const auto& [own, other] : {edge, EdgeKey(edge.second, edge.first)}) {
            around[own] += old[other];
            if (others.size() == 1) along[own] += old[other], on_border[own] = true;
        }
    }
    for (size_t vertex = 0; vertex < old.size(); vertex++) {
        const double n = double(centres[vertex].size());
        const double share = rule == Rule::loop ? 0.625 - std::pow(0.375 + std::cos(2 * std::numbers::pi / n) / 4, 2)
                             : n == 3           ? 0.5625
                                                : 0.375;
        for (const Vec3& centre : centres[vertex]) around[vertex] += quads ? centre : Vec3(0);
        const Vec3 inner = quads ? old[vertex] * (n - 2) / n + around[vertex] / (n * n)
                                 : old[vertex] * (1 - share) + around[vertex] * share / n;
        if (n > 1) fine.positions[vertex] = on_border[vertex] ? old[vertex] * 0.75 + along[vertex] / 8.0 : inner;
    }
    for_each_face(cage, [&](std::span<const uint32_t> face) {
        const auto middle = [&](size_t k) {
            return middles.at(std::minmax(face[k % face.size()], face[(k + 1) % face.size()]));
        };
        if (quads) fine.positions.emplace_back(0);
        for (size_t k = 0; k < face.size(); k++) {
            fine.indices.insert(fine.indices.end(), {face[k], middle(k)});
            if (quads)
                fine.positions.back() += old[face[k]] / double(face.size()),
                    fine.indices.push_back(uint32_t(fine.positions.size() - 1));
            fine.indices.push_back(middle(k + face.size() - 1));
        }
        if (!quads) fine.indices.insert(fine.indices.end(), {middle(0), middle(1), middle(2)});
    });
    fine.face_sizes.assign(fine.indices.size() / (quads ? 4 : 3), quads ? 4 : 3);
    return fine;
}

// A lumpy ring with a hole, and with one quad made a fan, so that not all its vertices are regular.
Primitive open_cage(bool has_quads) {
    MeshDice dice(2);
    Primitive cage = lumpy_ring(dice, 8, 5);
    const std::vector<uint32_t> last(cage.indices.end() - 4, cage.indices.end());
    cage.indices = {cage.indices.begin() + 4, cage.indices.end() - 4};
    cage.face_sizes.resize(cage.face_sizes.size() - 2);
    cage.positions.push_back(cage.positions[last[0]] * 0.6 + cage.positions[last[2]] * 0.6);
    for (size_t k = 0; k < 4; k++) {
        cage.indices.insert(cage.indices.end(), {last[k], last[(k + 1) % 4], uint32_t(cage.positions.size() - 1)});
        cage.face_sizes.push_back(3);
    }
    return has_quads ? cage : as_triangles(cage);
}

Primitive twice_subdivided(Rule rule) {
    return subdivided(subdivided(open_cage(rule == Rule::catmull_clark), rule), rule);
}

void expect_stored_as_cage(const Primitive& fine, Profile profile, double most_share, const VertexTest& also = {}) {
    const Scene source = scene_showing({fine});
    const MeshOptions options{.error = Length{2e-4}};
    Encoding encoding{profile, 1};
    const MeshTrip trip = mesh_trip(source, options, encoding);
    EXPECT_TRUE(trip.stages.has(pk::MeshStage::subdivision));
    EXPECT_TRUE(same_faces(source, trip.decoded, 2e-4, also));
    encoding.allowed.remove(pk::MeshStage::subdivision);
    EXPECT_LT(double(trip.bytes.size()), most_share * double(mesh_trip(source, options, encoding).bytes.size()));
}

TEST(Subdivided, EachSchemeIsStoredAsItsCage) {
    expect_stored_as_cage(twice_subdivided(Rule::loop), Profile::min, 0.2);
    expect_stored_as_cage(twice_subdivided(Rule::warren), Profile::raw, 0.2);
    expect_stored_as_cage(twice_subdivided(Rule::catmull_clark), Profile::raw, 0.2);
}

TEST(Subdivided, QuadsThatWereExportedAsTrianglesKeepTheirDiagonalsAndUvs) {
    Primitive fine = as_triangles(twice_subdivided(Rule::catmull_clark));
    Attribute& uvs = fine.attributes.emplace_back(Attribute{Semantic::uv, 2});
    for (const Vec3& at : fine.positions) uvs.values.insert(uvs.values.end(), {at.x / 16, at.z / 16});
    for (const Profile profile : {Profile::min, Profile::raw})
        expect_stored_as_cage(fine, profile, 0.8, values_within(Semantic::uv, 0.51 / 4095));
}

TEST(Subdivided, PointsThatWereMovedAfterwardsGetDetails) {
    Primitive fine = twice_subdivided(Rule::catmull_clark);
    for (size_t vertex = 0; vertex < fine.positions.size(); vertex += 97) fine.positions[vertex].y += 3e-4;
    expect_stored_as_cage(fine, Profile::min, 0.3);
}

TEST(Subdivided, TurnedCopiesShareACage) {
    const Primitive one = twice_subdivided(Rule::catmull_clark);
    Primitive heap = one;
    MeshDice dice(3);
    for (int copy = 1; copy < 4; copy++)
        append_transformed(heap, one, to_matrix({Vec3(4 * copy, 0, 0), dice.rotation()}));
    expect_stored_as_cage(heap, Profile::raw, 0.2);
}

TEST(Subdivided, ARegularGridThatIsNotSmoothIsLeftAlone) {
    MeshDice dice(4);
    EXPECT_FALSE(mesh_trip(scene_showing({lumpy_ring(dice, 16, 16)})).stages.has(pk::MeshStage::subdivision));
}

}  // namespace
}  // namespace packer
