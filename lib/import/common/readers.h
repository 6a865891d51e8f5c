// One reader for each format. Each gives a scene in the file's own units and axes, which import_file then checks.
#pragma once

#include "lib/import/common/source.h"

namespace packer {

Scene read_obj(Bytes bytes, Source& source);
Scene read_ply(Bytes bytes, Source& source);
Scene read_stl(Bytes bytes, Source& source);
Scene read_bvh(Bytes bytes, Source& source);
Scene read_3mf(Bytes bytes, Source& source);

// These scenes are in metres with Y up. Collada is both .dae and .zae.
Scene read_fbx(Bytes bytes, Source& source);
Scene read_collada(Bytes bytes, Source& source);

// Both .gltf and .glb. Gives nothing for glTF 1, which is another format in all but name.
std::optional<Scene> read_gltf(Bytes bytes, Source& source);

// Adds the clip of the geometry cache that the options name to a scene that one of the above gave.
void add_cache(Scene& scene, Source& source);

// Binary STL has no mark. This tells whether a file is as long as its count of facets says.
bool has_binary_stl_length(ByteView bytes);

}  // namespace packer
