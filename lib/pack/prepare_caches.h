// What becomes of an asset's baked motion before it is encoded.
#pragma once

#include "lib/pack/gather.h"

namespace packer {

// Takes the caches out of each asset's scene. It first gives the scene the joints that --bones asks for, or any that
// make its file smaller. Throws an Error if those of --bones cannot keep to the user's error.
void prepare_caches(Production& production, const Encoding& encoding, PackNotes& notes);

}  // namespace packer
