// glTF 2.0, through the runtime's writer: a .glb with everything in it, or a .gltf with its buffer and images beside
// it.
#pragma once

#include "formats/extras/glb/document/source.h"
#include "lib/export/export.h"

namespace packer {

// The last of the files is a GLB, whatever `path` ends in; if that is not .glb, it refers to its images. `images` take
// the place of the scene's own.
Exported export_glb(pk::glb::Source source, const std::vector<Image>& images, const Path& path);

// Adds it to the warnings, or to what is not stored.
void tell_of(const pk_glb_note& note, Exported& exported);

// Makes a .gltf and its .bin of that GLB.
void split_glb(Exported& exported, const std::vector<Image>& images, bool indents);

// The text of a GLB, and the bytes of its buffer.
struct GlbChunks {
    ByteView json, buffer;
};
GlbChunks chunks_of(ByteView glb);

}  // namespace packer
