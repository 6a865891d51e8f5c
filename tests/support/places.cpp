#include "tests/support/places.h"

#include <cstdlib>

#include "lib/base/error.h"

namespace packer {

Path source_path(const Path& relative) { return Path(SOURCE_FOLDER) / relative; }

TemporaryFolder::TemporaryFolder() {
    std::string pattern = (std::filesystem::temp_directory_path() / "packer-test-XXXXXX").string();
    if (!::mkdtemp(pattern.data())) throw Error(pattern, "cannot make a temporary folder");
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

Path TemporaryFolder::write(const Path& name, std::string_view contents) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    write_file(path_ / name, bytes_of(contents));
    return path_ / name;
}

}  // namespace packer
