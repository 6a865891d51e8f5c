#include "lib/report/page/markup.h"

#include "lib/base/text.h"

namespace packer {

std::string html_text(std::string_view text) {
    std::string html;
    for (const char letter : to_utf8(text)) {
        if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
            html += "&#" + std::to_string(int(letter)) + ";";
        } else {
            html += uint8_t(letter) < ' ' ? ' ' : letter;
        }
    }
    return html;
}

std::string png_data_uri(ByteView png) {
    constexpr const char* digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string uri = "data:image/png;base64,";
    for (size_t first = 0; first < png.size(); first += 3) {
        uint32_t group = 0;
        for (size_t at = first; at < first + 3; at++) group = group << 8 | (at < png.size() ? png[at] : 0);
        for (size_t digit = 0; digit < 4; digit++) {
            uri += first + digit <= png.size() ? digits[group >> (18 - 6 * digit) & 63] : '=';
        }
    }
    return uri;
}

}  // namespace packer
