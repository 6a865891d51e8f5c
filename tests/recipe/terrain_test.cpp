#include <fmt/core.h>

#include <numeric>
#include <random>
#include <set>
#include <thread>

#include "packer_world.h"
#include "tests/recipe/cooked.h"

namespace packer {
namespace {

using testing::HasSubstr;

constexpr const char* woodland = R"(
    mesh tree { box }
    texture grit size 4 color (uv, uv)
    terrain land {
        cell 0.7
        height 60 * fbm(p / 170, 6)
        patterns grit tile 5
        layer (0.1, 0.2, 0.3)
        layer 0.5 weight 4 * slope - 1
        layer 1 weight p.y
        scatter tree density 0.02 * (p.y < 5) scale 1 + random(copy)
    })";

struct Land {
    Cooked cooked;
    const pk_recipe* recipe = cooked.recipe(cooked.file.scene().item_count - 1);
    const pk_terrain& terrain = *pk_terrain_of(recipe);

    explicit Land(std::string_view text = woodland) : cooked(text) {}

    pk_terrain_vertex at(float x, float z) const {
        pk_terrain_vertex ground = {};
        EXPECT_EQ(pk_sample_terrain(recipe, x, z, &ground), PK_OK);
        return ground;
    }
    double side(uint32_t level) const { return double(terrain.cell) * (PK_CHUNK_CELLS << level); }

    std::vector<pk_wanted_chunk> wanted(glm::vec3 eye, float distance, uint32_t detail = 1) const {
        std::vector<pk_wanted_chunk> chunks(pk_list_chunks(recipe, &eye.x, distance, detail, nullptr, 0));
        pk_list_chunks(recipe, &eye.x, distance, detail, chunks.data(), uint32_t(chunks.size()));
        return chunks;
    }
};

struct MadeChunk : pk_chunk {
    std::vector<uint8_t> memory;

    MadeChunk(const Land& land, pk_chunk_place place) : pk_chunk(), memory(land.terrain.chunk_size, 0xa5) {
        EXPECT_EQ(pk_make_chunk(land.recipe, &place, memory.data(), this), PK_OK);
    }

    std::string vertex_bits() const { return bits_of(std::span(vertices, PK_CHUNK_VERTICES)); }
    std::span<const pk_transform> copies() const { return {scatters->transforms, scatters->count}; }
};

// Each edge of some triangles counts 1, and -1 against the one that runs back along it.
class Edges {
public:
    using Point = std::array<float, 3>;

    void add(const MadeChunk& chunk, const uint8_t* coarser) {
        std::vector<uint16_t> indices(PK_CHUNK_INDICES);
        indices.resize(pk_chunk_indices(coarser, indices.data()));
        const auto point = [&](size_t corner) { return std::to_array(chunk.vertices[indices[corner]].position); };
        const auto is_outer = [&](size_t corner) {
            return indices[corner] % 65 % 64 == 0 || indices[corner] / 65 % 64 == 0;
        };
        for (size_t corner = 0; corner < indices.size(); corner++) {
            const size_t next = corner % 3 == 2 ? corner - 2 : corner + 1;
            if (!is_outer(corner) || !is_outer(next)) continue;
            const Point from = point(corner), to = point(next);
            balances_[std::minmax(from, to)] += from < to ? 1 : -1;
        }
    }

    // Those that no edge with the very same bits runs back along.
    template <class Where>
    size_t open_count(Where where) const {
        return size_t(std::ranges::count_if(balances_, [&](const auto& edge) {
            return edge.second != 0 && where(edge.first.first) && where(edge.first.second);
        }));
    }

private:
    std::map<std::pair<Point, Point>, int> balances_;
};

TEST(Terrain, SaysWhatItsRecipeSaid) {
    const Land land;
    EXPECT_EQ(land.recipe->kind, PK_TERRAIN);
    EXPECT_EQ(land.terrain.cell, 0.7f);
    EXPECT_EQ(land.terrain.tile, 5);
    EXPECT_EQ(land.terrain.patterns, 1);
    ASSERT_EQ(land.terrain.scatter_count, 1u);
    EXPECT_EQ(land.terrain.scatters->item, 0u);
    EXPECT_EQ(land.terrain.scatters->levels, 4u);
    EXPECT_EQ(land.terrain.colors[0][2], 0.3f);
    EXPECT_EQ(land.terrain.colors[1][1], 0.5f);
    EXPECT_FLOAT_EQ(land.terrain.patch_size, 256 * 0.7f);
    EXPECT_EQ(pk_terrain_of(land.cooked.recipe(0)), nullptr);
    EXPECT_EQ(land.cooked.file.scene().nodes[0].item, -1);

    const Land flat("terrain flat { height 3; patch 10 at (4, -5) }");
    EXPECT_THAT(flat.terrain.patch_center, testing::ElementsAre(4, -5));
    EXPECT_EQ(flat.terrain.patterns, -1);
    EXPECT_THAT(flat.at(1, 2).position, testing::ElementsAre(1, 3, 2));
    EXPECT_THAT(flat.at(1, 2).normal, testing::ElementsAre(0, testing::FloatEq(1), 0));
    EXPECT_THAT(flat.at(1, 2).weights, testing::ElementsAre(1, 0, 0, 0));
}

TEST(Terrain, NormalsFollowTheHeightThroughEveryOperation) {
    const char* heights[] = {
        "p.x * p.z - p.x / (3 + p.z) + -p.z",
        "abs(sin(p.x)) + cos(2 * p.z) + tan(p.x / 3) + atan(p.z, p.x)",
        "sqrt(p.x) + exp(p.z) + log(p.x) + pow(p.x, p.z) + log(-p.x)",
        "min(p.x, p.z) + 2 * max(p.x, 1.3 * p.z) + clamp(p.x, 0.5, 1) + mod(3 * p.x, 1 + p.z) + fract(p.z)",
        "mix(p.x, p.z * p.z, p.x) + smoothstep(p.z - 2, 3 * p.z, p.x) + (p.x > 1 ? p.z : p.x) + floor(p.x)",
        "length(p * p.z) + distance(p.xz, (3, 1)) + dot(p, p.zzx) + length(p.x)",
        "cross(p, (1, p.z, p.x)).z + normalize(p + y).x + dot(normalize((p.xz, 1, p.x)), vec4(p.z))",
        "dot(sin(p.x + p) * p.z, (1, 2, 3)) + (p * (1, 2, 3) + p.x).z + random(p)",
        "noise(p.x) + noise(p.zx) + fbm(p + noise(p * 0.7), 3) + fbmd(p.xz, 2).x",
        "noised(p).x / (1 + dot(noised(p).yw, noised(p).yw)) + fbmd(p.xz, 2).z + noised(p.x).y",
    };
    for (const std::string height : heights) {
        const Land land("terrain land { height " + height + " }");
        for (const auto& [x, z] : {std::pair{0.62f, 0.27f}, {1.41f, 0.83f}, {0.33f, 1.19f}}) {
            constexpr float step = 1.0f / 512;
            const auto rise = [&, x = x, z = z](float along_x, float along_z) {
                return (land.at(x + along_x, z + along_z).position[1] - land.at(x - along_x, z - along_z).position[1]) /
                       (2 * step);
            };

            const pk_terrain_vertex ground = land.at(x, z);
            const float* normal = ground.normal;
            const double tolerance = height.starts_with("noised") ? 0.15 : 0.005;
            EXPECT_NEAR(-normal[0] / normal[1], rise(step, 0), tolerance) << height;
            EXPECT_NEAR(-normal[2] / normal[1], rise(0, step), tolerance) << height;
        }
    }
}

TEST(Terrain, ErodedAndRidgedHeightsFitTheStackWithTheirSlopes) {
    for (const char* octave :
         {"{ let g = noised(q); let d = a.yz + g.yw; (a.x + b * g.x / (1 + dot(d, d)), d) }",
          "{ let r = 1 - abs(noise(q)); let v = r * r * a.y; (a.x + b * v, clamp(2 * v, 0, 1), 0) }"}) {
        std::string text = std::string("fn octave(a, q, b) ") + octave + "\nlet sum = (0, 1, 0)\n";
        for (int level = 0; level < 10; level++)
            text += fmt::format("let sum = octave(sum, p * {0} / 512, 64 / {0})\n", 1 << level);
        const Land land(text + "terrain land { height sum.x }");
        const pk_terrain_vertex ground = land.at(40.25f, 7.5f);
        EXPECT_NEAR(-ground.normal[0] / ground.normal[1],
                    (land.at(40.26f, 7.5f).position[1] - land.at(40.24f, 7.5f).position[1]) / 0.02, 0.02);
    }
}

TEST(Terrain, ItsCellDoesNotDependOnItsTile) {
    EXPECT_EQ(Land("texture a color 1\nterrain b { height 0; cell 0.0625; patterns a tile 10000 }").terrain.cell,
              0.0625f);
}

TEST(Terrain, AChunkHasTheGroundOfEachOfItsPoints) {
    const Land land;
    const MadeChunk chunk(land, {-3, 2, 4});
    EXPECT_FLOAT_EQ(chunk.vertices[66].position[0], (-3 * 64 + 1) * 16 * 0.7f);
    EXPECT_FLOAT_EQ(chunk.vertices[66].position[2], (2 * 64 + 1) * 16 * 0.7f);
    Box box;
    for (const pk_terrain_vertex& vertex : std::span(chunk.vertices, PK_CHUNK_VERTICES)) {
        const pk_terrain_vertex alone = land.at(vertex.position[0], vertex.position[2]);
        ASSERT_EQ(bits_of(std::span(&vertex, 1)), bits_of(std::span(&alone, 1)));
        const float slope = std::hypot(vertex.normal[0], vertex.normal[2]) / vertex.normal[1];
        const float rock = std::max(4 * slope - 1, 0.0f), snow = std::max(vertex.position[1], 0.0f);
        EXPECT_NEAR(vertex.weights[1], rock / (1 + rock + snow), 1e-5);
        EXPECT_NEAR(vertex.weights[2], snow / (1 + rock + snow), 1e-5);
        box.add(glm::make_vec3(vertex.position));
    }
    EXPECT_EQ(chunk.lowest, box.low.y);
    EXPECT_EQ(chunk.highest, box.high.y);
}

TEST(Terrain, TrianglesCoverAChunkOnceWhateverItsNeighbours) {
    std::vector<uint16_t> indices(PK_CHUNK_INDICES);
    constexpr uint8_t gaps[] = {0, 1, 3, 6};
    for (uint32_t choice = 0; choice < 256; choice++) {
        const uint8_t coarser[4] = {gaps[choice & 3], gaps[choice >> 2 & 3], gaps[choice >> 4 & 3], gaps[choice >> 6]};
        int twice_area = 0, least_area = 1;
        for (uint32_t corner = 0, count = pk_chunk_indices(coarser, indices.data()); corner < count; corner += 3) {
            const auto at = [&](uint32_t i) { return glm::ivec2(indices[corner + i] % 65, indices[corner + i] / 65); };
            const glm::ivec2 a = at(1) - at(0), b = at(2) - at(0);
            twice_area += a.y * b.x - a.x * b.y;
            least_area = std::min(least_area, a.y * b.x - a.x * b.y);
        }
        EXPECT_EQ(twice_area, 2 * 64 * 64);
        EXPECT_EQ(least_area, 1) << "a triangle faces down, or has no area";
    }
}

TEST(Terrain, SeamsAreClosedBetweenAllPairsOfNeighbouringLevels) {
    const Land land("terrain land { cell 0.7; height 60 * fbm(p / 170, 2) }");
    const auto check = [&](uint32_t level, uint32_t gap, uint32_t side) {
        const size_t axis = side < 2 ? 0 : 2;
        const pk_chunk_place coarse_place = {-2, 3, level + gap};
        const MadeChunk coarse(land, coarse_place);
        Edges edges;
        uint8_t coarser[4] = {};
        edges.add(coarse, coarser);
        coarser[side] = uint8_t(gap);
        for (int32_t along = 0, count = 1 << gap; along < count; along++) {
            const int32_t across = side % 2 ? -1 : count;
            const pk_chunk_place place = {coarse_place.x * count + (axis == 0 ? across : along),
                                          coarse_place.z * count + (axis == 0 ? along : across), level};
            edges.add(MadeChunk(land, place), coarser);
        }
        const float seam = coarse.vertices[side % 2 ? 0 : PK_CHUNK_VERTICES - 1].position[axis];
        const auto on_seam = [&](const Edges::Point& point) { return point[axis] == seam; };
        EXPECT_EQ(edges.open_count(on_seam), 0u) << "level " << level << " + " << gap << ", side " << side;
    };
    for (uint32_t side = 0; side < 4; side++) {
        for (uint32_t level = 0; level < PK_MAX_CHUNK_LEVEL; level++) check(level, 1, side);
    }
    for (const uint32_t gap : {0, 2, 3, 4, 5, 6}) check(1, gap, gap % 4);
}

TEST(Terrain, TheListedChunksCoverTheViewWithoutACrack) {
    const Land land("terrain land { cell 0.7; height 9 * noise(p / 170) }");
    for (const auto& [eye, detail] :
         {std::pair{glm::vec3(3, 5, -1), 1u}, {{-90'001, 200, 44.8}, 1u}, {{700, 0, 9}, 2u}}) {
        constexpr float distance = 600;
        Edges edges;
        double covered = 0;
        for (const pk_wanted_chunk& chunk : land.wanted(eye, distance, detail)) {
            edges.add(MadeChunk(land, chunk.place), chunk.coarser);
            const auto overlap = [&](int32_t index, double middle) {
                const double side = land.side(chunk.place.level);
                return std::min((index + 1) * side, middle + distance) - std::max(index * side, middle - distance);
            };
            covered += overlap(chunk.place.x, eye.x) * overlap(chunk.place.z, eye.z);
        }
        EXPECT_NEAR(covered, 4 * distance * distance, 1);
        EXPECT_EQ(edges.open_count([&, eye = eye](const Edges::Point& point) {
            return std::max(std::abs(point[0] - eye.x), std::abs(point[2] - eye.z)) < distance;
        }),
                  0u);
    }
}

TEST(Terrain, TheListGrowsWithTheLogarithmOfTheDistance) {
    const Land land("terrain land { height 0 }");
    for (int level = 0; level <= PK_MAX_CHUNK_LEVEL; level++) {
        const std::vector<pk_wanted_chunk> chunks = land.wanted({5, 1, 7}, float(128 << level));
        EXPECT_EQ(chunks.front().place.level, 0u);
        EXPECT_EQ(chunks.back().place.level, uint32_t(level));
        EXPECT_LE(chunks.size(), size_t(36 + 27 * level));
    }
    EXPECT_EQ(land.wanted({0, 1000, 0}, 5000).front().place.level, 3u);
    EXPECT_TRUE(land.wanted({0, 0, 0}, 100, 0).empty());
    EXPECT_FALSE(land.wanted({NAN, INFINITY, 0}, INFINITY).empty());
}

TEST(Terrain, ChunksAreTheSameInAnyOrderOnAnyThread) {
    const Land land;
    const std::vector<pk_chunk_place> places = {{0, 0, 0}, {-1, 0, 0},      {5, -9, 1},
                                                {0, 0, 3}, {1 << 20, 7, 0}, {-2, 1, 20}};
    const auto make_all = [&](uint32_t seed) {
        std::vector<size_t> order(places.size());
        std::iota(order.begin(), order.end(), 0);
        std::shuffle(order.begin(), order.end(), std::mt19937(seed));
        std::vector<std::string> bits(places.size());
        for (const size_t index : order) {
            const MadeChunk chunk(land, places[index]);
            bits[index] = chunk.vertex_bits() + bits_of(chunk.copies());
        }
        return bits;
    };
    std::vector<std::string> of_other_thread;
    std::thread other([&] { of_other_thread = make_all(1); });
    const std::vector<std::string> own = make_all(2);
    other.join();
    EXPECT_TRUE(own == of_other_thread);
}

TEST(Terrain, ACopyIsTheSameAtEveryLevelThatHasIt) {
    const Land land;
    const auto copies_in = [&](uint32_t level) {
        std::multiset<std::string> copies;
        for (int32_t count = 1 << (3 - level), index = 0; index < count * count; index++) {
            const pk_chunk_place place = {index % count - count, index / count, level};
            const MadeChunk chunk(land, place);
            for (const pk_transform& copy : chunk.copies()) {
                copies.insert(bits_of(std::span(&copy, 1)));
                EXPECT_NEAR(copy.translation[0] / land.side(level), place.x + 0.5, 0.5001);
                EXPECT_NEAR(copy.translation[2] / land.side(level), place.z + 0.5, 0.5001);
                EXPECT_EQ(copy.translation[1], land.at(copy.translation[0], copy.translation[2]).position[1]);
                EXPECT_LT(copy.translation[1], 5);
            }
        }
        return copies;
    };
    const std::multiset<std::string> coarse = copies_in(3);
    EXPECT_GT(coarse.size(), 500u);
    EXPECT_TRUE(copies_in(2) == coarse);
    EXPECT_TRUE(copies_in(0) == coarse);
    EXPECT_TRUE(MadeChunk(land, {0, 0, 4}).copies().empty());
}

TEST(Terrain, ScattersKeepTheirDensityFromDenseToSparse) {
    for (const auto& [option, level, expected] :
         {std::tuple{"2", 0u, 8192.0}, {"0.03 levels 2", 1u, 491.5}, {"1e-7", 11u, 1718.0}}) {
        const Land land(std::string("mesh a { box }\nterrain land { height p.x; scatter a density ") + option + " }");
        EXPECT_NEAR(double(MadeChunk(land, {-1, 2, level}).copies().size()), expected, 0.03 * expected) << option;
    }
}

TEST(Terrain, AChunkBeyondTheWholeNumbersIsRefused) {
    const Land land;
    std::vector<uint8_t> memory(land.terrain.chunk_size);
    pk_chunk chunk = {};
    for (const pk_chunk_place place : {pk_chunk_place{1 << 24, 0, 0}, {0, -17, 20}, {0, 0, 21}})
        EXPECT_EQ(pk_make_chunk(land.recipe, &place, memory.data(), &chunk), PK_BAD_ARGUMENT);
    EXPECT_GT(MadeChunk(land, {(1 << 24) - 1, -(1 << 24), 0}).vertices[0].position[0], 7e8);
}

TEST(Terrain, MistakesNameTheirCause) {
    EXPECT_THAT(mistake_in("terrain a { cell 2 }"), HasSubstr("needs a `height`"));
    EXPECT_THAT(mistake_in("terrain a { heigth 2 }"), HasSubstr("did you mean `height`"));
    EXPECT_THAT(mistake_in("terrain a { height slope }"), HasSubstr("`n` has no value here"));
    EXPECT_THAT(mistake_in("terrain a { height 1; height 2 }"), HasSubstr("given twice"));
    EXPECT_THAT(mistake_in("terrain a { height 0; layer 1; layer 1; layer 1; layer 1; layer 1 }"),
                HasSubstr("four layers"));
    EXPECT_THAT(mistake_in("mesh b { box }\nterrain a { height 0; scatter b density 1 levels 9 }"),
                HasSubstr("fewer `levels`"));
}

}  // namespace
}  // namespace packer
