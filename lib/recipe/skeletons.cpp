// The definitions of skeletons and clips. They become ordinary nodes, skins and clips.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <numeric>
#include <set>

#include "lib/base/glob.h"
#include "lib/recipe/statements.h"

namespace packer::recipe {
namespace {

// Reads nested `joint` statements into nodes, depth first.
class JointReader {
public:
    JointReader(Parser& parser, Scene& scene, bool named) : parser_(parser), scene_(scene), named_(named) {}

    Rig rig;
    Skin skin;

    // `parent` is a place in the rig.
    void read_children(std::optional<size_t> parent, bool in_mirror) {
        parser_.block([&](const Token& word) {
            if (!word.is("joint"))
                fail(word.place, "a skeleton has no statement " + word.described(), fmt::format("write {}", usage));
            if (!parent && !rig.joints.empty())
                fail(word.place, "a skeleton has one root", "put this joint in the block of another");
            read_joint(word, parent, in_mirror);
        });
    }

private:
    static constexpr const char* usage = "joint <name> at POSITION mirrored";

    void read_joint(const Token& word, std::optional<size_t> parent, bool in_mirror) {
        const Arguments arguments(parser_, word, usage);
        const Token& name = arguments.token("");
        const bool mirrored = arguments.has("mirrored");
        if (!taken_.insert(name.text).second)
            fail(name.place, "there is a joint " + name.described() + " already", "choose another name");
        if (mirrored && (in_mirror || !parent)) {
            fail(word.place, parent ? "this joint is mirrored with its parent already" : "the root cannot be mirrored",
                 "remove `mirrored`");
        }
        const size_t first = rig.joints.size();
        add(name.text, arguments.vector("at"), parent, 1, mirrored || in_mirror);
        if (parser_.peek().is("{")) read_children(first, mirrored || in_mirror);
        if (!mirrored) return;
        const size_t end = rig.joints.size();
        for (size_t joint = first; joint < end; joint++) {
            const size_t own_parent = size_t(scene_.nodes[rig.joints[joint].node].parent - rig.joints[0].node);
            add(rig.joints[joint].name, positions_[joint] * Vec3(-1, 1, 1),
                own_parent + (joint == first ? 0 : end - first), -1, true);
        }
    }

    void add(const std::string& name, const Vec3& position, std::optional<size_t> parent, float side, bool paired) {
        Node node = {.parent = parent ? rig.joints[*parent].node : -1};
        if (named_) node.name = name + (!paired ? "" : side > 0 ? ".L" : ".R");
        node.rest.translation = position - (parent ? positions_[*parent] : Vec3(0));
        skin.joints.push_back(int(scene_.nodes.size()));
        skin.inverse_binds.push_back(glm::translate(Mat4(1), -position));
        rig.joints.push_back({name, skin.joints.back(), side});
        positions_.push_back(position);
        scene_.nodes.push_back(node);
    }

    Parser& parser_;
    Scene& scene_;
    bool named_;
    std::vector<Vec3> positions_;
    std::set<std::string> taken_;
};

// The file's first skin; or, as in motion capture, all its nodes at rest.
Skin skin_of_file(const Scene& source, const Arguments& arguments) {
    if (!source.skins.empty()) return source.skins[0];
    if (source.nodes.empty())
        fail(arguments.place("from"), "this file has no nodes", "a skeleton comes from a skinned model or a clip");
    Skin skin = {.joints = std::vector<int>(source.nodes.size())};
    std::iota(skin.joints.begin(), skin.joints.end(), 0);
    for (const Mat4& world : world_matrices(source.nodes)) {
        skin.inverse_binds.push_back(glm::determinant(world) == 0 ? Mat4(1) : glm::inverse(world));
    }
    return skin;
}

// Copies the joints and their ancestors. Returns where each node of the source went, or -1.
std::vector<int> copy_joints(const Scene& source, const Skin& skin, bool named, Scene& scene) {
    std::vector<int> places(source.nodes.size(), -1);
    for (const int joint : skin.joints) {
        for (int node = joint; node >= 0 && places[node] < 0; node = source.nodes[node].parent) places[node] = 0;
    }
    for (size_t index = 0; index < places.size(); index++) {
        if (places[index] < 0) continue;
        const Node& node = source.nodes[index];
        places[index] = int(scene.nodes.size());
        scene.nodes.push_back(
            {named ? node.name : "", node.parent < 0 ? -1 : places[node.parent], node.rest, node.matrix});
    }
    return places;
}

void import_skeleton(Draft& draft, const Arguments& arguments, const Heading& heading) {
    const Scene& source = draft.import(arguments.token("from"));
    Skin skin = skin_of_file(source, arguments);
    const std::vector<int> places = copy_joints(source, skin, heading.named, draft.scene);
    Rig& rig = draft.rigs.emplace_back();
    for (int& joint : skin.joints) {
        rig.joints.push_back({source.nodes[joint].name, places[joint]});
        joint = places[joint];
    }
    draft.scene.skins.push_back({heading.stored_name(), skin.joints, skin.inverse_binds});

    const std::string glob = arguments.has("clips") ? arguments.token("clips").text : "*";
    const size_t clips_before = draft.scene.clips.size();
    for (const Clip& clip : source.clips) {
        if (glob.empty() || !matches_glob(glob, clip.name)) continue;
        Clip kept = {heading.named ? clip.name : "", clip.channels};
        std::erase_if(kept.channels,
                      [&](const Channel& channel) { return places[channel.node] < 0 || !channel.moves_node(); });
        for (Channel& channel : kept.channels) channel.node = places[channel.node];
        if (!kept.channels.empty()) draft.scene.clips.push_back(kept);
    }
    if (arguments.has("clips") && !glob.empty() && draft.scene.clips.size() == clips_before) {
        fail(arguments.place("clips"), "no clip of the skeleton matches this",
             R"(use * and ? as in a shell, or "" for none)");
    }
}

// Samples the formulas of a clip's statements.
class ClipWriter {
public:
    ClipWriter(const Scene& scene, double length, double rate) : scene_(scene) {
        const size_t steps = size_t(std::max(1.0, std::round(length * rate)));
        for (size_t step = 0; step <= steps; step++) times_.push_back(length * double(step) / double(steps));
    }

    // Applies a motion after those that the joint has already.
    void add(const Rig::Joint& joint, Property property, Bytecode amount, const Vec3& axis, const Place& place) {
        constexpr double most_steps = 1e8;
        steps_ += double(times_.size()) * (steps_of(view_of(amount)) + 100);
        if (steps_ > most_steps) fail(place, "this clip has too many keys", "lower its `rate` or its `length`");
        std::vector<Transform>& keys =
            keys_.try_emplace({joint.node, property}, times_.size(), scene_.nodes[joint.node].rest).first->second;
        pk::recipe::Inputs inputs = {};
        inputs.index = joint.side;
        for (size_t key = 0; key < keys.size(); key++) {
            inputs.time = float(times_[key]);
            const pk::float3::Float3 value = evaluate(view_of(amount), inputs).vector;
            keys[key].translation += Vec3(value[0], value[1], value[2]);
            keys[key].scale *= Vec3(value[0], value[1], value[2]);
            keys[key].rotation = glm::angleAxis(glm::radians(double(value[0])), axis) * keys[key].rotation;
        }
    }

    std::vector<Channel> channels() const {
        std::vector<Channel> result;
        for (const auto& [target, keys] : keys_) {
            Channel& channel = result.emplace_back(Channel{target.first, target.second, Interpolation::linear, times_});
            for (const auto& [translation, rotation, scale] : keys) {
                const Vec3 part = channel.property == Property::translation ? translation
                                  : channel.property == Property::scale     ? scale
                                                                            : Vec3(rotation.x, rotation.y, rotation.z);
                channel.values.insert(channel.values.end(), {part.x, part.y, part.z});
                if (channel.property == Property::rotation) channel.values.push_back(rotation.w);
            }
        }
        return result;
    }

private:
    const Scene& scene_;
    std::vector<double> times_;
    std::map<std::pair<int, Property>, std::vector<Transform>> keys_;  // of which only the property counts
    double steps_ = 0;
};

struct AnimatedProperty {
    Property property;
    const char* usage;
    WidthSet widths;
};

const std::map<std::string, AnimatedProperty> motions = {
    {"rotate", {Property::rotation, "rotate <joint> by DEGREES around AXIS", number_only}},
    {"translate", {Property::translation, "translate <joint> by VECTOR", vec3_only}},
    {"scale", {Property::scale, "scale <joint> by FACTOR", number_or_vec3}}};

// A joint of a file may have a name that is no word; `_` stands for each of its other characters.
std::string as_word(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char c) { return c < 128 && !std::isalnum(c); }, '_');
    return name;
}

void read_motion(Parser& parser, const Token& word, const Scene& scene, const Rig& rig, ClipWriter& writer) {
    if (!motions.contains(word.text)) {
        fail(word.place, "a clip has no statement " + word.described(),
             "its statements are rotate, translate and scale");
    }
    const AnimatedProperty& motion = motions.at(word.text);
    const Arguments arguments(parser, word, motion.usage);
    const Bytecode amount =
        emit(arguments.formula("by", motion.widths, input_set(Input::time, Input::index)), word.place);
    const Vec3 axis = arguments.vector("around", Vec3(0, 1, 0));
    if (axis == Vec3(0)) arguments.refuse("around", "an axis cannot be zero");
    const Token& name = arguments.token("");
    std::vector<std::string> known;
    for (const Rig::Joint& joint : rig.joints) {
        if (known.emplace_back(as_word(joint.name)) != name.text) continue;
        if (scene.nodes[joint.node].matrix)
            fail(name.place, "this joint is sheared, so it cannot move", "move its parent");
        writer.add(joint, motion.property, amount, glm::normalize(axis), word.place);
    }
    if (!std::ranges::count(known, name.text)) {
        fail(name.place, "the skeleton has no joint " + name.described(),
             suggest(name.text, known, "its root is `" + known[0] + "`"));
    }
}

}  // namespace

void read_skeleton(Parser& parser, Draft& draft, const Heading& heading) {
    const Arguments arguments(parser, heading.keyword, R"(skeleton from "FILE" clips "GLOB")");
    draft.define(heading.name, "skeleton", draft.rigs.size());
    if (arguments.has("from") || arguments.has("clips")) return import_skeleton(draft, arguments, heading);
    JointReader reader(parser, draft.scene, heading.named);
    reader.read_children(std::nullopt, false);
    if (reader.rig.joints.empty())
        fail(heading.name.place, "this skeleton has no joints", "add one: joint root at (0, 0, 0)");
    reader.skin.name = heading.stored_name();
    draft.rigs.push_back(reader.rig);
    draft.scene.skins.push_back(reader.skin);
}

void read_clip(Parser& parser, Draft& draft, const Heading& heading) {
    constexpr double longest_clip = 3600, usual_rate = 30, highest_rate = 240;
    const Arguments arguments(parser, heading.keyword, "clip of <skeleton> length SECONDS rate KEYS_PER_SECOND");
    const Rig& rig = draft.rigs[draft.find(arguments.token("of"), "skeleton")];
    ClipWriter writer(draft.scene, arguments.number("length", 0.001, longest_clip),
                      arguments.number("rate", 1, highest_rate, usual_rate));
    draft.define(heading.name, "clip", draft.scene.clips.size());
    parser.block([&](const Token& word) { read_motion(parser, word, draft.scene, rig, writer); },
                 {{"side", parser.terms().input(Input::index)}});
    draft.scene.clips.push_back({heading.stored_name(), writer.channels()});
    if (draft.scene.clips.back().channels.empty())
        fail(heading.name.place, "this clip moves nothing", "add a `rotate`");
}

}  // namespace packer::recipe
