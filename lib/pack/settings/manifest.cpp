#include "lib/pack/settings/manifest.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "lib/base/system.h"
#include "lib/base/text.h"

namespace packer {
namespace {

struct Manifest {
    struct Input {
        Path path;
        Layer own;
        std::string place;
    };

    Layer top;
    std::vector<Input> inputs;
};

std::string place_of(const toml::source_region& region) {
    return fmt::format("{}:{}", region.begin.line, region.begin.column);
}

// In the order of the file, which decides between two globs.
std::vector<std::pair<std::string, const toml::node*>> entries_of(const toml::table& table) {
    std::vector<std::pair<std::string, const toml::node*>> entries;
    for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
    std::ranges::sort(entries,
                      [](const auto& a, const auto& b) { return a.second->source().begin < b.second->source().begin; });
    return entries;
}

class ManifestReader {
public:
    explicit ManifestReader(Path file) : file_(std::move(file)) {}

    Manifest read() const {
        Manifest manifest;
        const toml::table top = parse();
        for (const auto& [key, node] : entries_of(top)) {
            if (key != "input") {
                add_settings(key, *node, manifest.top);
            } else if (const toml::array* inputs = node->as_array()) {
                for (const toml::node& input : *inputs) manifest.inputs.push_back(read_input(input));
            } else {
                manifest.inputs.push_back(read_input(*node));
            }
        }
        if (manifest.inputs.empty()) throw Error(file_, "the manifest has no [[input]]");
        return manifest;
    }

private:
    toml::table parse() const {
        try {
            return toml::parse(read_text(file_));
        } catch (const toml::parse_error& error) {
            throw Error(file_, place_of(error.source()), std::string(error.description()));
        }
    }

    std::string word_of(const toml::node& node) const {
        if (node.is_string()) return node.ref<std::string>();
        if (node.is_boolean()) return node.ref<bool>() ? "true" : "false";
        if (node.is_integer()) return std::to_string(node.ref<int64_t>());
        if (node.is_floating_point()) return fmt::format("{}", node.ref<double>());
        throw Error(file_, place_of(node.source()), "expected a string, a number, true or false");
    }

    // An array repeats its option, and so does a table, as KEY=VALUE.
    void add_settings(std::string key, const toml::node& node, Layer& layer) const {
        std::ranges::replace(key, '_', '-');
        const auto add = [&](const std::string& value, const toml::node& at) {
            layer.push_back({"--" + key, value, file_, place_of(at.source())});
        };
        if (key == "allow-outside")
            throw Error(file_, place_of(node.source()), "only the command line can give --allow-outside");
        if (key == "image-folder" || key == "cache") {
            add(path_of(node).string(), node);
        } else if (const toml::array* array = node.as_array()) {
            for (const toml::node& element : *array) add(word_of(element), element);
        } else if (const toml::table* table = node.as_table()) {
            for (const auto& [name, value] : entries_of(*table)) add(name + "=" + word_of(*value), *value);
        } else {
            add(word_of(node), node);
        }
    }

    Path path_of(const toml::node& node) const {
        std::string text = word_of(node);
        std::ranges::replace(text, '\\', '/');
        return (file_.parent_path() / text).lexically_normal();
    }

    Manifest::Input read_input(const toml::node& node) const {
        Manifest::Input input{.place = place_of(node.source())};
        if (node.is_string()) return {path_of(node), {}, input.place};
        if (!node.is_table() || !node.as_table()->contains("path"))
            throw Error(file_, input.place, "an input needs a `path`");
        for (const auto& [key, value] : entries_of(*node.as_table())) {
            if (key == "path") {
                input.path = path_of(*value);
            } else {
                add_settings(key, *value, input.own);
            }
        }
        return input;
    }

    Path file_;
};

bool is_inside(const Path& path, const Path& folder) {
    const Path relative = resolved_path(path).lexically_relative(resolved_path(folder));
    return !relative.empty() && *relative.begin() != "..";
}

void require_inside(const Path& path, const Path& manifest, const std::string& place, const InputOptions& options) {
    if (options.import.allow_outside || is_inside(path, manifest.parent_path() / ".")) return;
    throw Error(manifest, place,
                in_quotes(path.string()) + " is outside the manifest's folder; --allow-outside permits that");
}

}  // namespace

PackJob plan_job(const std::vector<Path>& paths, const Layer& command_line) {
    if (std::ranges::count_if(paths, is_manifest) > 1) throw Error("give one manifest at most");
    const auto manifest_path = std::ranges::find_if(paths, is_manifest);
    const Manifest manifest = manifest_path == paths.end() ? Manifest{} : ManifestReader(*manifest_path).read();
    const std::vector<Layer> layers = {manifest.top, command_line};

    PackJob job{.options = pack_options(layers)};
    const auto require_paths_inside = [&](const Layer& layer) {
        for (const Setting& setting : layer) {
            if (setting.name == "--image-folder" || setting.name == "--cache")
                require_inside(setting.value, setting.file, setting.place, input_options(layers, {}));
        }
    };
    require_paths_inside(manifest.top);
    for (const Path& path : paths) {
        if (!is_manifest(path)) {
            job.inputs.push_back({path, input_options(layers, {})});
            continue;
        }
        for (const Manifest::Input& input : manifest.inputs) {
            job.inputs.push_back({input.path, input_options(layers, input.own)});
            require_inside(input.path, path, input.place, job.inputs.back().options);
            require_paths_inside(input.own);
        }
    }
    if (job.inputs.size() > 1 && input_options(layers, {}).import.cache)
        throw Error("--cache is of one mesh: quote a pattern of frames, or give each [[input]] of a manifest its own");
    return job;
}

}  // namespace packer
