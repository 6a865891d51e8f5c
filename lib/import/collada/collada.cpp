// Collada 1.4 and 1.5, by Khronos's "COLLADA: Digital Asset Schema".
#include <nlohmann/json.hpp>

#include "lib/base/text.h"
#include "lib/import/collada/rigs.h"
#include "lib/import/common/axes.h"
#include "lib/import/common/colors.h"
#include "lib/import/common/json.h"
#include "lib/import/common/readers.h"
#include "lib/scene/drop_unused.h"
#include "lib/scene/hierarchy.h"

namespace packer {
namespace collada {
namespace {

Xml choose_visual_scene(const Document& document) {
    const Xml instance = document.root()["scene"]["instance_visual_scene"];
    Xml chosen = document.find("visual_scene", instance.attribute("url"), instance);
    if (!chosen) chosen = document.root()["library_visual_scenes"]["visual_scene"];
    if (!chosen) document.root().fail("it holds no model: there is no <visual_scene>");
    if (const size_t scenes = document.all("visual_scene").size(); scenes > 1) {
        document.source().not_stored(counted(scenes - 1, "other scene"));
    }
    return chosen;
}

double unit_of(Xml asset, double fallback) {
    const Xml unit = asset["unit"];
    const double metres = unit.attribute("meter").empty() ? fallback : unit.number("meter");
    if (metres <= 0) unit.fail("the unit must be more than 0");
    return metres;
}

UpAxis up_axis_of(Xml asset, UpAxis fallback) {
    const std::string axis = lower_case(asset["up_axis"].text());
    if (axis.empty()) return fallback;
    if (axis != "x_up" && axis != "y_up" && axis != "z_up") asset["up_axis"].fail("it is not X_UP, Y_UP or Z_UP");
    return axis == "x_up" ? UpAxis::x : axis == "y_up" ? UpAxis::y : UpAxis::z;
}

std::string copyright_of(Xml asset) {
    const std::string_view text = asset.descendant("copyright").text();
    return text.empty() ? "" : stored_members({{"copyright", to_utf8(text)}});
}

void name_what_has_no_place(const Document& document, double unit, UpAxis up) {
    Source& source = document.source();
    if (!document.all("physics_model").empty()) source.not_stored("physics");
    if (!document.all("kinematics_model").empty()) source.not_stored("kinematics");
    for (const char* tag : {"node", "geometry"}) {
        for (const Xml element : document.all(tag)) {
            if (unit_of(element["asset"], unit) == unit && up_axis_of(element["asset"], up) == up) continue;
            source.not_stored("the units and up axes of single nodes and meshes");
        }
    }
}

Scene read_document(Document& document) {
    const Xml asset = document.root()["asset"], visual_scene = choose_visual_scene(document);
    const double stated_unit = unit_of(visual_scene["asset"], unit_of(asset, 1));
    const double unit = document.source().options().unit.value_or(stated_unit);
    const UpAxis up = up_axis_of(visual_scene["asset"], up_axis_of(asset, UpAxis::y));
    Scene scene{.name = name_of(visual_scene), .unit = 1, .gltf = copyright_of(asset)};

    const Animations animations = read_animations(document);
    Layout layout = add_nodes(document, visual_scene, animations, scene);
    add_meshes(document, layout, scene);
    add_cameras_and_lights(document, layout, unit, scene);
    add_clips(document, visual_scene, animations, layout, scene);
    name_what_has_no_place(document, stated_unit, up);

    drop_unused_images(scene);
    reveal_if_invisible(scene, document.source());
    sort_depth_first(scene);
    give_skins_a_common_root(scene, "");
    change_file_axes(scene, turn_to_y(up), unit, document.source());
    return scene;
}

}  // namespace
}  // namespace collada

Scene read_collada(Bytes bytes, Source& source) {
    collada::Document document(std::move(bytes), source);
    return collada::read_document(document);
}

}  // namespace packer
