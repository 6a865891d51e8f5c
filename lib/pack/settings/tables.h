// The options of each part of the library. Each table refers to its argument, which must outlive it.
#pragma once

#include "lib/anim/options.h"
#include "lib/container/item.h"
#include "lib/image/image_folder.h"
#include "lib/image/options.h"
#include "lib/import/import.h"
#include "lib/mesh/prepare/options.h"
#include "lib/pack/settings/option.h"
#include "lib/reduce/reduce.h"

namespace packer {

Option jobs_option(unsigned& jobs);
Options import_table(ImportOptions& options);
Options cache_source_table(ImportOptions& options, bool& as_cache);  // --cache, --fps and --as-cache
Options encoding_table(Encoding& encoding);

// --keep and --drop, in either order: what is dropped is not kept.
Options keep_table(KeepSet& keep, const std::string& words);

constexpr int precision_rivals = 1;

Options precision_table(MeshOptions& options);  // --bits, --error, --detail and --grid
Options attribute_table(MeshOptions& options);  // --part, and the precision of all but positions
Options mesh_table(MeshOptions& options);       // both, with --keep and --drop
Options reduction_table(Reductions& reductions);

Options image_table(ImageOptions& options);
Option image_folder_option(std::optional<ImageFolder>& folder);  // its `packed` is left to the caller

Options clip_table(AnimOptions& options);  // all of the next but --error, --keep and --drop
Options anim_table(AnimOptions& options);

constexpr const char* mesh_keep_words =
    "position,normal,tangent,uv0,uv1,color,skin,morph,custom,nodes,names,materials,images,extras,order";

}  // namespace packer
