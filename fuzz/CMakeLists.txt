# A project of its own, so that a target builds only what it needs. scripts/fuzz configures it with clang.
cmake_minimum_required(VERSION 3.25)
project(packer_fuzz LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(sanitizers address,undefined,float-cast-overflow)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers} -fno-sanitize-recover=all)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,${sanitizers})

get_filename_component(root .. ABSOLUTE)
include_directories(${root} ${root}/formats/include)

# add_fuzzed_library(NAME GLOB...): the sources, from the project's root, that one or more targets test.
function(add_fuzzed_library name)
    list(TRANSFORM ARGN PREPEND ${root}/)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${name} STATIC ${sources})
endfunction()

# add_fuzzer(NAME LIBRARY SEED_GLOB...): builds NAME.cpp. Small files that match a glob, at any depth, start its corpus.
function(add_fuzzer name library)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE ${library})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/corpus/${name})
    file(GLOB_RECURSE seeds ${ARGN})
    foreach(seed IN LISTS seeds)
        file(SIZE ${seed} size)
        if(size LESS 16384)
            file(SHA1 ${seed} hash)
            file(COPY_FILE ${seed} ${PROJECT_BINARY_DIR}/corpus/${name}/${hash})
        endif()
    endforeach()
endfunction()

find_package(cereal REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(libavif REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(PNG REQUIRED)
find_package(Poco REQUIRED COMPONENTS Foundation)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

add_fuzzed_library(triangulation formats/extras/gpu/triangulate.cpp formats/extras/find_attribute.cpp)
add_fuzzed_library(base lib/base/*.cpp)
add_fuzzed_library(scene lib/scene/*.cpp)
add_fuzzed_library(status formats/runtime/status.cpp)
add_fuzzed_library(pixels lib/pixels/*.cpp formats/extras/decode_texels.cpp)
add_fuzzed_library(reading lib/import/common/*.cpp)
target_link_libraries(base PUBLIC fmt::fmt LibLZMA::LibLZMA Poco::Foundation TBB::tbb)
target_link_libraries(scene PUBLIC base triangulation Eigen3::Eigen)
target_link_libraries(pixels PUBLIC status avif JPEG::JPEG PNG::PNG ${STB_LIBRARY} ${WEBP_LIBRARY})
target_include_directories(pixels SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(reading PUBLIC scene pixels cereal::cereal pugixml::pugixml ${ZIP_LIBRARY})

add_fuzzed_library(parsers lib/import/*.cpp lib/import/gltf/*.cpp lib/absent/draco.cpp)
# These would need Assimp and Draco.
set_source_files_properties(${root}/lib/import/import.cpp ${root}/lib/import/find_inputs.cpp
                            ${root}/lib/import/gltf/draco.cpp PROPERTIES HEADER_FILE_ONLY ON)
target_link_libraries(parsers PUBLIC reading meshoptimizer::meshoptimizer)

set(cases ${root}/tests/cases)
set(models /usr/share/assimp/models)
add_fuzzer(gltf parsers ${cases}/*.gltf ${root}/tests/import/*.gltf ${models}/glTF2/*.gltf ${models}/glTF2/*.glb)
foreach(format obj mtl ply stl bvh)
    add_fuzzer(${format} parsers ${cases}/*.${format} ${root}/tests/import/*.${format} ${models}/*.${format})
endforeach()

add_fuzzed_library(cache_reader lib/import/cache/*.cpp)
target_link_libraries(cache_reader PUBLIC parsers)
add_fuzzer(pc2 cache_reader seeds/*.pc2)
add_fuzzer(mdd cache_reader seeds/*.mdd)
add_fuzzer(frame cache_reader ${cases}/*.obj ${cases}/*.ply ${root}/tests/import/*.obj ${root}/tests/import/*.ply)

add_fuzzed_library(collada_reader lib/import/collada/*.cpp)
add_fuzzed_library(threemf_reader lib/import/threemf/*.cpp)
target_link_libraries(collada_reader PUBLIC parsers)
target_link_libraries(threemf_reader PUBLIC parsers)
add_fuzzer(collada collada_reader ${root}/tests/import/*.dae ${models}/*.dae ${models}/*.DAE)
add_fuzzer(threemf threemf_reader ${root}/tests/import/*.model ${models}/*.3mf)

add_fuzzed_library(fbx_reader lib/import/fbx/*.cpp)
target_link_libraries(fbx_reader PUBLIC parsers ZLIB::ZLIB)
add_fuzzer(fbx fbx_reader seeds/*.fbx ${root}/tests/*.fbx ${models}/*.fbx ${models}/*.FBX)

add_fuzzed_library(recipe_compiler lib/recipe/*.cpp lib/container/*.cpp lib/decode/*.cpp formats/runtime/*.cpp
                   formats/extras/cache/*.cpp formats/extras/pose/*.cpp formats/extras/recipe/*.cpp
                   formats/extras/recipe/world/*.cpp)
target_compile_definitions(recipe_compiler PUBLIC PK_METERED=1 PK_MESH_STAGES=0)
target_link_libraries(recipe_compiler PUBLIC reading zstd::libzstd_shared)
add_fuzzer(recipe recipe_compiler ${root}/samples/*.pkr ${root}/tests/*.pkr)

add_fuzzed_library(runtime formats/runtime/*.cpp formats/extras/*.cpp formats/extras/cache/*.cpp
                   formats/extras/glb/*.cpp formats/extras/glb/*/*.cpp
                   formats/extras/gpu/*.cpp formats/extras/pose/*.cpp formats/extras/recipe/*.cpp
                   formats/extras/recipe/world/*.cpp)
target_compile_definitions(runtime PUBLIC PK_METERED=1)
target_link_libraries(runtime PUBLIC zstd)
add_fuzzer(decoder runtime ${root}/tests/golden/*.pk)
