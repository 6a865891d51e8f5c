#include "lib/import/common/zip_archive.h"

#include <zip.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "lib/base/uri.h"
#include "lib/import/common/input_limits.h"

namespace packer {
namespace {

zip* open_archive(ByteView bytes) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
    if (zip* archive = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr) return archive;
    const std::string reason = lower_case(zip_error_strerror(&error));
    zip_error_fini(&error);
    zip_source_free(source);
    throw Error("it is not a whole ZIP archive: " + reason);
}

// What all spellings of a path have in common. Writers differ on whether the archive's own names are escaped.
std::string path_key(std::string_view path, const Path& folder = {}) {
    const Path plain = path_in_model(percent_decoded(std::string(path)));
    return lower_case(("/" / folder / plain).lexically_normal().generic_string());
}

}  // namespace

ZipArchive::ZipArchive(Bytes bytes) : bytes_(std::move(bytes)), archive_(open_archive(bytes_), zip_discard) {
    for (zip_int64_t file = 0; file < zip_get_num_entries(archive_.get(), 0); file++) {
        const char* name = zip_get_name(archive_.get(), file, ZIP_FL_ENC_GUESS);
        files_by_key_.try_emplace(path_key(names_.emplace_back(name ? name : "")), file);
    }
}

std::optional<size_t> ZipArchive::find(std::string_view uri, const std::string& referrer) const {
    const auto found = files_by_key_.find(path_key(uri, Path(path_key(referrer)).parent_path()));
    return found == files_by_key_.end() ? std::nullopt : std::optional(found->second);
}

Bytes ZipArchive::read(size_t file) {
    const auto failure = [&](const std::string& cause) { return Error(in_quotes(names_[file]) + " in it: " + cause); };
    zip_stat_t declared;
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(zip_fopen_index(archive_.get(), file, 0),
                                                                   zip_fclose);
    if (!stream || zip_stat_index(archive_.get(), file, 0, &declared) != 0) {
        throw failure(lower_case(zip_strerror(archive_.get())));
    }
    if (!limits::file_size.allows(double(declared.size))) throw failure(limits::file_size.cause());
    if (!limits::decoded_size.allows(bytes_read_ += double(declared.size))) throw failure(limits::decoded_size.cause());

    // Memory follows the data, as the declared size may be false.
    Bytes bytes, block(1 << 16);
    while (const zip_int64_t length = zip_fread(stream.get(), block.data(), block.size())) {
        if (length < 0) throw failure("it is damaged: " + lower_case(zip_file_strerror(stream.get())));
        if (bytes.size() + length > declared.size) throw failure("it is longer than the archive says");
        append(bytes, ByteView(block).first(length));
    }
    return bytes;
}

}  // namespace packer
