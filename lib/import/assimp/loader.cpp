#include "lib/import/assimp/loader.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>

#include <assimp/Importer.hpp>
#include <list>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/import/assimp/read.h"

namespace packer::assimp {
namespace {

// A byte order mark, and then an ASCII character.
bool begins_as_utf16(Assimp::IOStream& file) {
    uint8_t start[4] = {};
    file.Read(start, 1, sizeof start);
    file.Seek(0, aiOrigin_SET);
    return (start[0] == 0xFF && start[1] == 0xFE && start[2] != 0 && start[3] == 0) ||
           (start[0] == 0xFE && start[1] == 0xFF && start[2] == 0 && start[3] != 0);
}

// Lets Assimp read what the source may, and nothing else.
class FencedFiles : public Assimp::DefaultIOSystem {
public:
    explicit FencedFiles(Source& source) : source_(source) {}

    bool Exists(const char* name) const override { return locate(name).has_value(); }

    Assimp::IOStream* Open(const char* name, const char* mode) override {
        const std::optional<Path> path = locate(name);
        if (!path || mode[0] != 'r') return nullptr;
        source_.list_as_read(*path);
        std::unique_ptr<Assimp::IOStream> file(DefaultIOSystem::Open(path->string().c_str(), "rb"));
        if (!file || !begins_as_utf16(*file)) return file.release();
        // Most of Assimp's text formats fail on UTF-16.
        const ByteView text = bytes_of(decoded_texts_.emplace_back(decode_text(source_.read(*path))));
        return new Assimp::MemoryIOStream(text.data(), text.size());
    }

    bool CreateDirectory(const std::string&) override { return false; }
    bool ChangeDirectory(const std::string&) override { return false; }
    bool DeleteFile(const std::string&) override { return false; }

    // Why the last file that exists was kept from Assimp.
    const std::string& refusal() const { return refusal_; }

private:
    static Path name_of(std::string_view text) { return path_in_model(text).lexically_normal(); }

    // Assimp is given only the input's name, so that what it asks for is relative to the input's folder.
    std::optional<Path> locate(const char* name) const {
        if (name_of(name) == name_of(source_.path().filename().string())) return source_.path();
        try {
            return source_.locate(name, source_.path());
        } catch (const Error& error) {
            // Assimp probes for many files that need not exist.
            if (!std::string_view(error.what()).ends_with(" is missing")) report(error.what());
            return std::nullopt;
        }
    }

    void report(const std::string& refusal) const {
        refusal_ = refusal;
        source_.warn(refusal);
    }

    Source& source_;
    mutable std::string refusal_;
    std::list<std::string> decoded_texts_;
};

}  // namespace

std::unique_ptr<aiScene> load(Source& source, int frame) {
    Assimp::Importer importer;
    auto* files = new FencedFiles(source);
    importer.SetIOHandler(files);  // which owns it
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyInteger(AI_CONFIG_IMPORT_GLOBAL_KEYFRAME, frame);
    const aiScene* scene = importer.ReadFile(source.path().filename().string(), 0);
    if (scene && scene->mRootNode) return std::unique_ptr<aiScene>(importer.GetOrphanedScene());

    if (scene) throw Error(nothing_found_cause);
    if (!files->refusal().empty()) throw Error(files->refusal());
    const std::string_view reason = trimmed(importer.GetErrorString());
    if (reason.find("bad_alloc") != std::string_view::npos) throw std::bad_alloc();
    if (reason.empty() || reason.starts_with("No suitable reader")) {
        throw Error(source.path().has_extension() ? "Assimp does not recognise its contents" : unknown_format_cause);
    }
    throw Error("Assimp cannot read it: " + in_quotes(reason, 300));
}

}  // namespace packer::assimp
