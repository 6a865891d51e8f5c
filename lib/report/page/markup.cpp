#include "lib/report/page/markup.h"

#include "lib/base/text.h"
#include "lib/base/uri.h"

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

std::string png_data_uri(ByteView png) { return "data:image/png;base64," + base64_encoded(png); }

}  // namespace packer
