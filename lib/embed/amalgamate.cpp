#include "lib/embed/amalgamate.h"

#include <algorithm>
#include <set>

#include "lib/base/error.h"
#include "lib/embed/runtime_sources.h"

namespace packer {
namespace {

constexpr std::string_view public_folder = "formats/include/", glb_folder = "formats/extras/glb/";
constexpr std::string_view ragdoll_folder = "formats/extras/pose/ragdoll/";

// What formats/embed/specialised.h takes the place of.
constexpr std::string_view container_files[] = {"formats/runtime/load.cpp", "formats/runtime/needs_zstd.cpp",
                                                "formats/runtime/open.cpp", "formats/runtime/tasks.cpp"};

// Public headers are included by their names alone.
const SourceFile& find_runtime_source(std::string_view name) {
    const std::string public_path = std::string(public_folder) + std::string(name);
    for (const SourceFile& file : runtime_sources()) {
        if (file.path == name || file.path == public_path) return file;
    }
    throw Error("the runtime in this build of packer lacks " + std::string(name));
}

class Paster {
public:
    // The text of a file, with each file that it includes in place of the #include. Empty the second time.
    std::string paste(const SourceFile& file) {
        constexpr std::string_view include = "#include \"";
        std::string text;
        if (!pasted_.insert(file.path).second) return text;
        for (std::string_view rest = file.text; !rest.empty();) {
            const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
            rest.remove_prefix(line.size());
            if (line.starts_with(include)) {
                const std::string_view name = line.substr(include.size());
                text += paste(find_runtime_source(name.substr(0, name.find('"'))));
            } else if (!line.starts_with("#pragma once")) {
                text += line;
            }
        }
        return text;
    }

private:
    std::set<std::string_view> pasted_;
};

// A part that a build may leave out, so what follows it cannot count on its text.
std::string paste_folder(Paster paster, std::string_view folder) {
    std::string text;
    for (const SourceFile& file : runtime_sources()) {
        if (file.path.starts_with(folder)) text += "\n" + paster.paste(file);
    }
    return text;
}

}  // namespace

Amalgam amalgamate_runtime() {
    Paster paster;
    Amalgam amalgam;
    for (const SourceFile& file : runtime_sources()) {
        const bool needs_library = file.path.ends_with("packer_zstd.h");
        if (file.path.starts_with(public_folder) && !needs_library) amalgam.interface += paster.paste(file) + "\n";
    }
    amalgam.implementation = paster.paste(find_runtime_source("formats/embed/one_unit.h"));
    for (const SourceFile& file : runtime_sources()) {
        if (!file.path.ends_with(".cpp") || file.path.starts_with(glb_folder) || file.path.starts_with(ragdoll_folder))
            continue;
        if (std::ranges::count(container_files, file.path) == 0) amalgam.implementation += "\n" + paster.paste(file);
    }
    amalgam.implementation += paster.paste(find_runtime_source("formats/runtime/read_scene.h"));
    amalgam.glb_writer = paste_folder(paster, glb_folder);
    amalgam.ragdolls = paste_folder(paster, ragdoll_folder);
    amalgam.specialised_container = Paster(paster).paste(find_runtime_source("formats/embed/specialised.h"));
    for (const std::string_view path : container_files)
        amalgam.general_container += "\n" + paster.paste(find_runtime_source(path));
    return amalgam;
}

}  // namespace packer
