#include "lib/decode/recipe_images.h"

#include "formats/extras/glb/bake/limits.h"
#include "lib/base/wording.h"
#include "lib/pixels/image_files.h"

namespace packer {

void draw_recipe_images(const LoadedFile& file, std::vector<Image>& images) {
    std::vector<std::pair<Image*, const pk_recipe*>> drawn;
    double steps = 0;
    for (Image& image : images) {
        if (image.item < 0) continue;
        const pk_recipe* recipe = file.scene().items[image.item].recipe;
        if (!recipe || recipe->kind != PK_TEXTURE)
            throw Error("the file is damaged: no texture draws one of its images");
        drawn.emplace_back(&image, recipe);
        steps += pk::glb::drawing_steps(*recipe);
    }
    if (steps > PK_MAX_RECIPE_STEPS) throw too_much_unpacking();
    for (const auto& [image, recipe] : drawn) {
        Bytes pixels(size_t{4} * recipe->width * recipe->height);
        pk_draw_texture(recipe, recipe->width, recipe->height, pixels.data());
        image->data = encode_png(pixels, int(recipe->width), int(recipe->height), 4);
        image->item = -1;
    }
}

Error too_much_unpacking() {
    return Error("unpacking its recipes would take more than the limit of " + with_commas(size_t(PK_MAX_RECIPE_STEPS)) +
                 " steps; give them smaller textures or patches, or shorter or coarser cloth and animation");
}

}  // namespace packer
