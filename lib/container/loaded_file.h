#pragma once

#include <memory>

#include "lib/base/bytes.h"
#include "lib/scene/scene.h"
#include "packer.h"

namespace packer {

// A .pk file, loaded whole by the shipped runtime. Throws an Error that says why if the runtime refuses it.
class LoadedFile {
public:
    explicit LoadedFile(Bytes bytes, pk_meter* meter = nullptr);

    const pk_file& file() const { return file_; }
    const pk_scene& scene() const { return *scene_; }
    ByteView bytes() const { return bytes_; }

private:
    Bytes bytes_;
    pk_file file_ = {};
    std::unique_ptr<uint8_t[]> memory_;
    const pk_scene* scene_ = nullptr;
};

// All that the runtime returned, as the offline model. Meshes and clips are in the order of their items.
Scene unpack(const LoadedFile& file);

}  // namespace packer
