#include "lib/base/files.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "lib/base/error.h"
#include "lib/base/text.h"

namespace packer {

Bytes read_file(const Path& path) {
    const auto cannot_read = [&](const std::string& reason) { return Error(path, "cannot read: " + reason); };
    std::error_code problem;
    const std::filesystem::file_status status = std::filesystem::status(path, problem);
    if (problem) throw cannot_read(problem.message());
    if (is_directory(status)) throw cannot_read("it is a folder");
    if (!is_regular_file(status)) throw cannot_read("it is not a regular file");

    std::ifstream file(path, std::ios::binary);
    if (!file) throw cannot_read(std::strerror(errno));
    Bytes bytes(std::filesystem::file_size(path));
    file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    if (file.bad()) throw cannot_read(std::strerror(errno));
    bytes.resize(size_t(file.gcount()));
    return bytes;
}

Path path_in_model(std::string_view text) {
    std::string slashed = to_utf8(text);
    std::ranges::replace(slashed, '\\', '/');
    return slashed;
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

}  // namespace packer
