#include <gmock/gmock.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <random>

#include "formats/extras/glb/json/reader.h"
#include "formats/extras/glb/json/writer.h"

namespace pk::glb {
namespace {

template <class Write>
std::string written_by(const Write& write) {
    char buffer[200];
    JsonWriter json(buffer, sizeof buffer);
    write(json);
    return {buffer, json.mark()};
}

std::string as_float(float number) {
    return written_by([&](JsonWriter& json) { json.real(nullptr, number); });
}

TEST(GlbJson, FloatsHaveTheFewestDigitsThatReadBackTheSame) {
    const std::pair<float, const char*> known[] = {{0, "0"},        {0.1f, "0.1"},         {-2.5f, "-2.5"},
                                                   {1000, "1000"},  {1e-7f, "1e-7"},       {0.001f, "0.001"},
                                                   {1e10f, "1e10"}, {16777216, "16777216"}};
    for (const auto& [number, text] : known) EXPECT_EQ(as_float(number), text);
    std::mt19937 random(1);
    for (int trial = 0; trial < 20000; trial++) {
        const float number = std::bit_cast<float>(uint32_t(random()));
        if (std::isfinite(number)) {
            ASSERT_EQ(float(nlohmann::json::parse(as_float(number)).get<double>()), number);
        }
    }
}

TEST(GlbJson, DoublesKeepFifteenDigits) {
    for (const double number : {6378137.12345678, -0.000123456789012345, 999999999999999.9, 1e-30, 99999999.9999999}) {
        const std::string text = written_by([&](JsonWriter& json) { json.precise(nullptr, number); });
        EXPECT_NEAR(nlohmann::json::parse(text).get<double>() / number, 1, 6e-15) << text;
    }
}

TEST(GlbJson, AnyNameStaysOneString) {
    const std::string text =
        written_by([](JsonWriter& json) { json.string(nullptr, "\"},\\\n\x1f é \xff\xed\xa0\x80\xe2\x82"); });
    EXPECT_EQ(nlohmann::json::parse(text), "\"},\\\n\x1f é \uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD");
}

TEST(GlbJson, EmptyMembersAreLeftOutAndAFullBufferIsNotPassed) {
    EXPECT_EQ(written_by([](JsonWriter& json) {
                  json.object([&] {
                      json.object("a", [&] { json.array("b", [] {}); });
                      json.array("c", [&] { json.object([] {}), json.whole(nullptr, 4294967295); });
                  });
              }),
              R"({"c":[{},4294967295]})");
    char buffer[] = "...!";
    JsonWriter json(buffer, 3);
    json.string("key", "value");
    EXPECT_TRUE(json.is_full());
    EXPECT_EQ(buffer[3], '!');
}

TEST(GlbJson, AcceptsWhatAnotherParserDoes) {
    const std::string sample = R"( {"a":[1,-0.5e+3,true,null,{}],"b\n":{"c":"é\"]}","d":[[],false]} } )";
    const std::string letters = "{}[],:\"\\ 0-.ex\x01\xc3";
    for (size_t place = 0; place < sample.size(); place++) {
        std::vector<std::string> texts = {sample.substr(0, place), std::string(sample).erase(place, 1)};
        for (const char letter : letters) {
            texts.push_back(std::string(sample).insert(place, 1, letter));
            texts.push_back(std::string(sample).replace(place, 1, 1, letter));
        }
        for (const std::string& text : texts)
            EXPECT_EQ(!parse_json(text.c_str()).is_empty(), nlohmann::json::accept(text)) << text;
    }
    EXPECT_TRUE(parse_json(sample.c_str()).at("/a").is_array());
    const auto nested = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
    EXPECT_FALSE(parse_json(nested(most_json_depth).c_str()).is_empty());
    EXPECT_TRUE(parse_json(nested(most_json_depth + 1).c_str()).is_empty());
}

}  // namespace
}  // namespace pk::glb
