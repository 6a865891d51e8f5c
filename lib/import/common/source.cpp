#include "lib/import/common/source.h"

#include <algorithm>
#include <mutex>

#include "lib/base/error.h"
#include "lib/base/system.h"
#include "lib/base/text.h"
#include "lib/import/common/input_limits.h"

namespace packer {
namespace {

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

struct FileListener {
    std::mutex mutex;
    std::function<void(const Path&)> hear;
} file_listener;

void add_remark(std::vector<std::string>& remarks, const std::string& remark) {
    constexpr size_t most_remarks = 100;
    if (remarks.size() > most_remarks || std::ranges::count(remarks, remark) > 0) return;
    remarks.push_back(remarks.size() < most_remarks ? remark : "and more of the kind");
}

}  // namespace

Path real_path(const Path& path) {
    std::error_code missing;
    return std::filesystem::exists(path, missing) ? resolved_path(path) : Path();
}

Path path_like(Path folder, const Path& relative) {
    for (const Path& name : relative) folder = entry_like(folder, name);
    return folder;
}

void listen_for_files(std::function<void(const Path&)> listener) { file_listener.hear = std::move(listener); }

Source::Source(const Path& path, ImportOptions options)
    : options_(std::move(options)), tree_(real_path(path.has_parent_path() ? path.parent_path() : ".")) {
    list_as_read(path);
}

bool Source::may_read(const Path& path) const {
    const Path real = resolved_path(path);
    return options_.allow_outside || (!tree_.empty() && std::ranges::mismatch(tree_, real).in1 == tree_.end());
}

std::optional<Path> Source::find(const std::string& reference, const Path& referrer) {
    const Path folder = referrer.parent_path(), written = path_in_model(reference);
    const auto is_file = [](const Path& path) {
        std::error_code error;
        return std::filesystem::is_regular_file(path, error);
    };

    const bool names_a_drive = written.generic_string().find(":/") != std::string::npos;
    const bool names_a_machine = reference.find_first_not_of("/\\") >= 2;
    // No namesake stands in for a file that is where the reference says. But Windows would log in to a //machine to
    // look.
    if (options_.allow_outside || !names_a_machine) {
        for (const Path& relative : {Path(to_utf8(reference)), written}) {
            if (Path path = path_like(folder, relative); is_file(path)) return path;
        }
        if (!names_a_drive) list_as_missing(path_like(folder, written));
    }

    const Path namesakes[] = {path_like(folder, written.parent_path().filename() / written.filename()),
                              path_like(folder, written.filename())};
    for (const Path& path : namesakes) {
        if (is_file(path) && may_read(path)) return path;
    }
    for (const Path& path : namesakes) list_as_missing(path);
    const Path* outside = std::ranges::find_if(namesakes, is_file);
    return outside == std::end(namesakes) ? std::nullopt : std::optional(*outside);
}

Path Source::locate(const std::string& reference, const Path& referrer) {
    const std::optional<Path> path = find(reference, referrer);
    if (!path) throw Error(in_quotes(reference) + " is missing");
    if (may_read(*path)) return *path;
    throw Error(in_quotes(reference) + " is outside the input's folder; --allow-outside lets it be read");
}

void Source::list_as_missing(const Path& path) {
    std::error_code error;
    const bool is_missing = std::filesystem::status(path, error).type() == std::filesystem::file_type::not_found;
    if (is_missing && may_read(path)) list_as_read(path);
}

Bytes Source::read(const Path& located) {
    list_as_read(located);
    std::error_code error;
    const auto size = std::filesystem::file_size(located, error);
    if (!error && !limits::file_size.allows(double(size))) throw Error(located, limits::file_size.cause());
    Bytes bytes = read_file(located);
    if (is_lfs_pointer(bytes)) throw Error(located, lfs_pointer_cause);
    return bytes;
}

void Source::list_as_read(const Path& located) {
    if (!listed_.insert(located).second) return;
    files_.push_back(located);
    if (!file_listener.hear) return;
    const std::scoped_lock lock(file_listener.mutex);
    file_listener.hear(located);
}

int Source::add_image(Scene& scene, const std::string& reference, const Path& referrer) {
    Image image;
    Path identity = referrer.parent_path() / path_in_model(reference);
    try {
        const Path file = locate(reference, referrer);
        identity = real_path(file);
        if (images_.contains(identity)) return images_[identity];
        image.data = read(file);
        image.origin = file.string();
        if (image.data.empty()) throw Error(in_quotes(reference) + " is empty");
    } catch (const Error& error) {
        warn(std::string("the image ") + error.what());
        image.uri = reference;
    }
    const auto [place, added] = images_.try_emplace(identity, int(scene.images.size()));
    if (added) scene.images.push_back(std::move(image));
    return place->second;
}

void Source::warn(const Path& file, const std::string& warning) {
    add_remark(warnings_, file.string() + ": " + warning);
}

void Source::not_stored(const std::string& phrase) { add_remark(not_stored_, phrase); }

Imported Source::finish(Scene scene) const {
    return {std::move(scene), files_, warnings_, not_stored_, saved_vertices_};
}

Scene Source::adopt(Imported imported) {
    for (const Path& file : imported.files) list_as_read(file);
    warnings_ = std::move(imported.warnings);
    not_stored_ = std::move(imported.not_stored);
    saved_vertices_ = std::move(imported.saved_vertices);
    return std::move(imported.scene);
}

}  // namespace packer
