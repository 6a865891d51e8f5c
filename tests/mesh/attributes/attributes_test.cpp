#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numeric>

#include "tests/mesh/attributes/shapes.h"
#include "tests/mesh/attributes/trial.h"

namespace packer {
namespace {

Vec3 vector_of(std::span<const double> row) { return {row[0], row[1], row[2]}; }

double degrees_between(const Vec3& a, const Vec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

// Compares each corner of a decoded trial with the source's.
class BoundCheck {
public:
    BoundCheck(const Primitive& source, const AttributeTrial& trial, const TrialSettings& settings)
        : source_(source), trial_(trial), settings_(settings) {}

    void run() {
        for (corner_ = 0; corner_ < trial_.surface.corner_count && !testing::Test::HasFailure(); corner_++) {
            vertex_ = trial_.sources[corner_];
            ASSERT_EQ(trial_.vertices.points[trial_.vertices.of_corners[corner_]], trial_.surface.vertices[corner_]);
            for (const Attribute& attribute : source_.attributes) check(attribute);
        }
    }

private:
    void check(const Attribute& attribute) {
        const std::vector<double> row = trial_.row_at(corner_, attribute.semantic, attribute.set, attribute.target);
        ASSERT_FALSE(row.empty());
        const MeshOptions& options = settings_.options;
        switch (attribute.semantic) {
            case Semantic::position: return check_offset(attribute, row);
            case Semantic::normal:
            case Semantic::tangent: return check_direction(attribute, row);
            case Semantic::uv: return check_values(attribute, row, 0.503 / ((1 << options.uv_bits) - 1));
            case Semantic::color: return check_values(attribute, row, 0.503 / ((1 << options.color_bits) - 1));
            case Semantic::joints: return;
            case Semantic::weights: return check_skin(attribute, row);
            case Semantic::custom: return check_values(attribute, row, 0);
        }
    }

    void check_values(const Attribute& attribute, const std::vector<double>& row, double bound) {
        ASSERT_EQ(row.size(), attribute.width);
        for (size_t i = 0; i < row.size(); i++) EXPECT_NEAR(row[i], attribute.row(vertex_)[i], bound);
    }

    void check_offset(const Attribute& attribute, const std::vector<double>& row) {
        const Vec3 offset = vector_of(attribute.row(vertex_));
        EXPECT_LE(glm::distance(trial_.snapped[vertex_] + vector_of(row), source_.positions[vertex_] + offset),
                  settings_.cell * 0.867);
        EXPECT_TRUE(offset != Vec3(0) || vector_of(row) == Vec3(0));
    }

    void check_direction(const Attribute& attribute, const std::vector<double>& row) {
        Vec3 wanted = vector_of(attribute.row(vertex_)), decoded = vector_of(row);
        if (attribute.target >= 0) {
            EXPECT_TRUE(wanted != Vec3(0) || glm::length(decoded) == 0);
            wanted += vector_of(source_.find(attribute.semantic)->row(vertex_));
            decoded += vector_of(trial_.row_at(corner_, attribute.semantic));
        }
        EXPECT_NEAR(glm::length(decoded), 1, 1e-5);
        EXPECT_LE(wanted == Vec3(0) ? 0 : degrees_between(wanted, decoded), settings_.options.normal_error);
        EXPECT_TRUE(attribute.width < 4 || row[3] == attribute.row(vertex_)[3]);
    }

    void check_skin(const Attribute& attribute, const std::vector<double>& weights) {
        EXPECT_EQ(std::accumulate(weights.begin(), weights.end(), 0.0), 1);
        EXPECT_TRUE(std::ranges::is_sorted(weights, std::greater()));
        std::map<double, double> errors;
        const std::span<const double> wanted = attribute.row(vertex_);
        const double sum = std::accumulate(wanted.begin(), wanted.end(), 0.0);
        for (size_t i = 0; i < wanted.size(); i++)
            errors[source_.find(Semantic::joints)->row(vertex_)[i]] += wanted[i] / sum;
        const std::vector<double> joints = trial_.row_at(corner_, Semantic::joints);
        for (size_t i = 0; i < joints.size(); i++) errors[joints[i]] -= weights[i];
        for (const auto& [joint, error] : errors)
            EXPECT_LT(std::abs(error), 1.0 / ((1 << settings_.options.skin_bits) - 1) + 1e-6);
    }

    const Primitive& source_;
    const AttributeTrial& trial_;
    const TrialSettings& settings_;
    uint32_t corner_ = 0, vertex_ = 0;
};

// Returns the size.
size_t expect_within_bounds(const Primitive& primitive, const TrialSettings& settings) {
    AttributeTrial trial(primitive, settings);
    const bool accepted = trial.read(trial.bytes);
    EXPECT_TRUE(accepted);
    if (accepted) BoundCheck(primitive, trial, settings).run();
    return trial.shipped_size;
}

class Attributes : public testing::TestWithParam<Profile> {
protected:
    TrialSettings settings = {GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Profiles, Attributes, testing::Values(Profile::min, Profile::raw, Profile::fast));

TEST_P(Attributes, RandomMeshesKeepEveryBound) {
    for (unsigned seed = 0; seed < 12; seed++) {
        SCOPED_TRACE(seed);
        settings.options.normal_error = std::array{1.0, 0.01, 20.0, 0.3}[seed % 4];
        settings.options.uv_bits = std::array{12, 16, 3}[seed % 3];
        settings.options.color_bits = settings.options.skin_bits = std::array{8, 1, 16, 8, 5}[seed % 5];
        settings.cell = seed % 6 == 5 ? 2e-6f : 1.0f / 1024;
        expect_within_bounds(random_primitive(seed), settings);
    }
}

TEST_P(Attributes, SourceOrderKeepsItsVertices) {
    settings.in_source_order = true;
    for (const uint32_t face_size : {1, 2, 3}) {
        Primitive primitive = random_primitive(face_size);
        primitive.indices.resize(primitive.indices.size() / face_size * face_size);
        primitive.face_sizes.assign(primitive.indices.size() / face_size, face_size);
        AttributeTrial trial(primitive, settings);
        ASSERT_TRUE(trial.read(trial.bytes));
        EXPECT_EQ(trial.vertices.count, primitive.positions.size());
        EXPECT_TRUE(
            std::ranges::equal(primitive.indices, std::span(trial.vertices.of_corners, primitive.indices.size())));
        BoundCheck(primitive, trial, settings).run();
    }
}

TEST_P(Attributes, VerticesSplitOnlyAtSeams) {
    const Primitive primitive = torus(12, 8, true);
    AttributeTrial trial(primitive, settings);
    ASSERT_TRUE(trial.read(trial.bytes));
    EXPECT_EQ(trial.surface.vertex_count, 12u * 8);
    EXPECT_EQ(trial.vertices.count, 13u * 9);
}

TEST_P(Attributes, NormalsAndTangentsThatTheFacesGiveAreNearlyFree) {
    for (const bool as_triangles : {false, true}) {
        Primitive primitive = torus(32, 24, as_triangles);
        settings.cell = 1.0f / 8192;
        settings.options.normal_error = as_triangles ? 3 : 1;
        const size_t with = expect_within_bounds(primitive, settings);
        primitive.attributes.erase(primitive.attributes.begin(), primitive.attributes.begin() + 2);
        EXPECT_LT(with, expect_within_bounds(primitive, settings) + 32);
    }
}

TEST_P(Attributes, ReversedAndZeroNormalsSurvive) {
    Primitive primitive = torus(24, 16, false);
    primitive.attributes.resize(1);
    for (double& value : primitive.attributes[0].values) value = -value;
    const size_t reversed = expect_within_bounds(primitive, settings);
    std::ranges::fill(primitive.attributes[0].values, 0);
    const size_t zero = expect_within_bounds(primitive, settings);
    EXPECT_LT(std::max(reversed, zero), GetParam() == Profile::raw ? 64u : 24u);  // there, zstd has a frame around it
}

TEST_P(Attributes, FacesWithoutAreaKeepTheirNormals) {
    Primitive primitive = random_primitive(3);
    settings.cell = 16;
    expect_within_bounds(primitive, settings);
}

TEST_P(Attributes, TargetsThatMoveNothingAreNearlyFree) {
    Primitive primitive = torus(24, 16, true);
    const size_t without = expect_within_bounds(primitive, settings);
    for (const Semantic semantic : {Semantic::position, Semantic::normal}) {
        add_attribute(primitive, {semantic, 3, {}, 0, 1}, [](size_t, uint32_t) { return 0; });
    }
    EXPECT_LT(expect_within_bounds(primitive, settings), without + 40);
}

TEST(MinAttributes, GreyCostsLittleMoreThanOneColumn) {
    const auto size_with = [&](uint32_t noisy_columns) {
        Primitive primitive = torus(16, 12, false);
        primitive.attributes.clear();
        add_attribute(primitive, {Semantic::color, 3}, [&](size_t vertex, uint32_t column) {
            return column < noisy_columns
                       ? std::abs(std::sin(1000 * primitive.positions[vertex].x + 77 * primitive.positions[vertex].y +
                                           31 * primitive.positions[vertex].z))
                       : 0;
        });
        return expect_within_bounds(primitive, {});
    };
    EXPECT_LT(size_with(3), size_with(1) * 4 / 3);
}

TEST(RawAttributes, ProjectedUvsOfAnUnevenPlaneAreCheapWithAFit) {
    Primitive primitive = torus(32, 24, true);
    primitive.attributes.clear();
    for (Vec3& position : primitive.positions) position = {position.x + position.y / 3, 0, position.z + position.y / 7};
    add_attribute(primitive, {Semantic::uv, 2},
                  [&](size_t vertex, uint32_t column) { return primitive.positions[vertex][2 * int(column)] / 4; });
    TrialSettings settings = {.profile = Profile::raw, .cell = 1.0f / 8192};
    const size_t fitted = expect_within_bounds(primitive, settings);
    settings.allowed.remove(pk::MeshStage::affine_fit);
    EXPECT_LT(fitted, expect_within_bounds(primitive, settings) * 3 / 4);
}

TEST(RawAttributes, DirectionsKeepTheirBoundWithoutAChoiceOfWeights) {
    TrialSettings settings = {Profile::raw};
    settings.allowed.remove(pk::MeshStage::weighted_faces);
    const Primitive primitive = random_primitive(5);
    EXPECT_FALSE(AttributeTrial(primitive, settings).stages.has(pk::MeshStage::weighted_faces));
    expect_within_bounds(primitive, settings);
}

TEST(RawAttributes, TangentsKeepTheirBoundWhateverTheUvs) {
    Primitive primitive = torus(6, 5, true);
    std::vector<double>& uvs = primitive.attributes[2].values;
    for (size_t i = 0; i < uvs.size(); i++) uvs[i] = std::array{3e38f, 0.0f, -3e38f, 1e-30f, 1e9f}[i % 5];
    expect_within_bounds(primitive, {Profile::raw});
}

TEST_P(Attributes, ExtremeValuesAreExact) {
    Primitive primitive = torus(4, 3, false);
    const auto cycle = [](std::vector<double> values) {
        return [values = std::move(values)](size_t vertex, uint32_t column) {
            return values[(vertex + column) % values.size()];
        };
    };
    add_attribute(primitive, {Semantic::custom, 2, {}, 0, -1, "_SIGNED", true}, cycle({INT32_MIN, INT32_MAX, 0}));
    add_attribute(primitive, {Semantic::custom, 1, {}, 1, -1, "_UNSIGNED", true}, cycle({UINT32_MAX, 0, 1 << 30}));
    add_attribute(primitive, {Semantic::custom, 16, {}, 2, -1, "_REAL"}, cycle({-3e38f, 1e-40f, 3e38f, 0.1f, -1}));
    add_attribute(primitive, {Semantic::uv, 2, {}, 1}, cycle({1e9f, -0.3f, 5000.3f}));
    AttributeTrial trial(primitive, settings);
    ASSERT_TRUE(trial.read(trial.bytes));
    BoundCheck(primitive, trial, settings).run();
    EXPECT_STREQ(trial.vertices.attributes[trial.vertices.attribute_count - 1].name, "_REAL");
}

TEST_P(Attributes, EqualVerticesStayEqualAcrossOtherSeams) {
    Primitive primitive = torus(9, 7, true);
    std::ranges::transform(primitive.attributes[0].values, primitive.attributes[0].values.begin(),
                           [](double value) { return value + 0.1; });
    AttributeTrial trial(primitive, settings);
    ASSERT_TRUE(trial.read(trial.bytes));
    std::map<uint32_t, std::vector<double>> normals;
    for (uint32_t corner = 0; corner < trial.surface.corner_count; corner++) {
        const std::vector<double> normal = trial.row_at(corner, Semantic::normal);
        EXPECT_EQ(normals.emplace(trial.surface.vertices[corner], normal).first->second, normal);
    }
}

TEST_P(Attributes, StagesAreOnlyThoseThatAreNeededAndAllowed) {
    Primitive primitive = torus(9, 7, true);
    primitive.attributes = {primitive.attributes[2]};
    settings.allowed.remove(pk::MeshStage::affine_fit);
    pk::Stages expected;
    expected.add(pk::MeshStage::attributes);
    EXPECT_THAT(AttributeTrial(primitive, settings).stages.masks, testing::ElementsAreArray(expected.masks));
    expect_within_bounds(primitive, settings);
}

TEST_P(Attributes, DamagedBytesFailOrStayInRange) {
    AttributeTrial trial(random_primitive(7), settings);
    std::mt19937 random(1);
    int refused = 0;
    const int rounds = GetParam() == Profile::min ? 24 : 600;
    for (int round = 0; round < rounds; round++) {
        Bytes damaged = trial.bytes;
        damaged[random() % (round % 2 ? 64 : damaged.size())] ^= uint8_t(1 + random() % 255);
        if (round % 5 == 0) damaged.resize(1 + random() % damaged.size());
        if (!trial.read(damaged)) {
            refused++;
            continue;
        }
        for (uint32_t corner = 0; corner < trial.surface.corner_count; corner++) {
            ASSERT_LT(trial.vertices.of_corners[corner], trial.vertices.count);
            const std::vector<double> weights = trial.row_at(corner, Semantic::weights);
            ASSERT_TRUE(weights.empty() || std::accumulate(weights.begin(), weights.end(), 0.0) == 1);
        }
        for (uint32_t i = 1; i < trial.vertices.attribute_count; i++) {
            ASSERT_LT(trial.vertices.attributes[i].target, int32_t(AttributeTrial::target_count));
        }
    }
    EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace packer
