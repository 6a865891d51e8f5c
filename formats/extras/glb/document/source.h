// What a GLB is written from. The tool also fills one in for scenes that were never packed.
#pragma once

#include "packer_glb.h"

namespace pk::glb {

struct Source {
    const pk_file& file;
    const pk_scene& scene;
    pk_glb_options options;
    pk_track (*describe_track)(const pk_clip*, uint32_t) = pk_clip_track;
    void (*read_keys)(const pk_clip*, uint32_t, float*, float*) = pk_read_keys;
};

pk_need need_of(const Source& source);
pk_status write(const Source& source, const pk_memory& memory, pk_glb& glb);

}  // namespace pk::glb
