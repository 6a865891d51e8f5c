// An <image> is a file beside the model or in its archive, or has its bytes in the text.
#include <Poco/Exception.h>
#include <Poco/HexBinaryDecoder.h>

#include <algorithm>
#include <sstream>

#include "lib/base/text.h"
#include "lib/base/uri.h"
#include "lib/import/collada/document.h"

namespace packer::collada {
namespace {

Bytes hexadecimal_bytes(Xml element) {
    std::istringstream text{std::string(element.text())};
    Poco::HexBinaryDecoder decoder(text);
    try {
        return {std::istreambuf_iterator<char>(decoder), std::istreambuf_iterator<char>()};
    } catch (const Poco::DataFormatException&) {
        element.fail("it is not hexadecimal");
    }
}

Bytes data_uri_bytes(Xml element) {
    std::optional<Bytes> bytes = base64_decoded(std::string(element.text().substr(element.text().find(',') + 1)));
    if (!bytes) element.fail("its data is not base64");
    return std::move(*bytes);
}

// "file:///C:/My%20Maps/a.png" is "C:/My Maps/a.png".
std::string path_in_uri(std::string_view uri) {
    if (uri.starts_with("file:")) uri.remove_prefix(uri.starts_with("file://") ? 7 : 5);
    if (uri.starts_with('/') && uri.find(':') == 2) uri.remove_prefix(1);
    return to_utf8(percent_decoded(std::string(uri)));
}

}  // namespace

int Document::add_image(Scene& scene, Xml image) {
    return cached(images_, image, [&] {
        const Xml origin = image["init_from"];
        const Xml uri = origin["ref"] ? origin["ref"] : origin, digits = origin["hex"] ? origin["hex"] : image["data"];
        if (!digits && !uri.text().starts_with("data:")) {
            return uri.text().empty() ? -1 : add_image_file(scene, path_in_uri(uri.text()));
        }
        Bytes bytes = digits ? hexadecimal_bytes(digits) : data_uri_bytes(uri);
        if (bytes.empty()) return -1;
        scene.images.push_back({name_of(image), std::move(bytes)});
        return int(scene.images.size()) - 1;
    });
}

int Document::add_image_file(Scene& scene, const std::string& path) {
    const std::string name = path.substr(path.find_last_of("/\\") + 1);
    std::optional<size_t> file = archive_ ? archive_->find(path, path_in_archive_) : std::nullopt;
    if (archive_ && !file) file = archive_->find(name, path_in_archive_);
    if (!file) return source_.add_image(scene, path, source_.path());
    return cached(archived_images_, *file, [&] {
        Bytes bytes = archive_->read(*file);
        if (bytes.empty()) return -1;
        scene.images.push_back({path_in_model(name).stem().string(), std::move(bytes)});
        return int(scene.images.size()) - 1;
    });
}

}  // namespace packer::collada
