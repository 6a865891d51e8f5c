// The two encodings of URIs.
#pragma once

#include <optional>
#include <string>

#include "lib/base/bytes.h"

namespace packer {

// The name of a file as a relative URI.
std::string percent_encoded(const std::string& path);

// A text in which some `%` begins no escape was never encoded, and stays as it is.
std::string percent_decoded(const std::string& text);

std::string base64_encoded(ByteView bytes);

// Takes both alphabets, with or without padding and line breaks. Nothing if the text is not base64.
std::optional<Bytes> base64_decoded(std::string text);

}  // namespace packer
