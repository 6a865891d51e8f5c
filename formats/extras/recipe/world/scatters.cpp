#include "formats/extras/recipe/scatter.h"

extern "C" const pk_instances* pk_scatters(const pk_recipe* recipe, uint32_t* count) {
    using namespace pk::recipe;
    const Loaded* loaded = loaded_as<pk::RecipeStage::copies>(recipe, PK_STREWN_MESH);
    *count = loaded ? loaded->strewn->count : 0;
    return loaded ? loaded->strewn->scatters : nullptr;
}
