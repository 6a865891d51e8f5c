// One sample of each text format, saved in the ways that editors and exporters save them.
#include "lib/base/text.h"
#include "tests/import/support.h"

namespace packer {
namespace {

std::string as_utf16(const std::string& latin1, bool big_endian, bool with_mark) {
    std::string wide = !with_mark ? "" : big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char c : latin1) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return wide;
}

std::vector<std::pair<const char*, std::string>> variants_of(const std::string& text) {
    const std::string latin1 = replaced(text, "é", "\xE9");
    return {{"byte order mark", "\xEF\xBB\xBF" + text},
            {"CRLF", replaced(text, "\n", "\r\n")},
            {"CR", replaced(text, "\n", "\r")},
            {"tabs", replaced(text, " ", "\t")},
            {"blank lines and trailing blanks", "\n" + replaced(text, "\n", " \n\n")},
            {"exponents", replaced(text, "0.5", "5.0E-1")},
            {"no final newline", text.substr(0, text.size() - 1)},
            {"DOS end of file", text + "\x1A"},
            {"Latin-1", latin1},
            {"UTF-16", as_utf16(latin1, false, true)},
            {"UTF-16, big-endian", as_utf16(latin1, true, true)},
            {"UTF-16 with no mark", as_utf16(latin1, false, false)}};
}

void expect_same(const Scene& found, const Scene& expected) {
    EXPECT_EQ(found.meshes, expected.meshes);
    EXPECT_EQ(found.materials, expected.materials);
    ASSERT_EQ(found.nodes.size(), expected.nodes.size());
    for (size_t node = 0; node < found.nodes.size(); node++) {
        EXPECT_EQ(found.nodes[node].name, expected.nodes[node].name);
        EXPECT_EQ(found.nodes[node].rest, expected.nodes[node].rest);
    }
    ASSERT_EQ(found.clips.size(), expected.clips.size());
    if (found.clips.empty()) return;
    EXPECT_EQ(found.clips[0].channels.back().values, expected.clips[0].channels.back().values);
}

class SavedText : public ImportTest, public testing::WithParamInterface<const char*> {};

TEST_P(SavedText, GivesTheSameSceneAsACleanFile) {
    const std::string extension = GetParam();
    const auto sample = [](const std::string& kind) {
        return read_text(source_path("tests/import/samples/plain." + kind));
    };
    const auto import_with = [&](const std::string& text) {
        folder.write("мои модели/plain.mtl", extension == "mtl" ? text : sample("mtl"));
        return extension == "mtl" ? import_text("мои модели/PLAIN.OBJ", sample("obj")).scene
                                  : import_text("мои модели/plain." + extension, text).scene;
    };
    const Scene clean = import_with(sample(extension));
    ASSERT_FALSE(clean.meshes.empty() && clean.clips.empty());
    for (const auto& [name, text] : variants_of(sample(extension))) {
        SCOPED_TRACE(name);
        expect_same(import_with(text), clean);
    }
    if (extension != "gltf") expect_same(import_with(replaced(sample(extension), " 0.5", " \\\r\n0.5")), clean);
}

INSTANTIATE_TEST_SUITE_P(Formats, SavedText, testing::Values("obj", "mtl", "ply", "stl", "bvh", "gltf"),
                         [](const auto& format) { return format.param; });

std::string decoded_text(std::string_view text) { return decode_text({text.begin(), text.end()}); }

TEST(Text, ValidUtf8IsNeverMisread) {
    const std::string prose = "# This is the model of the house that is in the first level, as seen from the front\n";
    for (const std::string name : {"café", "Würfel", "niño", "l’eau", "表", "頭", "Ж", "🙂"}) {
        for (const std::string& text : {name, "g " + name + "\n", prose + name, std::string(20'000, '1') + name})
            EXPECT_EQ(decoded_text(text), text);
    }
}

TEST(Text, WindowsLatin1IsNotTakenForAnotherCodePage) {
    EXPECT_EQ(decoded_text("g t\xEAte\n"), "g tête\n");
    EXPECT_EQ(decoded_text("g ni\xF1o \x80\r\n"), "g niño €\n");
    EXPECT_EQ(decoded_text("W\xFCrfel"), "Würfel");
    EXPECT_EQ(decoded_text("citt\xE0"), "città");
}

TEST(Text, JoinedFilesLoseEachByteOrderMark) {
    EXPECT_EQ(decoded_text("\uFEFFa\r\n\uFEFFcafé\r"), "a\ncafé\n");
    EXPECT_EQ(decoded_text("\uFEFFv 1\n# caf\xE9\n"), "v 1\n# café\n");
}

TEST(Text, LongUtf16IsConvertedWhole) {
    const std::string latin1(100'000, '\xE9');
    EXPECT_EQ(decoded_text(as_utf16(latin1, false, true)), replaced(latin1, "\xE9", "é"));
}

using ShiftJis = ImportTest;

TEST_F(ShiftJis, ANameFindsItsMaterialAndDoesNotSwallowTheNextLine) {
    const std::string name = "\x95\x5C";
    folder.write("a.mtl", "newmtl " + name + "\nKd 1 0 0\n");
    const Scene scene =
        import_text("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl " + name + "\nf 1 2 3\n").scene;
    EXPECT_EQ(triangle_count(scene), 1u);
    EXPECT_EQ(scene.materials.at(0).base_color, Vec4(1, 0, 0, 1));
}

TEST(Text, QuotesWithoutControlCharactersOrBrokenLetters) {
    EXPECT_EQ(in_quotes("a\x1B[2J"), "\"a?[2J\"");
    EXPECT_EQ(in_quotes("aéé", 4), "\"aé...\"");
}

}  // namespace
}  // namespace packer
