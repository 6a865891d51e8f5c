#include "lib/report/compare/compare.h"

#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "lib/report/compare/mesh_baselines.h"
#include "lib/report/compare/tables.h"
#include "lib/report/page/markup.h"
#include "lib/report/page/page.h"
#include "tests/support/sheets.h"

namespace packer {
namespace {

using testing::HasSubstr;
using testing::Not;

// Lossy methods must use most of the error, or they would be given a harder task than the others. Ours take a
// finer grid of their own accord where that is smaller.
void expect_equal_precision(const Comparison& comparison, double least_share) {
    for (const Trial& trial : comparison.trials) {
        const bool is_lossless = trial.method.starts_with("floats");
        EXPECT_LE(trial.error.worst, comparison.error_asked * (is_lossless ? 0.01 : 1)) << trial.method;
        const bool may_refine = comparison.subject == Subject::mesh && trial.method.starts_with("packer");
        EXPECT_GE(trial.error.worst, comparison.error_asked * (is_lossless || may_refine ? 0 : least_share))
            << trial.method;
        EXPECT_LE(trial.normal_error.value_or(0), 1) << trial.method;
        EXPECT_LE(trial.uv_error.value_or(0), 0.501 / 4095) << trial.method;
        EXPECT_EQ(trial.bytes == comparison.raw_bytes, trial.method == "floats") << trial.method;
    }
}

TEST(Compare, EveryMeshMethodGetsTheSamePrecision) {
    for (const MeshOptions& precision : {MeshOptions{.bits = 9}, MeshOptions{.error = Length::parse("0.005mm")}}) {
        const Comparison comparison = compare_mesh(sheet_scene(13), {.mesh = precision}).value();
        EXPECT_EQ(comparison.trials.size(), method_names().size() - has_draco());  // but for the peer of --remesh
        EXPECT_EQ(comparison.raw_bytes, (14 * 14 * 8 + 13 * 13 * 6) * 4);
        expect_equal_precision(comparison, 0.5);
    }
}

TEST(Compare, RemeshingIsComparedAtAnEqualErrorOfTheSurface) {
    const CompareOptions options{.mesh = {.error = Length{0.01}, .remesh = true}, .effort = 0};
    const Comparison comparison = compare_mesh(sheet_scene(24), options).value();
    EXPECT_EQ(comparison.trials.size(), method_names().size());
    std::map<std::string, size_t> bytes;
    for (const Trial& trial : comparison.trials) {
        EXPECT_LE(trial.error.worst, 0.01002) << trial.method;  // the measure rounds up
        bytes[trial.method] = trial.bytes;
    }
    if (!has_draco()) return;
    EXPECT_LT(bytes["meshopt+draco"], bytes["draco"]);
    EXPECT_LT(bytes["packer-min"], bytes["meshopt+draco"]);
}

TEST(Compare, PointsAreComparedToo) {
    Scene scene = sheet_scene(13);
    Primitive& points = scene.meshes[0].primitives[0];
    points.indices.resize(points.positions.size());
    std::iota(points.indices.begin(), points.indices.end(), 0);
    points.face_sizes.assign(points.positions.size(), 1);
    const Comparison comparison = compare_mesh(scene, {}).value();
    EXPECT_THAT(describe(comparison), HasSubstr("196 points"));
    expect_equal_precision(comparison, 0.5);
}

TEST(Compare, EveryClipMethodKeepsTheSameBound) {
    const Comparison comparison = compare_clips(swinging_sheet_scene(1), {.anim = {Length::parse("1mm")}}).value();
    EXPECT_EQ(comparison.trials.size(), 7);
    EXPECT_EQ(comparison.raw_bytes, 61 * (1 + 4 + 3) * 4);
    expect_equal_precision(comparison, 0.25);
}

TEST(Compare, NothingOfAKindGivesNoComparison) {
    EXPECT_FALSE(compare_clips(sheet_scene(1), {}));
    EXPECT_FALSE(compare_mesh({.nodes = {{"empty"}}}, {}));
}

TEST(Compare, MethodThatRefusesIsLeftOutOfTheTableAndTheTotal) {
    if (!has_draco()) GTEST_SKIP() << "skipped: it needs Draco";
    const Primitive dot{.positions = std::vector(3, Vec3(1)), .indices = {0, 1, 2}, .face_sizes = {3}};
    const CompareOptions options{.methods = {"draco", "floats"}};
    const Comparison refused = compare_mesh(scene_of(dot), options).value();
    EXPECT_THAT(refused.refusals, testing::ElementsAre(HasSubstr("draco")));
    const Comparison total = totals_of({compare_mesh(sheet_scene(1), options).value(), refused}).at(0);
    ASSERT_EQ(total.trials.size(), 1);
    EXPECT_EQ(total.trials[0].bytes, total.raw_bytes);
}

TEST(Compare, TotalsAddUpEachSubject) {
    const Comparison mesh{.raw_bytes = 100, .trials = {{"a", 10}, {"b", 20}}}, clips{.subject = Subject::clips};
    const std::vector<Comparison> totals = totals_of({mesh, clips, mesh});
    ASSERT_EQ(totals.size(), 1);
    EXPECT_EQ(totals[0].trials.at(1).bytes, 40);
    EXPECT_EQ(ratio_of(totals[0], totals[0].trials[0]), 10);
}

TEST(Compare, NamesStayTextInCsv) {
    const auto field = [](const char* name) { return csv_of({{.name = name, .trials = {{"a", 1}}}}); };
    EXPECT_THAT(field("a,\"b\".obj"), HasSubstr("\r\n\"a,\"\"b\"\".obj\",mesh,a,1,"));
    for (const char* name : {"=1+1", "+1", "-1", "@x", "\t=1"})
        EXPECT_THAT(field(name), HasSubstr(std::string("\"'") + name));
}

TEST(Compare, PageIsWholeAndNamesStayText) {
    const std::string name = "<script>\"&";
    Scene scene = swinging_sheet_scene(4);
    scene.nodes[0].name = scene.clips[0].name = name;
    const CompareOptions options{.methods = {"*fast", "delta*"}, .illustrated = true};
    std::vector comparisons = {compare_mesh(scene, options).value(), compare_clips(scene, options).value()};
    comparisons[0].name = name;
    EXPECT_EQ(comparisons[1].illustrations.curves.size(), 8);
    const std::string page = page_of(comparisons);
    for (const char* wanted :
         {"Size against error", "treemap", "data:image/png", "Error over time", "&#60;script&#62;&#34;&#38;"}) {
        EXPECT_THAT(page, HasSubstr(wanted));
    }
    for (const char* unwanted : {"<script", "://", "\"nan", "\"inf"}) EXPECT_THAT(page, Not(HasSubstr(unwanted)));
}

TEST(Compare, DataUriIsBase64) {
    EXPECT_EQ(png_data_uri(bytes_of("pack")), "data:image/png;base64,cGFjaw==");
    EXPECT_EQ(png_data_uri(bytes_of("packe")), "data:image/png;base64,cGFja2U=");
}

}  // namespace
}  // namespace packer
