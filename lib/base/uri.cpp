#include "lib/base/uri.h"

#include <Poco/Base64Decoder.h>
#include <Poco/Base64Encoder.h>
#include <Poco/Exception.h>
#include <Poco/URI.h>

#include <algorithm>
#include <iterator>
#include <sstream>

namespace packer {

std::string percent_encoded(const std::string& path) {
    std::string uri;
    Poco::URI::encode(path, ":?#@&+;=", uri);
    return uri;
}

std::string percent_decoded(const std::string& text) {
    try {
        std::string decoded;
        Poco::URI::decode(text, decoded);
        return decoded;
    } catch (const Poco::SyntaxException&) {
        return text;
    }
}

std::string base64_encoded(ByteView bytes) {
    std::ostringstream text;
    Poco::Base64Encoder encoder(text);
    encoder.rdbuf()->setLineLength(0);
    encoder << text_of(bytes);
    encoder.close();
    return std::move(text).str();
}

std::optional<Bytes> base64_decoded(std::string text) {
    std::ranges::replace(text, '-', '+');
    std::ranges::replace(text, '_', '/');
    std::istringstream stream(std::move(text));
    Poco::Base64Decoder decoder(stream, Poco::BASE64_NO_PADDING);
    try {
        return Bytes(std::istreambuf_iterator<char>(decoder), std::istreambuf_iterator<char>());
    } catch (const Poco::DataFormatException&) {
        return std::nullopt;
    }
}

}  // namespace packer
