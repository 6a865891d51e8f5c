#include <fmt/core.h>

#include <algorithm>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/image/image_folder.h"
#include "lib/recipe/compile.h"
#include "lib/report/inspection_json.h"
#include "lib/view/exhibit.h"

namespace packer {
namespace {

std::string as_argument(const Path& path) {
    const std::string text = path.string();
    return text.find_first_of(" '&()<>;#") == std::string::npos ? text : '"' + text + '"';
}

std::string how_to_pack(const Path& model) {
    const std::string source = as_argument(model), packed = as_argument(Path(model).replace_extension(".pk"));
    return fmt::format("it is not packed yet. Run `packer pack {0} -o {1}`, then `packer view {1}{2}`", source, packed,
                       is_recipe(model) ? "" : " --against " + source);
}

void require_whole_pk(const Path& name, ByteView bytes) {
    pk_file file = {};
    const pk_status status = pk_open(&file, bytes.data(), bytes.size(), nullptr);
    if (status == PK_NOT_A_PK_FILE && (is_importable(name) || is_recipe(name))) throw Error(name, how_to_pack(name));
    if (bytes.empty()) throw Error(name, "the file is empty. Copy or pack it again");
    if (status == PK_TRUNCATED || status == PK_DAMAGED)
        throw Error(name, fmt::format("{}. Copy or pack it again", pk_status_text(status)));
    if (status == PK_NOT_A_PK_FILE && !is_lfs_pointer(bytes))
        throw Error(name, "not a .pk file. Choose one that `packer pack` wrote");
}

// The loader adds an image's path to this. It is so deep that no such path leads out of it.
std::string address_of_images(const std::vector<Image>& images) {
    std::ptrdiff_t depth = 0;
    for (const Image& image : images) {
        const Path path = image.uri;
        if (image.stored_apart) depth = std::max(depth, std::count(path.begin(), path.end(), ".."));
    }
    std::string address = "/images/";
    while (depth-- > 0) address += "-/";
    return address;
}

std::vector<Image> images_of(Bytes bytes) {
    const LoadedFile file(std::move(bytes));
    std::vector<Image> images;
    for (uint32_t index = 0; index < file.scene().image_count; index++) images.push_back(unpack_image(file, index));
    return images;
}

}  // namespace

ViewJson describe_packed(const Path& name, const Bytes& bytes) {
    require_whole_pk(name, bytes);
    ViewJson description = inspection_json(about_file(name, [&] { return inspect_pk(bytes); }), 1);
    description["name"] = name.filename().string();
    return description;
}

Exhibit exhibit_packed(const Path& path, const std::function<void(const Path&)>& heard) {
    Bytes bytes = read_file(path);
    Exhibit exhibit{describe_packed(path, bytes)};
    ViewJson& listed = exhibit.description["images"];
    const bool has_paths = std::ranges::any_of(listed, [](const ViewJson& image) { return image.contains("uri"); });
    const std::vector<Image> images = has_paths ? images_of(bytes) : std::vector<Image>();
    const std::string folder = address_of_images(images);
    for (size_t index = 0; index < images.size(); index++) {
        if (!images[index].stored_apart) continue;
        heard(path.parent_path() / images[index].uri);
        try {
            std::vector<Image> one = {images[index]};
            read_apart(one, path);  // which takes no file but the very image
            listed[index]["bytes_apart"] = one[0].data.size();
            const Path address = Path(folder + images[index].uri).lexically_normal();
            exhibit.resources[address.generic_string()] = binary_resource(std::move(one[0].data));
        } catch (const Error&) {
            listed[index]["bytes_apart"] = 0;
        }
    }
    exhibit.description["image_folder"] = folder;
    exhibit.description["url"] = add_by_contents(exhibit.resources, std::move(bytes), ".pk");
    return exhibit;
}

}  // namespace packer
