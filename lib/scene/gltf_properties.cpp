#include "lib/scene/gltf_properties.h"

#include <nlohmann/json.hpp>

namespace packer {
namespace {

// A property that is missing, or is no number, has its usual value.
double number_at(const nlohmann::json& properties, const std::string& path, double usual) {
    const nlohmann::json::json_pointer pointer(path);
    return properties.contains(pointer) && properties[pointer].is_number() ? properties[pointer].get<double>() : usual;
}

}  // namespace

std::optional<View> view_of(const Node& node) {
    if (node.gltf.empty()) return std::nullopt;
    const auto properties = nlohmann::json::parse(node.gltf, nullptr, false);
    if (!properties.contains("camera")) return std::nullopt;
    const double half_height = std::abs(number_at(properties, "/camera/orthographic/ymag", 0));
    if (half_height > 0) return View{2 * half_height, 0, true};
    const double angle = number_at(properties, "/camera/perspective/yfov", 0);
    return View{angle > 0 ? angle : 1, number_at(properties, "/camera/perspective/znear", 0)};
}

UvUse uv_use_of(const Texture& texture) {
    if (texture.gltf.empty()) return {texture.uv_set};
    const auto extensions = nlohmann::json::parse(texture.gltf, nullptr, false);
    const auto number = [&](const char* name, double usual) {
        return number_at(extensions, std::string("/KHR_texture_transform/") + name, usual);
    };
    const double u = std::abs(number("scale/0", 1)), v = std::abs(number("scale/1", 1));
    const double turn = number("rotation", 0), cosine = std::abs(std::cos(turn)), sine = std::abs(std::sin(turn));
    return {uint32_t(std::clamp(number("texCoord", texture.uv_set), 0.0, double(UINT32_MAX))),
            std::max(cosine * u + sine * v, sine * u + cosine * v)};
}

}  // namespace packer
