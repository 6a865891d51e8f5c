#include "lib/view/showroom.h"

#include "lib/base/error.h"
#include "lib/base/system.h"

namespace packer {
namespace {

std::optional<std::pair<std::filesystem::file_time_type, uintmax_t>> stamp_of(const Path& path) {
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored)) return std::nullopt;
    return std::pair(last_change_time(path), std::filesystem::file_size(path, ignored));
}

}  // namespace

Showroom::Showroom(const Path& packed, const Path& source, const SourceOptions& options) {
    if (!packed.empty())
        files_.push_back({"packed", packed, [packed](const auto& heard) { return exhibit_packed(packed, heard); }});
    if (!source.empty()) {
        files_.push_back(
            {"source", source, [=](const auto& heard) { return exhibit_source(source, packed, options, heard); }});
    }
    for (Followed& file : files_) {
        read(file);
        if (!file.problem.empty()) throw Error(file.problem);
    }
    page_ = read_viewer_page();
    publish();
}

// Stamps are taken before reading, so a change meanwhile is not lost.
void Showroom::read(Followed& file) {
    file.when_read = {{file.path, stamp_of(file.path)}};
    try {
        file.exhibit = file.read([&](const Path& other) { file.when_read.emplace(other, stamp_of(other)); });
        file.problem.clear();
    } catch (const std::bad_alloc&) {
        file.problem = file.path.string() + ": out of memory";
    } catch (const std::exception& error) {
        file.problem = error.what();
    }
    file.last_seen = file.when_read;
}

std::vector<std::string> Showroom::refresh() {
    std::vector<std::string> problems;
    for (Followed& file : files_) {
        const Stamps before = file.last_seen;
        for (auto& [path, stamp] : file.last_seen) stamp = stamp_of(path);
        if (file.last_seen == file.when_read || file.last_seen != before) continue;
        file.is_being_read = true;
        publish();
        read(file);
        file.is_being_read = false;
        publish();
        if (!file.problem.empty()) problems.push_back(file.problem);
    }
    return problems;
}

void Showroom::publish() {
    Resources all = page_;
    ViewJson state = ViewJson::object();
    for (const Followed& file : files_) {
        all.insert(file.exhibit.resources.begin(), file.exhibit.resources.end());
        state[file.role] = {
            {"file", file.exhibit.description}, {"problem", file.problem}, {"is_being_read", file.is_being_read}};
    }
    all["/state"] = json_resource(state);
    const std::scoped_lock lock(mutex_);
    published_ = std::move(all);
}

std::optional<Resource> Showroom::find(const std::string& address) const {
    const std::scoped_lock lock(mutex_);
    const auto found = published_.find(address);
    return found == published_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace packer
