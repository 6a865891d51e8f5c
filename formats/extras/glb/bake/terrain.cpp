// A terrain's patch as a mesh. glTF multiplies a vertex's colour by one texture, and cannot add up four. So each
// triangle takes the pattern of its heaviest layer, and its vertices the colours that give it the right mean. That is
// exact where one layer has all the weight, and leaves no step in brightness where the pattern changes.
#include "formats/extras/glb/bake/ground_colors.h"
#include "formats/extras/glb/bake/worlds.h"
#include "formats/extras/glb/document/png.h"

namespace pk::glb {
namespace {

uint8_t srgb_level_of(uint32_t linear_level) {
    const float linear = float(int32_t(linear_level)) / 255;
    const float level = linear_level == 0 ? 0 : 1.055f * exponential(logarithm(linear) / 2.4f) - 0.055f;
    return uint8_t(round_down(255 * level + 0.5f));
}

// Returns its index among the document's images, or -1 if there is no room.
int32_t add_pattern_image(Document& document, Arena work, const pk_recipe& patterns, const uint8_t* first_level) {
    const size_t count = size_t(patterns.width) * patterns.height;
    const uint32_t size = PngWriter<1>::size_for(patterns.width, patterns.height);
    uint8_t *greys = work.take<uint8_t>(count), *file = take_bytes(document, size);
    if (!greys || !file) return -1;
    uint8_t curve[256];
    for (uint32_t level = 0; level < 256; level++) curve[level] = srgb_level_of(level);
    for (size_t pixel = 0; pixel < count; pixel++) greys[pixel] = curve[first_level[PK_TERRAIN_LAYERS * pixel]];
    PngWriter<1>(file).write(greys, patterns.width, patterns.height);
    const uint32_t index = document.scene.image_count + document.made_image_count++;
    document.images[index] = {-1, PK_PNG, add_view(document, file, size)};
    return int32_t(index);
}

class GroundMaker {
public:
    // `pixels` are those of the patterns, or null.
    GroundMaker(Document& document, const Arena& work, const Patch& patch, const pk_recipe* patterns,
                const uint8_t* pixels)
        : document_(document),
          work_(work),
          patch_(patch),
          patterns_(patterns),
          pixels_(pixels),
          colors_(patch.terrain(), pixels, patterns ? patterns->width * patterns->height : 0),
          vertices_(work_.take<pk_terrain_vertex>(patch.vertex_count())),
          numbers_(work_.take<uint32_t>(patch.vertex_count())),
          layers_(work_.take<uint8_t>(patch.triangle_count())) {}

    // Returns the shape, or -1 if there is no room.
    int32_t make(const char* name) {
        pk_primitive* primitives = document_.tables.take<pk_primitive>(PK_TERRAIN_LAYERS);
        if (!vertices_ || !numbers_ || !layers_ || !primitives) return -1;
        for (uint32_t vertex = 0; vertex < patch_.vertex_count(); vertex++) vertices_[vertex] = patch_.vertex(vertex);
        uint32_t triangle_counts[PK_TERRAIN_LAYERS] = {}, count = 0;
        for (uint32_t triangle = 0; triangle < patch_.triangle_count(); triangle++)
            triangle_counts[layers_[triangle] = patterns_ ? heaviest_layer(triangle) : 0]++;
        for (uint32_t layer = 0; layer < PK_TERRAIN_LAYERS; layer++) {
            if (triangle_counts[layer] > 0 && !make_layer(layer, triangle_counts[layer], primitives[count++]))
                return -1;
        }
        return add_made_shape(document_, name, primitives, count);
    }

private:
    static constexpr uint32_t unused = ~0u;

    uint8_t heaviest_layer(uint32_t triangle) const {
        uint32_t corners[3];
        patch_.triangle(triangle, corners);
        float sums[PK_TERRAIN_LAYERS] = {};
        uint8_t heaviest = 0;
        for (uint8_t layer = 0; layer < PK_TERRAIN_LAYERS; layer++) {
            for (const uint32_t vertex : corners) sums[layer] += vertices_[vertex].weights[layer];
            if (sums[layer] > sums[heaviest]) heaviest = layer;
        }
        return heaviest;
    }

    // Numbers the layer's vertices as its triangles meet them, and returns how many it has.
    uint32_t write_indices(uint32_t layer, uint32_t* indices) {
        for (uint32_t& number : Span(numbers_, patch_.vertex_count())) number = unused;
        uint32_t count = 0;
        for (uint32_t triangle = 0; triangle < patch_.triangle_count(); triangle++) {
            if (layers_[triangle] != layer) continue;
            uint32_t corners[3];
            patch_.triangle(triangle, corners);
            for (const uint32_t vertex : corners) {
                if (numbers_[vertex] == unused) numbers_[vertex] = count++;
                *indices++ = numbers_[vertex];
            }
        }
        return count;
    }

    // Null if there is no room. The last has the UVs.
    const pk_attribute* make_attributes(uint32_t layer, size_t count) {
        pk_attribute* attributes = document_.tables.take<pk_attribute>(4);
        float* positions = document_.tables.take<float>(uint64_t(11) * count);
        if (!attributes || !positions) return nullptr;
        float *normals = positions + 3 * count, *colors = normals + 3 * count, *uvs = colors + 3 * count;
        const float mean = greatest(colors_.mean(layer), 1e-6f);
        for (uint32_t vertex = 0; vertex < patch_.vertex_count(); vertex++) {
            if (numbers_[vertex] == unused) continue;
            const pk_terrain_vertex& ground = vertices_[vertex];
            const size_t row = numbers_[vertex];
            for (uint32_t i = 0; i < 3; i++) {
                positions[3 * row + i] = ground.position[i];
                normals[3 * row + i] = ground.normal[i];
                colors[3 * row + i] = clamped(colors_.at(ground, i) / mean, 0.0f, 1.0f);
            }
            for (size_t i = 0; i < 2; i++) uvs[2 * row + i] = ground.position[2 * i] / patch_.terrain().tile;
        }
        attributes[0] = float_attribute(positions, PK_POSITION, 3);
        attributes[1] = float_attribute(normals, PK_NORMAL, 3);
        attributes[2] = float_attribute(colors, PK_COLOR, 3);
        attributes[3] = float_attribute(uvs, PK_UV, 2);
        return attributes;
    }

    bool make_layer(uint32_t layer, uint32_t triangle_count, pk_primitive& primitive) {
        constexpr uint32_t mirrored_repeat = 33648;
        uint32_t* indices = document_.tables.take<uint32_t>(uint64_t(3) * triangle_count);
        if (!indices) return false;
        const uint32_t vertex_count = write_indices(layer, indices);
        const pk_attribute* attributes = make_attributes(layer, vertex_count);
        primitive = triangles_of(attributes, patterns_ ? 4 : 3, vertex_count, indices, triangle_count,
                                 document_.material_count());
        pk_material& material = add_made_material(document_);
        material.double_sided = 1;  // past a patch's edge, one sees under its hills
        if (patterns_) {
            const int32_t image = add_pattern_image(document_, work_, *patterns_, pixels_ + layer);
            material.textures = document_.tables.take<pk_texture>(
                1, {"", PK_BASE_COLOR_MAP, image, 0, mirrored_repeat, mirrored_repeat, 0, 0, 1});
            material.texture_count = material.textures != nullptr;
        }
        return attributes != nullptr;
    }

    Document& document_;
    Arena work_;
    const Patch& patch_;
    const pk_recipe* patterns_;
    const uint8_t* pixels_;
    const GroundColors colors_;
    pk_terrain_vertex* vertices_;
    uint32_t* numbers_;  // of each vertex, in the layer at hand
    uint8_t* layers_;    // of each triangle
};

int32_t add_ground(Document& document, const char* name, const Patch& patch, Allowance& allowance) {
    const pk_recipe* patterns = built<RecipeStage::textures> ? patterns_of(document.scene, patch.terrain()) : nullptr;
    if (!allowance.spend(patch.steps() + (patterns ? 2 * drawing_steps(*patterns) : 0))) return -1;
    Arena work = document.work;
    uint8_t* pixels = patterns ? work.take<uint8_t>(uint64_t(4) * patterns->width * patterns->height) : nullptr;
    if (patterns && (!pixels || pk_draw_texture(patterns, patterns->width, patterns->height, pixels) != PK_OK))
        return -1;
    return GroundMaker(document, work, patch, patterns, pixels).make(name);
}

void add_patch_copies(Document& document, int32_t ground, const Patch& patch, uint32_t scatter, Allowance& allowance) {
    const uint32_t item = patch.terrain().scatters[scatter].item, most = most_copies_of(document.source, item);
    Arena work = document.work;
    pk_transform* room = work.take<pk_transform>(patch.room_for_copies(scatter, most));
    if (!room) return;
    const uint32_t count = patch.find_copies(scatter, most, room), kept = least(count, most);
    if (kept < count || patch.site_count(scatter) == 0)
        document.note(PK_GLB_FEWER_COPIES, document.scene.items[item].name, float(int32_t(kept)));
    add_copies(document, ground, {room, kept, item}, allowance);
}

}  // namespace

void bake_terrain(Document& document, uint32_t item, Allowance& allowance) {
    const char* name = document.scene.items[item].name;
    const Patch patch(*document.scene.items[item].recipe, document.source.options);
    if (!patch.exists()) return document.fail(PK_BAD_ARGUMENT);
    const int32_t shape = add_ground(document, name, patch, allowance);
    if (shape < 0) return;
    document.shape_of_item[item] = shape;
    if (patch.level() > 0) document.note(PK_GLB_COARSER_GROUND, name, patch.cell());

    Place& place = add_place(document);
    place.name = *name ? name : "terrain";
    place.shape = shape;
    for (uint32_t scatter = 0; built<RecipeStage::copies> && scatter < patch.terrain().scatter_count; scatter++)
        add_patch_copies(document, place.holder, patch, scatter, allowance);
}

}  // namespace pk::glb
