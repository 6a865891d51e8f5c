// Geometry caches are coded last, as what the decoded meshes, skins and clips of a file still miss.
#pragma once

#include "lib/pack/judge.h"

namespace packer {

// One of an asset's caches. Lengths are in the asset's units.
struct CodedCache {
    Bytes bytes;  // none with --bones
    double error_asked = 0;
};

// Such as "19 joints reach 0.4 mm".
std::string describe_bones(const Asset& asset, double reached);
Error too_few_bones(const Asset& asset, double reached, double asked);

// `subject` is the asset in `file`, which has no caches yet. Throws TooFine if floats cannot hold the user's error.
std::vector<CodedCache> code_caches(const Asset& asset, const Target& target, const Division& division,
                                    const Corrections& corrections, const Verification& subject,
                                    const DecodedFile& file, const Encoding& encoding);

// Measures them in the finished file, where they are from `first_cache` on. Where one is too far off, this corrects the
// cause.
void judge_caches(const Asset& asset, const Target& target, std::span<const CodedCache> coded, uint32_t first_cache,
                  const Verification& subject, const LoadedFile& loaded, const DecodedFile& file, AssetResult& result,
                  Corrections& corrections);

}  // namespace packer
