find_package(assimp REQUIRED)
find_package(cereal REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(JPEG REQUIRED)
find_package(libavif REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nanoflann REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(Poco REQUIRED COMPONENTS Foundation Net)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)  # Debian's CMake package for it fails without its command-line tools

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
add_library(packer_library STATIC ${library_sources})
target_include_directories(packer_library PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(packer_library PUBLIC
    packer_metered_runtime
    assimp::assimp
    avif
    cereal::cereal
    Eigen3::Eigen
    fmt::fmt
    glm::glm
    ICU::i18n
    ICU::uc
    JPEG::JPEG
    LibLZMA::LibLZMA
    meshoptimizer::meshoptimizer
    nanoflann::nanoflann
    nlohmann_json::nlohmann_json
    PNG::PNG
    Poco::Foundation
    Poco::Net
    pugixml::pugixml
    TBB::tbb
    tomlplusplus::tomlplusplus
    ZLIB::ZLIB
    zstd::libzstd_shared
    ${STB_LIBRARY}
    ${WEBP_LIBRARY}
    ${ZIP_LIBRARY}
)

target_precompile_headers(packer_library PRIVATE
    <algorithm> <filesystem> <functional> <map> <memory> <optional> <set> <span> <unordered_map> <fmt/format.h>
    <glm/gtc/quaternion.hpp>)

if(PACKER_SANITIZE)
    # Optimising instrumented code takes more time than it saves the tests, except in the clip encoder.
    target_compile_options(packer_library PRIVATE -O0)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/packer_library.dir/Unity/unity_anim_cxx.cxx
        PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
    # Clang reads only what a file uses of a precompiled header, so a larger one pays.
    target_precompile_headers(packer_library PRIVATE <charconv> <numeric> <sstream> <nlohmann/json.hpp>)
endif()

# With CMAKE_UNITY_BUILD, each folder compiles as one file.
set_target_properties(packer_library PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS library_sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

# `packer embed` carries the runtime's text.
file(GLOB_RECURSE embedded_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/formats/codec/*.h ${PROJECT_SOURCE_DIR}/formats/embed/*.h
    ${PROJECT_SOURCE_DIR}/formats/include/*.h
    ${PROJECT_SOURCE_DIR}/formats/runtime/*.h ${PROJECT_SOURCE_DIR}/formats/runtime/*.cpp
    ${PROJECT_SOURCE_DIR}/formats/extras/*.h ${PROJECT_SOURCE_DIR}/formats/extras/*.cpp)
list(TRANSFORM embedded_sources PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT runtime_sources.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DSOURCES=${embedded_sources}" -DOUTPUT=runtime_sources.cpp
            -P ${PROJECT_SOURCE_DIR}/cmake/write_runtime_sources.cmake
    DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/write_runtime_sources.cmake
    VERBATIM)
target_sources(packer_library PRIVATE runtime_sources.cpp)

# Draco is optional. Only the sources that are named after it may use it.
find_package(draco QUIET)
if(TARGET draco::draco)
    target_link_libraries(packer_library PUBLIC draco::draco)
    file(GLOB_RECURSE draco_sources CONFIGURE_DEPENDS *draco*.cpp)
    set_source_files_properties(${draco_sources} PROPERTIES COMPILE_DEFINITIONS PACKER_HAS_DRACO)
endif()
