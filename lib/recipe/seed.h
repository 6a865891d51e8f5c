// A mesh from a file, or a part of one, that a recipe grows from. The mesh codec stores it.
#pragma once

#include "lib/recipe/compile.h"
#include "lib/recipe/statements.h"

namespace packer::recipe {

// A primitive in world space, and the names of the joints that its weights refer to.
struct SeedPart {
    Primitive primitive;
    std::vector<std::string> joints;
};

// The primitives whose node, mesh, group or material matches the option `part`; all, without it.
std::vector<SeedPart> select_part(const Scene& scene, const Arguments& arguments);

Outline outline_of(const std::vector<SeedPart>& parts);

class Seed {
public:
    // Reads the file that a `seed` statement names, and adds the materials that it keeps to the draft's.
    Seed(Draft& draft, const Arguments& arguments);

    Needs needs() const;
    bool is_strands() const { return !parts_[0].primitive.has_polygons(); }
    bool has_weights() const;
    bool is_free() const { return !options_.bits && !options_.error; }  // to take any precision
    Outline outline() const { return outline_of(parts_); }

    // With its weights for the joints of `rig`, or without any if that is null.
    const PackedSeed& encode(const Rig* rig, const RecipeOptions& options);

    // Whether `rig` has all the joints that its weights refer to.
    bool suits(const Rig& rig) const;

private:
    bool keeps(Semantic semantic, Kept kept) const;
    void take_materials(Draft& draft, const Scene& source);

    Place place_;
    std::vector<SeedPart> parts_;
    MeshOptions options_;
    size_t material_count_ = 0;
    std::map<const Rig*, PackedSeed> encodings_;
};

}  // namespace packer::recipe
