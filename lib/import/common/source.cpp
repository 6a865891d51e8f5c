#include "lib/import/common/source.h"

#include <algorithm>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/import/common/input_limits.h"

namespace packer {
namespace {

// `folder / name`, or else the entry that differs only in letter case or encoding, as files from Windows do.
Path entry_like(const Path& folder, const Path& name) {
    std::error_code error;
    if (std::filesystem::exists(folder / name, error)) return folder / name;
    const std::string wanted = lower_case(to_utf8(name.string()));
    std::optional<Path> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, error)) {
        const Path candidate = entry.path().filename();
        if (lower_case(to_utf8(candidate.string())) == wanted && (!found || candidate < *found)) found = candidate;
    }
    return folder / found.value_or(name);
}

Path path_like(Path folder, const Path& relative) {
    for (const Path& name : relative) folder = entry_like(folder, name);
    return folder;
}

void add_remark(std::vector<std::string>& remarks, const std::string& remark) {
    constexpr size_t most_remarks = 100;
    if (remarks.size() > most_remarks || std::ranges::count(remarks, remark) > 0) return;
    remarks.push_back(remarks.size() < most_remarks ? remark : "and more of the kind");
}

}  // namespace

Path real_path(const Path& path) {
    std::error_code missing;
    return std::filesystem::canonical(path, missing);
}

Source::Source(const Path& path, const ImportOptions& options)
    : options_(options), tree_(real_path(path.has_parent_path() ? path.parent_path() : ".")), files_{path} {}

bool Source::may_read(const Path& path) const {
    const Path real = real_path(path);
    return options_.allow_outside || (!tree_.empty() && std::ranges::mismatch(tree_, real).in1 == tree_.end());
}

Path Source::locate(const std::string& reference, const Path& referrer) const {
    std::string slashed = reference;
    std::ranges::replace(slashed, '\\', '/');
    const Path folder = referrer.parent_path(), written = slashed;
    const Path nearby = written.parent_path().filename() / written.filename();
    bool outside = false;
    for (const Path& relative : {Path(reference), written, nearby, written.filename()}) {
        std::error_code error;
        Path path = path_like(folder, relative);
        if (!std::filesystem::is_regular_file(path, error)) continue;
        if (may_read(path)) return path;
        outside = true;
    }
    throw Error(in_quotes(reference) +
                (outside ? " is outside the input's folder; --allow-outside lets it be read" : " is missing"));
}

Bytes Source::read(const Path& located) {
    std::error_code error;
    const auto size = std::filesystem::file_size(located, error);
    if (!error && !limits::file_size.allows(double(size))) throw Error(located, limits::file_size.cause());
    Bytes bytes = read_file(located);
    list_as_read(located);
    if (is_lfs_pointer(bytes)) throw Error(located, lfs_pointer_cause);
    return bytes;
}

void Source::list_as_read(const Path& located) {
    if (std::ranges::count(files_, located) == 0) files_.push_back(located);
}

int Source::add_image(Scene& scene, const std::string& reference, const Path& referrer) {
    Image image;
    Path identity = referrer.parent_path() / reference;
    try {
        const Path file = locate(reference, referrer);
        identity = real_path(file);
        if (images_.contains(identity)) return images_[identity];
        image.data = read(file);
        if (image.data.empty()) throw Error(in_quotes(reference) + " is empty");
    } catch (const Error& error) {
        warn(std::string("the image ") + error.what());
        image.uri = reference;
    }
    const auto [place, added] = images_.try_emplace(identity, int(scene.images.size()));
    if (added) scene.images.push_back(std::move(image));
    return place->second;
}

void Source::warn(const std::string& warning) { add_remark(warnings_, path().string() + ": " + warning); }

void Source::not_stored(const std::string& phrase) { add_remark(not_stored_, phrase); }

Imported Source::finish(Scene scene) const { return {std::move(scene), files_, warnings_, not_stored_}; }

Scene Source::adopt(Imported imported) {
    for (const Path& file : imported.files) list_as_read(file);
    warnings_ = std::move(imported.warnings);
    not_stored_ = std::move(imported.not_stored);
    return std::move(imported.scene);
}

}  // namespace packer
