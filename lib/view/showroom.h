#pragma once

#include <mutex>

#include "lib/view/exhibit.h"

namespace packer {

// The page and the files on show, kept up to date. One thread refreshes it while others look things up.
class Showroom {
public:
    // Either path may be empty. Throws an Error if the page is missing, or a file cannot be shown.
    Showroom(const Path& packed, const Path& source, const SourceOptions& options);

    // Reads a file again once it has changed, and then stayed the same from one call to the next. If it cannot be
    // shown now, its last good form stays. Returns such problems.
    std::vector<std::string> refresh();

    // "/state" describes the files, and has the addresses of the rest.
    std::optional<Resource> find(const std::string& address) const;

private:
    using Stamps = std::map<Path, std::optional<std::pair<std::filesystem::file_time_type, uintmax_t>>>;

    struct Followed {
        std::string role;
        Path path;
        std::function<Exhibit(const std::function<void(const Path&)>&)> read;
        Stamps when_read, last_seen;
        Exhibit exhibit;
        std::string problem;
        bool is_being_read = false;
    };

    static void read(Followed& file);
    void publish();

    Resources page_;
    std::vector<Followed> files_;

    mutable std::mutex mutex_;
    Resources published_;
};

}  // namespace packer
