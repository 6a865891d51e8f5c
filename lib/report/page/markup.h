#pragma once

#include <string>

#include "lib/base/bytes.h"

namespace packer {

// Any text, fit to stand in an element or a quoted attribute.
std::string html_text(std::string_view text);

std::string png_data_uri(ByteView png);

}  // namespace packer
