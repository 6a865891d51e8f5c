#include "lib/pack/names.h"

#include "lib/base/text.h"

namespace packer {
namespace {

// The names that an input might have, shortest first: "hero", "red/hero" and so on, and then "hero.glb" and so on.
std::vector<std::string> possible_names(const Path& given) {
    const Path path = given.lexically_normal(), folder = path.parent_path().relative_path();
    std::vector<std::string> names;
    for (Path name : {path.stem(), path.filename()}) {
        names.push_back(to_utf8(name.generic_string()));
        for (auto part = folder.end(); part != folder.begin();) {
            name = *--part / name;
            names.push_back(to_utf8(name.generic_string()));
        }
    }
    return names;
}

}  // namespace

void name_lone_items(std::vector<Asset>& assets) {
    std::map<std::string, int> clips_of_name;
    for (const Asset& asset : assets) {
        for (const Clip& clip : asset.scene.clips) clips_of_name[clip.name]++;
    }
    for (Asset& asset : assets) {
        Scene& scene = asset.scene;
        const std::string& given = asset.options.name;
        const auto name = [&](std::string& own, bool telling) {
            if (!given.empty()) own = given;
            if (given.empty() && !telling && assets.size() > 1) own = to_utf8(asset.path.stem().string());
        };
        if (scene.clips.size() == 1)
            name(scene.clips[0].name, !scene.clips[0].name.empty() && clips_of_name[scene.clips[0].name] == 1);
        if (scene.meshes.size() == 1 && !asset.recipe_items) name(scene.meshes[0].name, !scene.meshes[0].name.empty());
        if (!given.empty() && scene.clips.size() != 1 && scene.meshes.size() != 1)
            throw Error(asset.path, "`name` needs a file with one clip or one mesh");
    }
}

std::vector<std::string> name_inputs(const std::vector<Asset>& assets) {
    if (assets.size() < 2) return {};
    std::map<std::string, std::set<Path>> bearers;
    for (const Asset& asset : assets) {
        for (const std::string& name : possible_names(asset.path)) bearers[name].insert(asset.path.lexically_normal());
    }
    std::vector<std::string> names;
    for (const Asset& asset : assets) {
        const std::vector<std::string> possible = possible_names(asset.path);
        const auto own =
            std::ranges::find_if(possible, [&](const std::string& name) { return bearers[name].size() == 1; });
        const std::string& name = own == possible.end() ? possible.front() : *own;
        names.push_back(asset.options.mesh.keep.has(Kept::names) ? name : "");
    }
    return names;
}

}  // namespace packer
