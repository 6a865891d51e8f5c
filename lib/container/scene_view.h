#pragma once

#include <memory>

#include "formats/codec/scene/scene.h"
#include "lib/container/item.h"

namespace packer {

// A Scene and its items in the runtime's structs, which the scene's bitstream is written from. It points into both.
class SceneView {
public:
    SceneView(const Scene& source, const std::vector<Item>& items, const pk::Stages& allowed);
    SceneView(const SceneView&) = delete;
    SceneView& operator=(const SceneView&) = delete;

    pk_scene scene = {};
    std::vector<pk::BindShape> shapes;  // for each skin
    pk::Stages stages;                  // those that the scene needs

    pk::SceneSupplement supplement() { return {shapes.data(), inputs_, image_facts_.data(), levels_.data()}; }

private:
    template <class T>
    T* make_array(size_t count, const T*& array) {
        const std::shared_ptr<T[]> made(new T[count]());
        arrays_.push_back(made);
        array = made.get();
        return made.get();
    }
    template <class T, class Source>
    void view_all(const std::vector<Source>& sources, const T*& array, uint32_t& count) {
        T* views = make_array(count = uint32_t(sources.size()), array);
        for (const Source& source : sources) view(source, *views++);
    }

    const char* name(const std::string& text);
    const char* json(const std::string& text);
    void view(const Item& source, pk_item& item);
    void view(const SceneInput& source, pk_input& input);
    void view(const MorphTarget& source, pk_morph_target& target);
    void view(const Node& source, pk_node& node);
    void view(const Skin& source, pk_skin& skin);
    void view(const Image& source, pk_image& image);
    void view(const Texture& source, pk_texture& texture);
    void view(const Material& source, pk_material& material);

    std::string properties_;
    const pk_input* inputs_ = nullptr;
    std::vector<pk_image_info> image_facts_;
    std::vector<pk_level> levels_;
    std::vector<std::shared_ptr<void>> arrays_;
};

}  // namespace packer
