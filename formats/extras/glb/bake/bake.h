// Motion that glTF lacks, as morph targets and channels.
#pragma once

#include "formats/extras/glb/bake/limits.h"
#include "formats/extras/glb/document/accessors.h"

namespace pk::glb {

// The work that recipes may take, in the steps of PK_MAX_RECIPE_STEPS. Past it, the document fails.
class Allowance {
public:
    explicit Allowance(Document& document) : document_(document) {}

    bool has(double steps) const {
        if (!(spent_ + steps <= PK_MAX_RECIPE_STEPS)) document_.fail(PK_TOO_MUCH_WORK);
        return document_.status == PK_OK;
    }
    bool spend(double steps) {
        spent_ += steps;
        return has(0);
    }

private:
    Document& document_;
    double spent_ = 0;
};

inline bool is_of_kind(const pk_item* item, pk_recipe_kind kind) {
    return item && item->recipe && item->recipe->kind == kind;
}

// Each kind says what baking it will cost, and then bakes it. Fast animation takes more, which shows only on the way.
double least_animation_steps(const pk_recipe& animated);
void bake_animation(Document& document, Shape& shape, Allowance& allowance);

double cloth_steps(Document& document, const Shape& shape);
void bake_cloth(Document& document, Shape& shape);

void bake_camera(Document& document, const pk_item& item);

// It comes before all else, so that scattered copies move as their mesh does.
void bake_worlds(Document& document, const Extent& extent, Allowance& allowance);

// False if they would take too long, which it finds out before any of that work.
bool bake_recipes(Document& document, const Extent& extent);
void bake_caches(Document& document);

// The layout of a frame of the item's mesh, before there is any.
Flipbook empty_flipbook(const pk_item& item);

// Null if there is no room for the normals, as the mesh has none.
inline float* normals_in(const Flipbook& frames, float* frame) {
    return frames.normals ? frame + frames.normals : nullptr;
}

// Turns the vertices of a frame into offsets from the mesh at rest.
void subtract_rest(const pk_mesh& mesh, const Flipbook& frames, float* frame);

Animation& add_animation(Document& document, const char* name);

// Gives the animation a channel of weights for each node that shows the shape.
void play_frames(Document& document, Animation& animation, const Shape& shape, uint32_t input, uint32_t output);

uint32_t add_even_times(Document& document, const EvenTimes& times);

}  // namespace pk::glb
