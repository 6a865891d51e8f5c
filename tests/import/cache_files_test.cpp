#include "tests/import/cache_support.h"

namespace packer {
namespace {

using testing::AllOf;

class PointCaches : public CacheTest {
protected:
    std::string little_endian_mdd(const std::vector<float>& times) const {
        std::string bytes = binary({int(times.size()), int(strip.size())});
        for (const float time : times) bytes += binary({time});
        return bytes + floats_of(rising(strip, int(times.size())));
    }

    static std::string swapped(std::string bytes) {
        for (auto word = bytes.begin(); word != bytes.end(); word += 4) std::reverse(word, word + 4);
        return bytes;
    }

    std::string mdd_of(const std::vector<float>& times) const { return swapped(little_endian_mdd(times)); }
};

TEST_F(PointCaches, APc2FileBecomesAClipFromZeroWithItsSpacing) {
    options.fps = 10;
    const Imported imported = with_cache("wave.pc2", pc2_of(rising(strip, 3), 0.5));
    EXPECT_EQ(imported.scene.clips.at(0).name, "wave");
    EXPECT_THAT(times_of(imported), ElementsAre(0, 0.05, 0.1));
    EXPECT_THAT(imported.files, ElementsAre(mesh, folder / "wave.pc2"));
    EXPECT_THAT(imported.warnings, IsEmpty());
    expect_shifted(imported.scene, 0.075, {0, 0, 1.5});
}

TEST_F(PointCaches, AGuessedRateIsNamed) {
    options.fps.reset();
    const Imported imported = with_cache("a.pc2", pc2_of(rising(strip, 2)));
    EXPECT_THAT(times_of(imported), ElementsAre(0, 1.0 / 24));
    EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("24 frames a second; --fps")));
}

TEST_F(PointCaches, AnMddFileHasItsOwnTimesInEitherByteOrder) {
    options.fps.reset();
    const std::vector<float> times = {100 / 30.0f, 101 / 30.0f, 102 / 30.0f};
    for (const std::string& bytes : {mdd_of(times), little_endian_mdd(times)}) {
        const Imported imported = with_cache("a.MDD", bytes);
        EXPECT_THAT(times_of(imported), ElementsAre(0, 1 / 30.0, 2 / 30.0));
        EXPECT_THAT(imported.warnings, IsEmpty());
        expect_shifted(imported.scene, 2 / 30.0, {0, 0, 2});
    }
    EXPECT_THAT(times_of(with_cache("a.mdd", mdd_of({1, 1.25, 2}))), ElementsAre(0, 0.25, 1));
    options.fps = 2;
    EXPECT_THAT(times_of(with_cache("a.mdd", mdd_of({1, 1.25, 2}))), ElementsAre(0, 0.5, 1));
}

TEST_F(PointCaches, TimesThatAreNoSecondsGiveWayToTheRate) {
    options.fps.reset();
    for (const std::vector<float>& times : {std::vector<float>{0, 0, 0}, {0, NAN, 1}, {0, 0.5, 0.25}, {1, 2, 3}}) {
        const Imported imported = with_cache("a.mdd", mdd_of(times));
        EXPECT_THAT(times_of(imported), ElementsAre(0, 1 / 24.0, 2 / 24.0));
        EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("--fps")));
    }
}

TEST_F(PointCaches, BlendersUncountedRestFrameIsLeftOut) {
    const std::string frames = floats_of({moved(strip, {9, 0, 0})}) + floats_of(rising(strip, 2));
    const Imported imported = with_cache("a.mdd", swapped(binary({2, 8}) + binary({0.0f, 0.04f}) + frames));
    expect_shifted(imported.scene, 1, {0, 0, 1});
    EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("rest frame")));
}

TEST_F(PointCaches, ACutNamesItsFrame) {
    for (const auto& [name, bytes] : {std::pair("a.pc2", pc2_of(rising(strip, 3))), {"a.mdd", mdd_of({0, 1, 2})}}) {
        const size_t frame_size = strip.size() * 12, header = bytes.size() - 3 * frame_size;
        for (size_t size = 11; size < bytes.size(); size += 29) {
            const std::string frame = fmt::format("frame {}", size < header ? 1 : (size - header) / frame_size + 1);
            EXPECT_THAT(cache_refusal(name, bytes.substr(0, size)),
                        AllOf(HasSubstr(name), HasSubstr("cut short"), HasSubstr(frame)));
        }
    }
}

TEST_F(PointCaches, DamageIsRefusedWithItsCause) {
    std::vector<Places> frames = rising(strip, 3);
    EXPECT_THAT(cache_refusal("a.pc2", pc2_of(frames) + "xy"), HasSubstr("goes on for 2 bytes after frame 3"));
    frames[1][4].y = NAN;
    EXPECT_THAT(cache_refusal("a.pc2", pc2_of(frames)), HasSubstr("frame 2 of 3: vertex 5"));
    EXPECT_THAT(cache_refusal("a.pc2", pc2_header(8, 0)), HasSubstr("no frames"));
    EXPECT_THAT(cache_refusal("a.pc2", pc2_header(-8, 1)), HasSubstr("damaged"));
    EXPECT_THAT(cache_refusal("a.pc2", pc2_header(40'000'000, 90'000'000)), HasSubstr("cut short in frame 1"));
    EXPECT_THAT(cache_refusal("a.pc2", mdd_of({0, 1})), HasSubstr("not a PC2 file"));
    EXPECT_THAT(cache_refusal("a.mdd", obj_triangle), HasSubstr("of another format"));
    EXPECT_THAT(cache_refusal("a.abc", "Ogawa"), HasSubstr("PC2, MDD, and numbered OBJ or PLY frames"));
    EXPECT_THAT(cache_refusal("a.pc2", ""), HasSubstr("empty"));
    options.fps = 0;
    EXPECT_THAT(cache_refusal("a.pc2", pc2_of({strip})), HasSubstr("frame rate"));
}

class NumberedFrames : public CacheTest {
protected:
    Path write_frame(const std::string& name, double height, std::string_view faces = strip_faces) const {
        return folder.write("frames" / Path(name), obj_of(moved(strip, {0, 0, height}), faces));
    }

    const Path frames = folder / "frames";
};

TEST_F(NumberedFrames, AFrameAFolderOrAPatternFindsThemInTheOrderOfTheirNumbers) {
    for (const int number : {8, 9, 10, 11}) write_frame(fmt::format("v2_flag_{}.obj", number), number - 8);
    write_frame("rest.obj", 50);
    folder.write("frames/v2_flag_8.mtl", "");
    for (const char* name :
         {"v2_flag_10.obj", "", "*.obj", "v2_flag_####.obj", "v2_flag_%04d.obj", "v2_flag_$F4.obj"}) {
        const Imported imported = with_cache(frames / name);
        EXPECT_EQ(imported.scene.clips.at(0).name, "v2_flag");
        EXPECT_THAT(times_of(imported), ElementsAre(0, 1, 2, 3));
        EXPECT_THAT(imported.files, Contains(frames / "v2_flag_11.obj"));
        EXPECT_THAT(imported.warnings, IsEmpty());
        expect_shifted(imported.scene, 2, {0, 0, 2});
    }
}

TEST_F(NumberedFrames, GapsKeepTheirTimeAndNumbersMayBeNegative) {
    for (const int number : {-1, 0, 3}) write_frame(fmt::format("a.{:04}.obj", number), number + 1);
    const Imported imported = with_cache(frames);
    EXPECT_THAT(times_of(imported), ElementsAre(0, 1, 4));
    EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("skip 2 frames, first 1;")));
}

TEST_F(NumberedFrames, WhatCouldMeanTwoThingsIsRefused) {
    EXPECT_THAT(cache_refusal(write_frame("a1.obj", 0)), HasSubstr("no other frame"));
    EXPECT_THAT(cache_refusal(mesh), HasSubstr("no frame number"));
    EXPECT_THAT(cache_refusal(frames / "b#.obj"), HasSubstr("no numbered OBJ or PLY frame matches"));
    for (const char* name : {"a2.obj", "b1.obj", "b2.obj"}) write_frame(name, 0);
    EXPECT_THAT(cache_refusal(frames), HasSubstr("several sequences"));
    EXPECT_EQ(with_cache(frames / "b2.obj").scene.clips.at(0).name, "b");
    EXPECT_THAT(cache_refusal(write_frame("a01.obj", 0)), HasSubstr("are frame 1"));
}

TEST_F(NumberedFrames, AFrameThatDoesNotFitIsNamed) {
    write_frame("a1.obj", 0);
    const std::string whole = obj_of(strip, strip_faces);
    const auto refusal_of = [&](const std::string& text) {
        std::string message = cache_refusal("frames/a2.obj", text);
        EXPECT_THAT(message, HasSubstr("a2.obj"));
        return message;
    };
    EXPECT_THAT(refusal_of("v 0 0 0\n" + whole), HasSubstr("frame 2 has 9 vertices, but frame 1 has 8"));
    EXPECT_THAT(refusal_of(whole.substr(0, whole.find("\nf"))), HasSubstr("frame 2 is cut short"));
    EXPECT_THAT(refusal_of(whole.substr(0, whole.rfind('f'))), HasSubstr("cut short"));
    EXPECT_THAT(refusal_of(replaced(whole, "0.5", "nan")), HasSubstr("not a finite number"));
    EXPECT_THAT(refusal_of(""), HasSubstr("frame 2 is empty"));
    const std::string_view shuffled = "f 1 4 7 6\nf 4 2 3 7\nf 2 8 5 3\n";
    EXPECT_THAT(refusal_of(obj_of(strip, shuffled)), HasSubstr("frame 2 has other faces than frame 1"));
    write_frame("a1.obj", 0, shuffled);
    EXPECT_THAT(cache_refusal(frames),
                AllOf(HasSubstr("a1.obj"), HasSubstr("other faces than"), HasSubstr("strip.obj")));
}

TEST_F(NumberedFrames, QuadsMayBeSplitAnewAndFacesLeftOut) {
    write_frame("1.obj", 0, "f 1 3 4\nf 1 4 2\nf 3 5 6 4\nf -4/1 -2/1 -1/1 -3/1\n");
    write_frame("2.obj", 1, "");
    EXPECT_THAT(with_cache(frames).warnings, IsEmpty());
    write_frame("3.obj", 2, "f 1 3 2\nf 3 4 2\nf 3 5 6 4\nf 5 7 8 6\n");
    const Imported imported = with_cache(frames);
    EXPECT_EQ(imported.scene.clips.at(0).name, "frames");
    EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("3.obj: some of its faces")));
    expect_shifted(imported.scene, 2, {0, 0, 2});
}

TEST_F(NumberedFrames, PlyFramesMoveAPlyMeshAcrossItsSeams) {
    const auto ply_of = [](int height) {
        return fmt::format(
            "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
            "element face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\nend_header\n"
            "0 0 {0}\n1 0 {0}\n1 1 {0}\n0 1 {0}\n3 0 1 2 6 0 0 0 0 0 0\n3 0 2 3 6 1 1 1 1 1 1\n",
            height);
    };
    mesh = folder.write("frames/a1.ply", ply_of(0));
    const Scene scene = with_cache("frames/a2.ply", ply_of(1)).scene;
    EXPECT_THAT(first_primitive(scene).cache_points, ElementsAre(0, 1, 2, 3, 0, 2));
    expect_shifted(scene, 1, {0, 0, 1});
    EXPECT_THAT(cache_refusal("frames/a2.ply", ply_of(1).substr(0, 215)),
                AllOf(HasSubstr("a2.ply"), HasSubstr("cut short")));
}

}  // namespace
}  // namespace packer
