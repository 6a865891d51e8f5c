#pragma once

#include <set>
#include <string>

#include "lib/base/files.h"
#include "lib/scene/scene.h"

namespace packer {

// Names the files that go beside a model. Each starts with the model's name, so that models can share a folder. No name
// leads out of the folder, or equals another on a disk that ignores case. Nor is it that of a file which is already
// there, unless the model that is about to be replaced refers to that file.
class SidecarNames {
public:
    // Those of `images` that are only references keep their files.
    explicit SidecarNames(const Path& model, const std::vector<Image>& images = {});

    // `wish` is any text, or none. The name needs no quoting in an OBJ.
    Path take(const std::string& wish, std::string_view extension);

    // The model's name, whatever its characters, with another extension.
    Path take_model_name(std::string_view extension);

private:
    Path take_like(const std::string& stem, std::string_view extension);
    bool may_write(const std::string& name) const;

    Path model_;
    std::set<std::string> replaceable_, taken_;
};

// An OBJ names its images in comments that start so, as its MTL has no statement for some of them.
constexpr const char* obj_image_comment = "# image";

}  // namespace packer
