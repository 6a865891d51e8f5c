# Finds the tool's libraries, as Debian and vcpkg each lay them out. packer_required has those that it cannot do
# without. Each optional one that is found, and is not in PACKER_WITHOUT, becomes the target packer::NAME.
find_package(cereal REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nanoflann REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Poco REQUIRED COMPONENTS Foundation Net)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)  # a static TBB needs it, and does not look for it
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
if(VCPKG_TOOLCHAIN)
    find_package(libzip REQUIRED)
    set(ZIP_LIBRARY libzip::zip)
else()
    find_library(ZIP_LIBRARY zip REQUIRED)  # Debian's CMake package for it fails without its command-line tools
endif()

add_library(packer_required INTERFACE)
target_include_directories(packer_required INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(packer_required INTERFACE
    packer_metered_runtime
    cereal::cereal
    Eigen3::Eigen
    fmt::fmt
    glm::glm
    LibLZMA::LibLZMA
    meshoptimizer::meshoptimizer
    nanoflann::nanoflann
    nlohmann_json::nlohmann_json
    Poco::Foundation
    Poco::Net
    pugixml::pugixml
    TBB::tbb
    tomlplusplus::tomlplusplus
    ${ZIP_LIBRARY}
    ZLIB::ZLIB
    $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>
)

set(packer_optional_libraries assimp avif draco jpeg png stb webp)
set(PACKER_WITHOUT "" CACHE STRING "Optional libraries to leave out, of ${packer_optional_libraries}")
foreach(name IN LISTS PACKER_WITHOUT)
    if(NOT name IN_LIST packer_optional_libraries)
        message(FATAL_ERROR "PACKER_WITHOUT: ${name} is not one of ${packer_optional_libraries}")
    endif()
endforeach()

function(packer_use_if_found name target)
    if(TARGET ${target} AND NOT name IN_LIST PACKER_WITHOUT)
        add_library(packer::${name} INTERFACE IMPORTED)
        target_link_libraries(packer::${name} INTERFACE ${target})
    else()
        message(NOTICE "packer is built without ${name}")
    endif()
endfunction()

find_package(draco QUIET)
find_package(assimp QUIET)
find_package(JPEG QUIET)
find_package(libavif QUIET)
find_package(PNG QUIET)

find_package(WebP CONFIG QUIET)
find_library(WEBP_LIBRARY webp)
if(WEBP_LIBRARY AND NOT TARGET WebP::webp)  # Debian has no CMake package for it
    add_library(WebP::webp INTERFACE IMPORTED)
    target_link_libraries(WebP::webp INTERFACE ${WEBP_LIBRARY})
endif()

find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
find_library(STB_LIBRARY stb)
if(STB_INCLUDE_DIR)
    add_library(stb::stb INTERFACE IMPORTED)
    target_include_directories(stb::stb INTERFACE ${STB_INCLUDE_DIR})
    if(STB_LIBRARY)
        target_link_libraries(stb::stb INTERFACE ${STB_LIBRARY})
    else()  # only Debian builds it; Assimp may hold a copy, so ours is static
        set_property(SOURCE ${PROJECT_SOURCE_DIR}/lib/pixels/stb.cpp PROPERTY COMPILE_DEFINITIONS
            STB_IMAGE_IMPLEMENTATION STB_IMAGE_STATIC STB_IMAGE_RESIZE_IMPLEMENTATION STB_IMAGE_RESIZE_STATIC)
    endif()
endif()

packer_use_if_found(assimp assimp::assimp)
packer_use_if_found(avif avif)
packer_use_if_found(draco draco::draco)
packer_use_if_found(jpeg JPEG::JPEG)
packer_use_if_found(png PNG::PNG)
packer_use_if_found(stb stb::stb)
packer_use_if_found(webp WebP::webp)
