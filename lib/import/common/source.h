#pragma once

#include <functional>
#include <map>
#include <set>

#include "lib/import/common/imported.h"

namespace packer {

// The file being imported: the only way to the files that it refers to, and the place for remarks about it.
class Source {
public:
    Source(const Path& path, ImportOptions options);

    const Path& path() const { return files_.front(); }
    const ImportOptions& options() const { return options_; }
    SavedVertices& saved_vertices() { return saved_vertices_; }

    // The file that a reference in `referrer` means. It may use backslashes, another letter case, or a folder of the
    // machine that wrote it. Throws an Error if it is missing, or outside the input's folder tree without leave.
    // Where it looked in vain is listed among the files, since one that arrives there changes the result.
    Path locate(const std::string& reference, const Path& referrer);

    // Whether locate() finds no such file, not even one that may not be read.
    bool is_missing(const std::string& reference, const Path& referrer) { return !find(reference, referrer); }

    // Reads a located file, and lists it among those read.
    Bytes read(const Path& located);
    void list_as_read(const Path& located);

    // The place in `scene.images` of the image that a reference means. One that cannot be read is a warning, and
    // keeps its path.
    int add_image(Scene& scene, const std::string& reference, const Path& referrer);

    // Each text is kept once.
    void warn(const std::string& warning) { warn(path(), warning); }
    void warn(const Path& file, const std::string& warning);
    void not_stored(const std::string& phrase);

    Imported finish(Scene scene) const;

    // Takes over what a copy of this source, in another process, finished with.
    Scene adopt(Imported imported);

private:
    std::optional<Path> find(const std::string& reference, const Path& referrer);
    bool may_read(const Path& path) const;
    void list_as_missing(const Path& path);

    ImportOptions options_;
    Path tree_;
    std::vector<Path> files_;
    std::set<Path> listed_;
    SavedVertices saved_vertices_;
    std::map<Path, int> images_;
    std::vector<std::string> warnings_, not_stored_;
};

// With links followed, so that each file has one such path. Empty if there is no such file.
Path real_path(const Path& path);

// `folder / relative`, or else the path that differs only in letter case or encoding, as those from Windows do.
Path path_like(Path folder, const Path& relative);

// From now on, `listener` hears of each file that a source lists. So it learns them even from an import that fails.
void listen_for_files(std::function<void(const Path&)> listener);

}  // namespace packer
