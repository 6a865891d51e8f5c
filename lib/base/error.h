#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace packer {

// Bad input or an unreachable limit. The message reads "file:place: cause".
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause) : std::runtime_error(cause) {}
    Error(const std::filesystem::path& file, const std::string& cause)
        : std::runtime_error(file.string() + ": " + cause), names_file_(true) {}
    // `place` is a line ("12"), a line and column ("12:5"), or words after a space (" accessor 3").
    Error(const std::filesystem::path& file, const std::string& place, const std::string& cause)
        : Error(std::filesystem::path(file.string() + ":" + place), cause) {}

    bool names_file() const { return names_file_; }

private:
    bool names_file_ = false;
};

// An image needs a library that this build is without. It is no Error, so that nothing takes the image for damaged.
struct MissingLibrary : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Runs `work`, and puts the file's name on any Error that has none.
template <class Work>
auto about_file(const std::filesystem::path& file, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        if (error.names_file()) throw;
        throw Error(file, error.what());
    } catch (const MissingLibrary& missing) {
        throw Error(file, missing.what());
    }
}

}  // namespace packer
