// pk_open: the file's header and the chain of its blocks.
#include "formats/runtime/block.h"

namespace pk {
namespace {

pk_status check_signature(const uint8_t* bytes, size_t size, pk_file& file) {
    for (size_t i = 0; i < sizeof magic && i < size; i++) {
        if (bytes[i] != magic[i]) return PK_NOT_A_PK_FILE;
    }
    if (size <= flags_offset) return PK_TRUNCATED;
    file.version = bytes[version_offset];
    return file.version == PK_FORMAT_VERSION ? PK_OK : PK_WRONG_VERSION;
}

// Finds the end of the blocks, and adds up their memory.
pk_status walk_blocks(pk_file& file) {
    constexpr size_t largest_need = ~size_t(0) / 2;
    Block block = {};
    file.images = file.blocks;
    do {
        const pk_status status = read_block(file.images, file.end, block);
        if (status != PK_OK) return status;
        if (file.images == file.blocks) file.scene_need = block.need;
        file.need.kept += block.need.kept;
        if (block.need.scratch > file.need.scratch) file.need.scratch = block.need.scratch;
        if (!trusted && file.need.kept > largest_need) return PK_OUT_OF_MEMORY;
        file.images = block.payload.end;
    } while (block.more);
    return PK_OK;
}

pk_status check_contents(const uint8_t* bytes, const pk_file& file, uint32_t image_bytes) {
    const size_t left = size_t(file.end - file.images);
    if (left < image_bytes) return PK_TRUNCATED;
    const uint32_t stored = bytes[checksum_offset] | uint32_t(bytes[checksum_offset + 1]) << 8;
    if (left > image_bytes || stored != checksum(bytes + flags_offset, file.end)) return PK_DAMAGED;
    if (file.profile > PK_FAST || bytes[flags_offset] >> (profile_bits + family_count)) return PK_DAMAGED;
    uint32_t missing = ~uint32_t(PK_PROFILES) >> file.profile & 1;
    for (uint32_t family = 0; family < family_count; family++)
        missing |= file.stages[family] & ~built_stages.masks[family];
    return missing || (!first_model_built && needs_first_model(file)) ? PK_MISSING_STAGE : PK_OK;
}

}  // namespace
}  // namespace pk

extern "C" pk_status pk_open(pk_file* file, const void* bytes, size_t size, pk_zstd zstd) {
    using namespace pk;
    const uint8_t* first = static_cast<const uint8_t*>(bytes);
    *file = {};
    file->version = PK_FORMAT_VERSION;
    pk_status status = trusted ? PK_OK : check_signature(first, size, *file);
    if (status != PK_OK) return status;

    const uint32_t flags = first[flags_offset];
    ByteSpan header = {first + flags_offset + 1, first + size};
    bool cut = false;
    for (uint32_t family = 0; family < family_count; family++) {
        if (flags >> (profile_bits + family) & 1) file->stages[family] = read_varint(header, cut);
    }
    const bool has_images =
        (!trusted || built<SceneStage::images>)&&file->stages[0] >> uint32_t(SceneStage::images) & 1;
    const uint32_t image_bytes = has_images ? read_varint(header, cut) : 0;
    file->profile = pk_profile(flags & ((1 << profile_bits) - 1));
    file->blocks = header.next;
    file->end = header.end;
    file->zstd = zstd;
    status = cut ? PK_TRUNCATED : walk_blocks(*file);
    return trusted || status != PK_OK ? status : check_contents(first, *file, image_bytes);
}
