#include "lib/pack/settings/settings.h"

#include <algorithm>
#include <map>
#include <set>

#include "lib/base/text.h"
#include "lib/pack/settings/tables.h"

namespace packer {
namespace {

using Text = const std::string&;

NamedWeight parse_weight(Text text) {
    const size_t equals = text.rfind('=');
    if (equals == std::string::npos) return {"*", parse_positive(text)};
    return {text.substr(0, equals), parse_positive(text.substr(equals + 1))};
}

JointNames parse_joint_names(Text text) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) throw Error(in_quotes(text) + " is not SOURCE=TARGET");
    return {text.substr(0, equals), text.substr(equals + 1)};
}

Options retarget_table(InputOptions& options) {
    return {
        flag_option("--retarget", "Put clips on characters with other joint names, rest poses and proportions",
                    options.retarget),
        {"--map", "SOURCE=TARGET", "Retarget, with this joint of the character following that of the clip; repeatable",
         [&](Text text) { options.joint_map.push_back(parse_joint_names(text)); }, Option::Use::repeatable},
    };
}

Options cache_table(InputOptions& options) {
    constexpr int most_bones = 1 << 14;
    const Option bones = {"--bones", "N", "Turn a cache or morph animation into a skin of at most N joints, and a clip",
                          [&](Text text) { options.bones = parse_integer(text, 1, most_bones); }};
    return cache_source_table(options.import, options.as_cache) + Options{bones};
}

Options whole_file_table(PackOptions& options) {
    const Option budget = {"--budget",
                           "BYTES",
                           "Find the least error that fits: 5000, 48k or 2M",
                           [&](Text text) { options.budget = parse_byte_count(text); },
                           Option::Use::optional,
                           precision_rivals};
    const Option minimize = {"--minimize", "WHAT",
                             "data (default), or total: choose profile and stages for the least decoder and data",
                             [&](Text text) {
                                 options.minimize_total = parse_choice(text, {"data", "total"});
                             }};
    return Options{budget, minimize, image_folder_option(options.image_folder)} + encoding_table(options.encoding);
}

Options input_table(InputOptions& options) {
    Options precision = precision_table(options.mesh);
    std::ranges::find(precision, "--error", &Option::name)->help =
        "The most that a vertex may move in any pose of any clip: 0.5, 0.05%, 1mm, 2cm or 1m";
    const Option weight = {"--weight", "GLOB=X",
                           "Divide the error of the named files, nodes, meshes or clips by X; repeatable",
                           [&](Text text) { options.weights.push_back(parse_weight(text)); }, Option::Use::repeatable};
    return precision + Options{weight} + attribute_table(options.mesh) +
           keep_table(options.mesh.keep, mesh_keep_words) + reduction_table(options.reductions) +
           clip_table(options.anim) + retarget_table(options) + cache_table(options) + image_table(options.images) +
           import_table(options.import);
}

[[noreturn]] void refuse(const Setting& setting, Text cause) {
    const std::string named = (setting.file.empty() ? setting.name : setting.name.substr(2)) + ": " + cause;
    throw setting.file.empty() ? Error(named) : Error(setting.file, setting.place, named);
}

// `before_rival` is called ahead of an option that sets the precision, to undo the one that an earlier layer set.
void apply(const Layer& layer, const Options& table, const std::function<void()>& before_rival) {
    std::string rival;
    for (const Setting& setting : layer) {
        const auto option = std::ranges::find(table, setting.name, &Option::name);
        if (option == table.end())
            refuse(setting,
                   "no such option here; `packer pack --help` lists them, and those of the whole file go at the top");
        if (option->rivals && !rival.empty() && rival != setting.name)
            refuse(setting, "it excludes " + rival.substr(2));
        if (option->rivals) rival = setting.name, before_rival();
        try {
            option->set(setting.value);
        } catch (const Error& error) {
            refuse(setting, error.what());
        }
    }
}

void clear_precision(MeshOptions& options) {
    options.bits.reset();
    options.error.reset();
    options.detail.reset();
    options.grid.reset();
}

void apply_layers(const std::vector<Layer>& layers, PackOptions& whole, InputOptions& input) {
    for (const Layer& layer : layers) {
        apply(layer, input_table(input) + whole_file_table(whole), [&] {
            clear_precision(input.mesh);
            whole.budget.reset();
        });
        for (JointNames& names : input.joint_map) names.later_layers++;
    }
}

}  // namespace

Options recording_table(Layer& layer) {
    const auto checked = std::make_shared<std::pair<PackOptions, InputOptions>>();
    Options table = input_table(checked->second) + whole_file_table(checked->first);
    for (Option& option : table) {
        option.set = [&layer, checked, name = option.name, check = option.set](Text text) {
            check(text);
            layer.push_back({name, text});
        };
    }
    return table;
}

PackOptions pack_options(const std::vector<Layer>& layers) {
    PackOptions whole;
    InputOptions input;
    apply_layers(layers, whole, input);
    return whole;
}

InputOptions input_options(const std::vector<Layer>& layers, const Layer& own) {
    PackOptions whole;
    InputOptions input;
    apply_layers(layers, whole, input);
    const Option name = {"--name", "NAME", "", [&](Text text) { input.name = text; }};
    apply(own, input_table(input) + Options{name}, [&] { clear_precision(input.mesh); });

    const std::set<std::string> spent_before_geometry = {
        "--images", "--image-error", "--image-size", "--name",        "--clip",          "--range",    "--weight",
        "--unit",   "--scale",       "--up",         "--left-handed", "--allow-outside", "--retarget", "--map"};
    for (const Setting& setting : own) {
        if (!spent_before_geometry.contains(setting.name))
            input.geometry_key += setting.name + "=" + setting.value + "\n";
    }
    return input;
}

}  // namespace packer
