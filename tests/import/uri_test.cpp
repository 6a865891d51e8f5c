#include "lib/base/uri.h"

#include <gtest/gtest.h>

namespace packer {
namespace {

TEST(Base64, IsReadAsExportersWriteIt) {
    const Bytes bytes = {0xFB, 0xFF, 0xFE, 0, 0xFF};
    EXPECT_EQ(base64_encoded(bytes), "+//+AP8=");
    for (const char* text : {"+//+AP8=", "+//+AP8", "-__-AP8", "+//+\r\nAP8=\n", " +/ /+AP8 "})
        EXPECT_EQ(base64_decoded(text), bytes) << text;
    EXPECT_EQ(base64_decoded(""), Bytes());
    EXPECT_EQ(base64_decoded("+/*+AP8="), std::nullopt);
}

TEST(Base64, IsWrittenOnOneLine) { EXPECT_EQ(base64_encoded(Bytes(300)), std::string(400, 'A')); }

TEST(Uri, EscapesAllButLettersAndSlashes) {
    const std::string path = "a-b_c.~/é :?#[]@!$&'()*+,;=%";
    EXPECT_EQ(percent_encoded(path), "a-b_c.~/%C3%A9%20%3A%3F%23%5B%5D%40%21%24%26%27%28%29%2A%2B%2C%3B%3D%25");
    EXPECT_EQ(percent_decoded(percent_encoded(path)), path);
}

TEST(Uri, ANameThatWasNeverEscapedStays) {
    for (const char* name : {"100%.png", "100%", "a+b?c+d.png"}) EXPECT_EQ(percent_decoded(name), name);
}

}  // namespace
}  // namespace packer
