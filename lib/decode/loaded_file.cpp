#include "lib/decode/loaded_file.h"

#include <fmt/core.h>
#include <zstd.h>

#include "formats/runtime/reader.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/decode/recipe_work.h"
#include "lib/decode/stage_list.h"

namespace packer {

void require_decodable(const pk_need& need) {
    if (need.kept + need.scratch <= max_decoded_bytes) return;
    throw Error(fmt::format("decoding would take more memory than the limit of {} GB", max_decoded_bytes >> 30));
}

pk_file open_file(ByteView bytes) {
    if (bytes.empty()) throw Error("the file is empty");
    if (is_lfs_pointer(bytes)) throw Error(lfs_pointer_cause);
    pk_file file = {};
    const pk_status status = pk_open(&file, bytes.data(), bytes.size(), ZSTD_decompress);
    if (status == PK_WRONG_VERSION) {
        throw Error(fmt::format("the file has format version {}, and this packer reads version {}: it is {}",
                                file.version, PK_FORMAT_VERSION,
                                file.version > PK_FORMAT_VERSION ? "from a newer packer" : "damaged"));
    }
    if (status == PK_MISSING_STAGE)
        throw Error("the file uses a stage that this packer lacks: it is from a newer packer");
    if (status != PK_OK) throw Error(pk_status_text(status));
    return file;
}

LoadedFile::LoadedFile(Bytes bytes, pk_meter* meter) : bytes_(std::move(bytes)), file_(open_file(bytes_)) {
    require_decodable(file_.need);
    const size_t size = file_.need.kept + file_.need.scratch;
    const Memory scratch(new (std::nothrow) uint8_t[file_.need.scratch]);
    const Memory& kept = memory_.emplace_back(new (std::nothrow) uint8_t[file_.need.kept]);
    if (!scratch || !kept)
        throw Error(fmt::format("decoding takes {} MB of memory, and there is not that much", size >> 20));
    const pk_memory memory = {kept.get(), file_.need.kept, scratch.get(), file_.need.scratch};
    pk_meter unlimited = {};  // with a meter, a file from packer 0.1 may take more work than it declares
    if (stages_of(file_).has(pk::RecipeStage::recipes)) {
        require_finite_work(loading_work_of(file_, memory));
        if (!meter) meter = &unlimited;
    }
    file_.meter = meter;
    const pk_status status = pk_load(&file_, &memory, &scene_);
    file_.meter = nullptr;
    if (status != PK_OK) throw Error(pk_status_text(status));
}

LoadedFile::LoadedFile(Bytes bytes, std::vector<Memory> memory, const pk_scene& scene)
    : bytes_(std::move(bytes)), file_(open_file(bytes_)), memory_(std::move(memory)), scene_(&scene) {}

}  // namespace packer
