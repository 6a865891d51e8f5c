// Words for people. A program that prints no messages links none of them.
#include "formats/codec/stages.h"
#include "packer.h"

extern "C" const char* pk_status_text(pk_status status) {
    switch (status) {
        case PK_OK: return "no error";
        case PK_NOT_A_PK_FILE: return "not a .pk file";
        case PK_WRONG_VERSION: return "the file is of another format version";
        case PK_TRUNCATED: return "the file is cut short";
        case PK_DAMAGED: return "the file is damaged";
        case PK_MISSING_STAGE: return "the file uses a stage that this decoder lacks";
        case PK_NEEDS_ZSTD: return "the file needs zstd";
        case PK_OUT_OF_MEMORY: return "the memory is smaller than the file needs";
        case PK_BAD_ARGUMENT: return "an argument is out of range";
        case PK_TOO_LARGE: return "a GLB holds at most 4 GB";
        case PK_TOO_MUCH_WORK: return "its recipes would take too long";
    }
    return "unknown status";
}

extern "C" const char* pk_missing_stage(const pk_file* file) {
    using namespace pk;
    constexpr const char* profile_names[] = {"profile-min", "profile-raw", "profile-fast"};
    if (!((PK_PROFILES) >> file->profile & 1)) return profile_names[file->profile];
    for (uint32_t family = 0; family < family_count; family++) {
        for (uint32_t stage = 0; stage < 32; stage++) {
            if ((file->stages[family] & ~built_stages.masks[family]) >> stage & 1) return stage_name(family, stage);
        }
    }
    return !first_model_built && needs_first_model(*file) ? "first-model" : nullptr;
}
