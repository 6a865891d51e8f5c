// Text as people really save it, turned into one form so that no parser has to care.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lib/base/files.h"

namespace packer {

// UTF-8 with line feeds and no byte order mark, from UTF-8, UTF-16 or Latin-1 with any line ends.
// Throws an Error for binary data.
std::string decode_text(Bytes bytes);

// Reads and decodes a text file. Throws an Error that names it, also for a Git LFS pointer.
std::string read_text(const Path& path);

// Valid UTF-8 as it is, UTF-16 converted, and anything else read as Windows Latin-1.
std::string to_utf8(std::string_view text);

// Whether a file is the stand-in that Git leaves where Git LFS has not fetched the real one.
bool is_lfs_pointer(ByteView bytes);
constexpr const char* lfs_pointer_cause = "it is a Git LFS pointer, not the file itself; run `git lfs pull`";

// The whole word as a number, such as `+.5`, `1.` or `5E-1`, in any locale. It may be infinite or NaN.
std::optional<double> parse_number(std::string_view word);

// The shortest decimal that rounds to a float: 0.1, not 0.10000000149.
double as_typed(float value);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

// A user's text fit for a message: in quotes, cut short, and without control characters.
std::string in_quotes(std::string_view text, size_t longest = 100);

}  // namespace packer
