// The right result for each awkward mesh of tests/cases.
#include <gmock/gmock.h>

#include "lib/import/import.h"
#include "lib/measure/mesh_error.h"
#include "lib/scene/bounds.h"
#include "tests/mesh/round_trip.h"
#include "tests/support/places.h"

namespace packer {
namespace {

using testing::Contains;

class AwkwardMesh : public testing::TestWithParam<Profile> {
protected:
    // Every case must bring back all its faces, in their materials and groups.
    void pack(const char* file, const MeshOptions& options = {}) {
        source = import_file(source_path("tests/cases") / file).scene;
        trip = mesh_trip(source, options, {GetParam(), 1});
        EXPECT_TRUE(same_faces(source, trip.decoded, trip.report.error_asked, same_labels));
        if (!options.error) {
            EXPECT_LE(trip.report.error_asked, longest_side(source) / 4095 * 0.8661);
        }
    }

    testing::AssertionResult keeps(Semantic semantic, double limit) const {
        return same_faces(source, trip.decoded, trip.report.error_asked, values_within(semantic, limit));
    }

    Scene source;
    MeshTrip trip;
};

template <class Named>
std::vector<std::string> names_in(const std::vector<Named>& things) {
    std::vector<std::string> names;
    names.reserve(things.size());
    for (const Named& thing : things) names.push_back(thing.name);
    return names;
}

TEST_P(AwkwardMesh, SharedBorderStaysClosed) {
    const MeshOptions fine_tile{
        .parts = {
            {import_file(source_path("tests/cases/tiles_sharing_borders.gltf")).scene.meshes[1].name, Length{1e-4}}}};
    for (const MeshOptions& options :
         {MeshOptions{}, fine_tile, MeshOptions{.keep = KeepSet::parse("position,names,materials")}}) {
        pack("tiles_sharing_borders.gltf", options);
        EXPECT_EQ(distinct_places(trip.decoded), 130);
    }
}

TEST_P(AwkwardMesh, UvsFarOutsideTheUnitSquareKeepTheirPrecision) {
    pack("uv_tiled_far_outside_unit.gltf");
    EXPECT_TRUE(keeps(Semantic::uv, 0.505 / 4095));
}

TEST_P(AwkwardMesh, FarSurveyHasTheErrorOfASmallObject) {
    pack("survey_far_from_origin.obj");
    EXPECT_LT(trip.report.error_reached, 0.0015);
    EXPECT_TRUE(trip.stages.has(pk::MeshStage::far_meshes));
}

TEST_P(AwkwardMesh, TinyPartsKeepTheirShape) {
    for (const MeshOptions& options : {MeshOptions{}, MeshOptions{.error = Length{0.0002}}}) {
        pack("tiny_part_in_huge_scene.gltf", options);
        const auto bolts_of = [](Scene scene) {
            for (Node& node : scene.nodes) {
                if (node.mesh >= 0 && longest_side({.meshes = {scene.meshes[node.mesh]}}) > 100) node.mesh = -1;
            }
            return scene;
        };
        ASSERT_FALSE(world_faces(bolts_of(source)).empty());
        EXPECT_TRUE(same_faces(bolts_of(source), bolts_of(trip.decoded), 0.0002));
    }
}

TEST_P(AwkwardMesh, CoincidentVerticesStayExactlyInPlace) {
    pack("all_vertices_coincide.obj");
    EXPECT_EQ(world_faces(trip.decoded).at(0).corners[0], Vec3(1.5, -2.25, 3));
}

TEST_P(AwkwardMesh, NonManifoldAndRepeatedFacesSurvive) {
    pack("nonmanifold_duplicate_faces.obj");
    EXPECT_THAT(trip.not_stored, testing::Each("1 vertex in no face"));
}

TEST_P(AwkwardMesh, PolygonsKeepTheirObjectsGroupsAndMaterials) {
    pack("quads_ngons_groups.obj");
    EXPECT_EQ(names_in(trip.decoded.meshes), names_in(source.meshes));
    EXPECT_EQ(names_in(trip.decoded.materials), names_in(source.materials));
    EXPECT_TRUE(keeps(Semantic::uv, 0.505 / 4095));
}

TEST_P(AwkwardMesh, ColourEdgeStaysHard) {
    pack("vertex_colours_bom_crlf.obj");
    EXPECT_EQ(trip.decoded.meshes.at(0).primitives.at(0).positions.size(), 8);
    EXPECT_TRUE(keeps(Semantic::color, 0.505 / 255));
}

TEST_P(AwkwardMesh, MorphTargetStillOpensItsSeam) {
    pack("morph_separates_equal_vertices.gltf");
    EXPECT_EQ(names_in(trip.decoded.meshes.at(0).targets), names_in(source.meshes.at(0).targets));
    EXPECT_TRUE(keeps(Semantic::position, 2 * trip.report.error_asked));
    EXPECT_THAT(trip.not_stored, Contains("1 clip"));
}

TEST_P(AwkwardMesh, MirroredInstancesPointOutwards) {
    for (const KeepSet keep : {KeepSet(), KeepSet().without(Kept::nodes)}) {
        pack("mirrored_instances.gltf", {.keep = keep});
        EXPECT_EQ(trip.decoded.nodes.empty(), !keep.has(Kept::nodes));
        EXPECT_LE(measure_vertices(source, trip.decoded).normal.value_or(Deviation{180}).worst, 1.001);
    }
}

TEST_P(AwkwardMesh, EmptyAndNamesakeNodesStay) {
    pack("empty_and_duplicate_nodes.gltf");
    EXPECT_EQ(names_in(trip.decoded.nodes), names_in(source.nodes));
    EXPECT_TRUE(std::ranges::equal(trip.decoded.nodes, source.nodes, {}, &Node::parent, &Node::parent));
}

TEST_P(AwkwardMesh, PointsAndLinesKeepExactIds) {
    pack("points_lines_strips_ids.gltf");
    EXPECT_GT(trip.report.points, 0);
    EXPECT_GT(trip.report.segments, 0);
    EXPECT_TRUE(keeps(Semantic::custom, 0));
}

TEST_P(AwkwardMesh, BinaryFilesComeBack) {
    pack("binary_first_byte_newline.ply");
    EXPECT_EQ(trip.report.triangles, 40);
    pack("binary_stl_starting_with_solid.stl");
    EXPECT_EQ(trip.report.triangles, 120);
}

TEST_P(AwkwardMesh, EightWeightsSurvive) {
    pack("skin_eight_weights_no_bind_matrices.gltf");
    EXPECT_EQ(trip.decoded.meshes.at(0).primitives.at(0).find(Semantic::weights)->width, 8);
    EXPECT_LE(trip.report.weight_error.value_or(1), 1.001 / 255);
    EXPECT_EQ(trip.decoded.skins.at(0).joints, source.skins.at(0).joints);
    EXPECT_THAT(trip.decoded.skins.at(0).inverse_binds, testing::Each(Mat4(1)));
}

INSTANTIATE_TEST_SUITE_P(Profiles, AwkwardMesh, testing::ValuesIn(every_profile));

}  // namespace
}  // namespace packer
