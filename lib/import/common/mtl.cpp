#include "lib/import/common/mtl.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "lib/base/text.h"
#include "lib/import/common/scanner.h"

namespace packer {
namespace {

struct MapStatement {
    std::string file;
    Vec2 offset{0}, scale{1};
    double strength = 1;
    bool clamped = false;
};

Vec2 read_map_vector(Scanner& scanner, double second) {
    Vec2 value{scanner.number(), second};
    if (parse_number(scanner.peek())) value.y = scanner.number();
    if (parse_number(scanner.peek())) scanner.word();
    return value;
}

MapStatement read_map_statement(Scanner& scanner) {
    constexpr std::string_view ignored_options[] = {"-blendu",  "-blendv", "-boost",  "-cc",
                                                    "-imfchan", "-type",   "-texres", "-colorspace"};
    MapStatement map;
    for (;;) {
        const std::string option = lower_case(scanner.peek());
        const auto take = [&](std::string_view name) { return option == name && !scanner.word().empty(); };
        if (take("-o")) {
            map.offset = read_map_vector(scanner, 0);
        } else if (take("-s")) {
            map.scale = read_map_vector(scanner, 1);
        } else if (take("-t") || take("-mm")) {
            read_map_vector(scanner, 0);
        } else if (take("-bm")) {
            map.strength = scanner.number();
        } else if (take("-clamp")) {
            map.clamped = scanner.word() == "on";
        } else if (std::ranges::any_of(ignored_options, take)) {
            scanner.word();
        } else {
            break;
        }
    }
    map.file = scanner.name();
    if (map.file.size() > 2 && map.file.starts_with('"') && map.file.ends_with('"')) {
        map.file = map.file.substr(1, map.file.size() - 2);
    }
    return map;
}

Texture texture_of(const MapStatement& map, Slot slot, int image) {
    Texture texture{.slot = slot, .image = image, .strength = slot == Slot::normal ? map.strength : 1};
    if (map.clamped) texture.wrap_s = texture.wrap_t = clamp_to_edge;
    texture.gltf = texture_transform(map.offset, map.scale);
    return texture;
}

std::optional<Slot> slot_of_map(const std::string& keyword) {
    if (keyword == "map_kd") return Slot::base_color;
    if (keyword == "map_ke") return Slot::emissive;
    if (keyword == "norm" || keyword == "map_kn" || keyword == "bump" || keyword == "map_bump") return Slot::normal;
    return std::nullopt;
}

// One material's statements. Some only count where another is absent, whatever their order.
class MaterialBlock {
public:
    MaterialBlock(Scanner& scanner, const Path& file, Scene& scene, Source& source)
        : scanner_(scanner), file_(file), scene_(scene), source_(source) {}

    void read_statement() {
        const std::string_view written = scanner_.word();
        const std::string keyword = lower_case(written);
        if (const std::optional<Slot> slot = slot_of_map(keyword)) {
            read_map(*slot);
        } else if (keyword.starts_with("map_") || keyword == "disp" || keyword == "decal" || keyword == "refl") {
            has_alpha_map_ |= keyword == "map_d";
            source_.not_stored("the MTL maps " + in_quotes(written));
        } else if (!parse_number(scanner_.peek()) && scanner_.peek().find(',') == std::string_view::npos) {
            others_[std::string(written)] = scanner_.name();  // such as `Kd spectral file.rfl`
        } else if (!read_value(keyword)) {
            others_[std::string(written)] = read_words();
        }
    }

    Material finish(const std::string& name) {
        material_.name = name;
        material_.base_color.a = opacity_.value_or(1 - transparency_);
        material_.roughness = roughness_.value_or(roughness_of(shininess_));
        if (material_.base_color.a < 1 || has_alpha_map_) material_.alpha_mode = AlphaMode::blend;
        const auto emits = [](const Texture& texture) { return texture.slot == Slot::emissive; };
        if (material_.emissive == Vec3(0) && std::ranges::any_of(material_.textures, emits)) {
            material_.emissive = Vec3(1);
        }
        if (!others_.empty()) material_.extras = nlohmann::json{{"mtl", others_}}.dump();
        return material_;
    }

private:
    double read_fraction() { return std::clamp(scanner_.number(), 0.0, 1.0); }

    Vec3 read_color() {
        Vec3 color(scanner_.number());
        for (int channel = 1; channel < 3 && scanner_.has_word(); channel++) color[channel] = scanner_.number();
        const Vec3 clamped = glm::clamp(color, 0.0, 1.0);
        if (clamped != color) source_.warn("material colours outside 0 to 1 are clamped");
        return clamped;
    }

    std::string read_words() {
        std::string words(scanner_.word());
        while (scanner_.has_word()) words.append(" ").append(scanner_.word());
        return words;
    }

    bool read_value(const std::string& keyword) {
        if (keyword == "kd") {
            material_.base_color = Vec4(read_color(), 1);
        } else if (keyword == "ke") {
            material_.emissive = read_color();
        } else if (keyword == "d") {
            opacity_ = read_fraction();
        } else if (keyword == "tr") {
            transparency_ = read_fraction();
        } else if (keyword == "ns") {
            shininess_ = scanner_.number();
        } else if (keyword == "pr") {
            roughness_ = read_fraction();
        } else if (keyword == "pm") {
            material_.metallic = read_fraction();
        } else {
            return false;
        }
        return true;
    }

    void read_map(Slot slot) {
        const MapStatement map = read_map_statement(scanner_);
        const auto same_slot = [&](const Texture& texture) { return texture.slot == slot; };
        if (map.file.empty() || std::ranges::any_of(material_.textures, same_slot)) return;
        material_.textures.push_back(texture_of(map, slot, source_.add_image(scene_, map.file, file_)));
    }

    Scanner& scanner_;
    const Path& file_;
    Scene& scene_;
    Source& source_;
    Material material_ = plain_material("");
    std::optional<double> opacity_, roughness_;
    double transparency_ = 0, shininess_ = 0;
    bool has_alpha_map_ = false;
    std::map<std::string, std::string> others_;
};

}  // namespace

Material plain_material(const std::string& name) { return {.name = name, .metallic = 0}; }

double roughness_of(double shininess) { return 1 - std::sqrt(std::clamp(shininess / 1000, 0.0, 1.0)); }

std::string texture_transform(const Vec2& offset, const Vec2& scale) {
    if (offset == Vec2(0) && scale == Vec2(1)) return "";
    const nlohmann::json transform = {{"offset", {offset.x, 1 - scale.y - offset.y}}, {"scale", {scale.x, scale.y}}};
    return nlohmann::json{{"KHR_texture_transform", transform}}.dump();
}

std::vector<size_t> read_mtl(std::string_view text, const Path& file, Scene& scene, Source& source) {
    std::map<std::string, size_t> wanted;
    for (size_t index = 0; index < scene.materials.size(); index++) wanted[scene.materials[index].name] = index;

    std::vector<size_t> defined;
    Scanner scanner(text, file);
    for (bool more = scanner.next_line(); more;) {
        const auto found = lower_case(scanner.word()) == "newmtl" ? wanted.find(scanner.name()) : wanted.end();
        MaterialBlock block(scanner, file, scene, source);
        for (more = scanner.next_line(); more && lower_case(scanner.peek()) != "newmtl"; more = scanner.next_line()) {
            if (found != wanted.end()) block.read_statement();
        }
        if (found == wanted.end()) continue;
        scene.materials[found->second] = block.finish(found->first);
        defined.push_back(found->second);
        wanted.erase(found);
    }
    return defined;
}

}  // namespace packer
