#include <cmath>

#include "tests/recipe/cooked.h"

namespace packer {
namespace {

using testing::HasSubstr;

// At the point (1, 2, 3), so that the runtime works it out and not the compiler.
Vec3 value_of(const std::string& formula, const std::string& definitions = "") {
    return shape_of("polygons [(1, 2, 3), (0, 0, 0), (1, 0, 0)] faces [(0, 1, 2)]\nmove vec3(" + formula + ")",
                    definitions)
        .positions[0];
}

TEST(Formula, MeansWhatItDoesInGlsl) {
    const std::pair<const char*, double> cases[] = {{"p.x + p.y * p.z", 7},
                                                    {"(p.x + p.y) * p.z", 9},
                                                    {"p.z - p.y - p.x", 0},
                                                    {"p.z / p.y / p.y", 0.75},
                                                    {"-p.y * -p.z", 6},
                                                    {"p.x < p.y && p.y <= 2 && p.z > 2 && p.z >= 3", 1},
                                                    {"p.x == 2 || p.y != 2", 0},
                                                    {"!(p.x > 1)", 1},
                                                    {"p.x > 1 ? 5 : p.y > 1 ? 6 : 7", 6},
                                                    {"abs(-p.y) + sign(-p.z)", 1},
                                                    {"floor(-p.z / 2)", -2},
                                                    {"round(p.z * 0.9)", 3},
                                                    {"fract(-p.x / 4)", 0.75},
                                                    {"mod(-p.x, 3)", 2},
                                                    {"min(p.x, p.y) + max(p.y, p.z)", 4},
                                                    {"clamp(p.z, 0, 2)", 2},
                                                    {"mix(p.x, p.z, 0.25)", 1.5},
                                                    {"step(2, p.y) + step(2, p.x)", 1},
                                                    {"smoothstep(0, 4, p.x)", 0.15625},
                                                    {"sin(p.y)", std::sin(2)},
                                                    {"cos(p.z)", std::cos(3)},
                                                    {"tan(p.x)", std::tan(1)},
                                                    {"atan(p.x, -p.y)", std::atan2(1, -2)},
                                                    {"sqrt(p.y)", std::sqrt(2)},
                                                    {"pow(p.y, p.z)", 8},
                                                    {"exp(p.x)", std::exp(1)},
                                                    {"log(p.z)", std::log(3)},
                                                    {"length(p.xz)", std::sqrt(10)},
                                                    {"distance(p, (1, 5, 7))", 5},
                                                    {"dot(p, p)", 14},
                                                    {"vec4(p.zy, 7, 8).w", 8},
                                                    {"tau * p.x / pi", 2},
                                                    {"p.b + 1.5e1 + .5", 18.5}};
    for (const auto& [formula, expected] : cases) EXPECT_NEAR(value_of(formula).x, expected, 1e-5) << formula;
}

TEST(Formula, WorksOnVectors) {
    EXPECT_THAT(value_of("p.zxy * 2 + y"), IsAt(6, 3, 4));
    EXPECT_THAT(value_of("cross(p, x)"), IsAt(0, 3, -2));
    EXPECT_THAT(value_of("normalize((p.z, 4)), 9"), IsAt(0.6, 0.8, 9));
    EXPECT_THAT(value_of("max(p, 2)"), IsAt(2, 2, 3));
}

TEST(Formula, GivesZeroWhereMathematicsHasNoAnswer) {
    EXPECT_THAT(value_of("p.x / (p.x - 1), sqrt(-p.x), log(-p.x) + pow(-p.x, 0.5)"), IsAt(0, 0, 0));
    EXPECT_THAT(value_of("exp(p.z * 99) * exp(p.z * 99) * 0, exp(p.z * 99), 0"), IsAt(0, 1e9, 0));
}

TEST(Formula, FunctionsSeeTheNamesOfTheirOwnPlace) {
    const std::string definitions = R"(
        let k = 10
        fn twice(v) = v * 2
        fn shifted(v) {
            let w = twice(v)
            w + k
        }
        let k = 1000)";
    EXPECT_THAT(value_of("shifted(p.x), shifted(p.yz)", definitions), IsAt(12, 14, 16));
}

TEST(Formula, ASharedValueIsStoredOnce) {
    std::string doubling = "let v = p\n";
    for (int i = 0; i < 40; i++) doubling += "let v = (v + v) / 2\n";
    EXPECT_THAT(value_of("v", doubling), IsAt(1, 2, 3));
}

TEST(RecipeText, ReadsAlikeHoweverItWasSaved) {
    const std::string plain = "mesh a {\nbox\nscale 1 + 2\nsubdivide 1 flat\n}\n";
    std::string utf16 = "\xff\xfe";
    for (const char c : plain) utf16 += {c, '\0'};
    const std::string variants[] = {"\xef\xbb\xbfmesh a {\r\n\tbox\r\n\r\n\tscale 1 + 2\r\n\tsubdivide 1 flat\r\n}",
                                    "mesh a\r{\rbox\rscale 1 +  # caf\xe9\r2\rsubdivide 1 \\  \r flat }",
                                    "mesh \xe5\xb1\xb1 { box; scale 0.3E+1;\xc2\xa0subdivide flat; }", utf16};
    const Cooked clean(plain);
    for (const std::string& text : variants) {
        EXPECT_TRUE(std::ranges::equal(Cooked(text).file.bytes(), clean.file.bytes())) << text;
    }
}

TEST(RecipeText, StoresOnlyTheNamesThatItAsksFor) {
    const Cooked cooked(
        "mesh a { box }\nnamed mesh b { box }\nnamed skeleton s { joint r at y { joint arm at x mirrored } }");
    EXPECT_STREQ(cooked.file.scene().items[0].name, "");
    EXPECT_EQ(pk_find_item(&cooked.file.scene(), PK_RECIPE, "b"), 1);
    EXPECT_EQ(pk_find_node(&cooked.file.scene(), "arm.R"), 2);
}

TEST(RecipeMistake, GetsFileLineColumnAndAHint) {
    EXPECT_EQ(mistake_in("mesh a {\n  box\n  subdivid 2\n}"),
              "test.pkr:3:3: a mesh has no statement `subdivid`\n  hint: did you mean `subdivide`?");
    const std::pair<const char*, const char*> cases[] = {
        {"", "1:1: the recipe makes nothing"},
        {"box", "1:1: `box` belongs inside a mesh"},
        {"mesh a { box", "1:8: this `{` is never closed"},
        {"mesh a { box; scale (1, 2 }", "1:21: this `(` is never closed"},
        {"mesh a { box; scale 2cm }", "1:21: `2cm` is not a number"},
        {"mesh a { box; scale 2^3 }", "pow(a, b)"},
        {"// note", "comments start with #"},
        {"mesh a { scale 2 }", "1:10: `scale` has no shape to work on"},
        {"mesh \xc3\xa9 { box; scale }", "1:15: `scale` needs FACTOR"},
        {"mesh a { box; scale sine(p) }", "did you mean `sin`?"},
        {"mesh a { box; scale pow(p) }", "1:21: `pow` takes 2 values, not 1"},
        {"mesh a { box; scale p + uv }", "1:23: `+` cannot combine a vec2 with a vec3"},
        {"mesh a { box; scale uv.z }", "1:24: a vec2 has no lane `z`"},
        {"mesh a { box; scale t }", "1:21: `t` has no value here"},
        {"mesh a { box; translate 1 }", "1:25: `translate` takes a vec3, not a number"},
        {"mesh a { box; subdivide 1.5 }", "takes a whole number"},
        {"mesh a { box; subdivide p.x }", "this must be a fixed value"},
        {"mesh a { box; extrude 1 wher p.x }", "did you mean `where`?"},
        {"mesh a { box; mirror x + y }", "takes x, y or z"},
        {"mesh a { polygons [x, y, z] faces [(0, 1, 3)] }", "1:36: there is no point 3"},
        {"piece legs { box }\nmesh a { use leg }", "2:14: there is no piece `leg`\n  hint: did you mean `legs`?"},
        {"piece a { box }\nmesh a { box }", "2:6: `a` is already defined, on line 1"},
        {"piece a { box; normals flat }", "is about a whole mesh"},
        {"mesh a { box; hair 1; subdivide }", "needs a surface"},
        {"mesh a { box; remove where 1 }", "1:15: this leaves no faces"},
        {"piece b { quad }\nmesh a { box; blend b by 1 }", "2:21: this piece has 4 vertices, and the shape has 8"},
        {"fn f(v) = f(v)\nmesh a { box; scale f(1) }", "cannot call itself"},
        {"mesh a { seed \"missing.obj\" }", "missing.obj"},
        {"camera c { key 1; key 1 }", "not later than"},
    };
    for (const auto& [text, message] : cases) {
        EXPECT_THAT(mistake_in(text),
                    AllOf(testing::ContainsRegex("^test.pkr:[0-9]+:[0-9]+: .*hint: ."), HasSubstr(message)));
    }
}

TEST(RecipeMistake, AStatementThatDoesNothingIsAWarning) {
    EXPECT_THAT(Cooked("mesh a { box; extrude 1 where p.y > 9; weld 1 }").compiled.warnings,
                testing::ElementsAre("test.pkr:1:23: this extrudes no faces", "test.pkr:1:45: this welds no vertices"));
}

TEST(RecipeLimit, IsMetBeforeAnyWork) {
    EXPECT_THAT(mistake_in("mesh a { box; subdivide 12 }"), HasSubstr("1:25: this would take 402,653,184 vertices"));
    EXPECT_THAT(mistake_in("mesh a { box; row 9999 by x; ring 9999 }"), HasSubstr("vertices"));
    EXPECT_THAT(mistake_in("mesh a { quad; subdivide 10; relax 9999 }"), HasSubstr("steps"));
    EXPECT_THAT(mistake_in("mesh slow { quad; subdivide 11 }\ntexture a size 8193 color 1"), HasSubstr("pixels"));
}

TEST(RecipeLimit, HoldsForTheTextItself) {
    EXPECT_THAT(mistake_in("let a = " + std::string(5000, '(') + "1" + std::string(5000, ')')),
                HasSubstr("nested too deeply"));
    std::string sum = "mesh a { box; scale 1", calls = "fn f(v) = v\n";
    for (int i = 0; i < 3000; i++) sum += " + p";
    for (int i = 0; i < 30; i++) calls += "fn f(v) = f(v) + f(v)\n";
    EXPECT_THAT(mistake_in(sum + "}"), HasSubstr("this formula is too large"));
    EXPECT_THAT(mistake_in(calls + "let a = f(1)"), HasSubstr("too large with its functions written out"));
}

}  // namespace
}  // namespace packer
