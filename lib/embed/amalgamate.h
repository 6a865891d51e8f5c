#pragma once

#include <string>

namespace packer {

// The runtime's files pasted together, each once and after those that it includes.
struct Amalgam {
    std::string interface;       // the C headers
    std::string implementation;  // one C++ translation unit, to follow them, but for the rest
    std::string glb_writer;      // may follow it
    std::string ragdolls;        // likewise

    // One of these ends it.
    std::string general_container, specialised_container;
};

Amalgam amalgamate_runtime();

}  // namespace packer
