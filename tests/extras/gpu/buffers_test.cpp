#include <gmock/gmock.h>

#include <cstring>

#include "tests/support/test_primitive.h"

namespace packer {
namespace {

using testing::ElementsAre;

auto near(const std::vector<float>& expected) { return testing::Pointwise(testing::FloatNear(1e-3f), expected); }

struct MadeBuffers {
    MadeBuffers(TestPrimitive& source, const std::vector<pk_element>& elements, uint32_t flags = 0) {
        const pk_layout layout = {elements.data(), uint32_t(elements.size()), flags};
        const pk_need need = pk_buffers_need(source.get(), &layout);
        block.assign(need.kept + need.scratch, 0xcd);
        const pk_memory memory = {block.data(), block.size(), nullptr, 0};
        status = pk_make_buffers(source.get(), &layout, &memory, &buffers);
    }

    template <class T = float>
    std::vector<T> read(size_t element, size_t vertex, size_t width) const {
        std::vector<T> values(width);
        const size_t offset = buffers.offsets[element] + vertex * buffers.strides[element];
        std::memcpy(values.data(), static_cast<const char*>(buffers.vertices) + offset, width * sizeof(T));
        return values;
    }
    template <class T>
    std::vector<T> indices() const {
        return {static_cast<const T*>(buffers.indices), static_cast<const T*>(buffers.indices) + buffers.index_count};
    }

    std::vector<uint8_t> block;
    pk_buffers buffers = {};
    pk_status status;
};

constexpr pk_element position = {PK_POSITION, 3}, normal = {PK_NORMAL, 3}, tangent = {PK_TANGENT, 4};

TestPrimitive square() { return {{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, {{0, 1, 2, 3}}}; }

// A floor of one quad and a wall of two triangles, with vertices of their own along the edge where they meet.
TestPrimitive floor_and_wall() {
    return {{0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0, -0.0f, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0},
            {{0, 1, 2, 3}, {4, 5, 6}, {4, 6, 7}}};
}

TEST(Buffers, DefaultIsInterleavedTrianglesWithShortIndices) {
    TestPrimitive source = square();
    const MadeBuffers made(source, {position, {PK_NORMAL, 3, PK_AS_SNORM8}});
    ASSERT_EQ(made.status, PK_OK);
    EXPECT_EQ(made.buffers.vertex_bytes, 64u);
    EXPECT_EQ(made.buffers.offsets[1], 12u);
    EXPECT_EQ(made.buffers.face_size, 3u);
    EXPECT_THAT(made.indices<uint16_t>(), ElementsAre(0, 1, 2, 0, 2, 3));
    EXPECT_THAT(made.read(0, 2, 3), ElementsAre(1, 1, 0));
    EXPECT_THAT(made.read<int8_t>(1, 2, 4), ElementsAre(0, 0, 127, 0));
}

TEST(Buffers, FlagsGiveSeparateArraysPolygonsAndLongIndices) {
    TestPrimitive source = square();
    const MadeBuffers made(source, {position, normal}, PK_SEPARATE | PK_POLYGONS | PK_INDEX_32);
    EXPECT_EQ(made.buffers.offsets[1], 48u);
    EXPECT_EQ(made.buffers.strides[1], 12u);
    EXPECT_EQ(made.buffers.face_size, 4u);
    EXPECT_THAT(made.indices<uint32_t>(), ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(made.read(1, 3, 3), near({0, 0, 1}));
}

TEST(Buffers, ShortIndicesAreNeverCut) {
    TestPrimitive source(std::vector<float>(3 * 65536), {{0, 65535}});
    EXPECT_THAT(MadeBuffers(source, {position}).indices<uint32_t>(), ElementsAre(0, 65535));
    EXPECT_EQ(MadeBuffers(source, {position}, PK_INDEX_16).status, PK_BAD_ARGUMENT);
}

TEST(Buffers, SmoothNormalsCrossSeamsAndIgnoreHowFacesAreCut) {
    TestPrimitive source = floor_and_wall();
    const MadeBuffers made(source, {normal});
    for (const size_t vertex : {0, 3, 4, 5}) EXPECT_THAT(made.read(0, vertex, 3), near({0, 0.7071f, 0.7071f}));
    EXPECT_THAT(made.read(0, 1, 3), near({0, 1, 0}));
}

TEST(Buffers, FlatShadingGivesEachCornerItsFacesNormal) {
    TestPrimitive source = floor_and_wall();
    const MadeBuffers made(source, {position, normal}, PK_FLAT_SHADED);
    EXPECT_THAT(made.indices<uint16_t>(), ElementsAre(0, 1, 2, 0, 2, 3, 4, 5, 6, 7, 8, 9));
    EXPECT_THAT(made.read(0, 8, 3), ElementsAre(1, 1, 0));
    EXPECT_THAT(made.read(1, 0, 3), near({0, 1, 0}));
    EXPECT_THAT(made.read(1, 7, 3), near({0, 0, 1}));
}

TEST(Buffers, StoredNormalsAreKept) {
    TestPrimitive source = square();
    source.add(PK_NORMAL, {1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0});
    EXPECT_THAT(MadeBuffers(source, {normal}).read(0, 1, 3), ElementsAre(1, 0, 0));
}

TEST(Buffers, TangentsFollowUAndMirroredUvsFlipTheirSign) {
    TestPrimitive upright = square(), mirrored = square(), unmapped = square();
    upright.add(PK_UV, {0, 1, 1, 1, 1, 0, 0, 0});
    mirrored.add(PK_UV, {1, 1, 0, 1, 0, 0, 1, 0});
    EXPECT_THAT(MadeBuffers(upright, {tangent}).read(0, 2, 4), near({1, 0, 0, 1}));
    EXPECT_THAT(MadeBuffers(mirrored, {tangent}).read(0, 2, 4), near({-1, 0, 0, -1}));
    EXPECT_THAT(MadeBuffers(unmapped, {tangent}).read(0, 2, 4), near({1, 0, 0, 1}));
}

TEST(Buffers, WeightsSumToOneAfterCuttingAndRounding) {
    TestPrimitive source({0, 0, 0}, {{0}});
    source.add(PK_WEIGHTS, {0.3f, 0.3f, 0.2f, 0.2f});
    const MadeBuffers made(source, {{PK_WEIGHTS, 2, PK_AS_UNORM8}, {PK_WEIGHTS, 3}});
    EXPECT_THAT(made.read<uint8_t>(0, 0, 2), ElementsAre(127, 128));
    EXPECT_THAT(made.read(1, 0, 3), near({0.375f, 0.375f, 0.25f}));
}

TEST(Buffers, AbsentValuesGetDefaults) {
    TestPrimitive source({0, 0, 0}, {{0}});
    source.add(PK_COLOR, {2, 0.5f, -1});
    const MadeBuffers made(source, {{PK_COLOR, 4, PK_AS_UNORM8}, {PK_WEIGHTS, 2}, {PK_UV, 2}});
    EXPECT_THAT(made.read<uint8_t>(0, 0, 4), ElementsAre(255, 128, 0, 255));
    EXPECT_THAT(made.read(1, 0, 2), ElementsAre(1, 0));
    EXPECT_THAT(made.read(2, 0, 2), ElementsAre(0, 0));
}

TEST(Buffers, MorphTargetsAndCustomIntegersAreFound) {
    TestPrimitive source({0, 0, 0}, {{0}});
    source.add(PK_POSITION, {1, 2, 3}, 1);
    source.add_integers(PK_CUSTOM, {7}).name = "_OTHER";
    source.add_integers(PK_CUSTOM, {4000000001u}).name = "_ID";
    const MadeBuffers made(source, {{PK_POSITION, 3, PK_AS_FLOAT, 0, 2}, {PK_CUSTOM, 1, PK_AS_UINT32, 0, 0, "_ID"}});
    EXPECT_THAT(made.read(0, 0, 3), ElementsAre(1, 2, 3));
    EXPECT_THAT(made.read<uint32_t>(1, 0, 1), ElementsAre(4000000001u));
}

TEST(Buffers, BadLayoutsAndShortMemoryAreRefused) {
    TestPrimitive source = square();
    EXPECT_EQ(MadeBuffers(source, {{PK_POSITION, 17}}).status, PK_BAD_ARGUMENT);
    EXPECT_EQ(MadeBuffers(source, std::vector(17, position)).status, PK_BAD_ARGUMENT);
    const pk_layout layout = {&normal, 1, 0};
    const pk_need need = pk_buffers_need(source.get(), &layout);
    std::vector<uint8_t> block(need.kept + need.scratch - 1);
    const pk_memory memory = {block.data(), block.size(), nullptr, 0};
    pk_buffers buffers;
    EXPECT_EQ(pk_make_buffers(source.get(), &layout, &memory, &buffers), PK_OUT_OF_MEMORY);
}

}  // namespace
}  // namespace packer
