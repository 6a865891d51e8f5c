include(${PROJECT_SOURCE_DIR}/cmake/libraries.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER library_sources EXCLUDE REGEX "/absent/[a-z]+\\.cpp$")

# The sources that are named after an optional library compile apart from the rest, or else absent/NAME.cpp does. So the
# tests can link a tool that has none of them, at little cost.
set(optional_sources "")
set(optional_targets "")
foreach(name IN LISTS packer_optional_libraries)
    set(sources ${library_sources})
    list(FILTER sources INCLUDE REGEX "/(${name}/[a-z_]+|${name}(_[a-z]+)?)\\.cpp$")
    list(REMOVE_ITEM library_sources ${sources})
    if(TARGET packer::${name})
        list(APPEND optional_sources ${sources})
        list(APPEND optional_targets packer::${name})
    else()
        list(APPEND optional_sources ${CMAKE_CURRENT_SOURCE_DIR}/absent/${name}.cpp)
    endif()
endforeach()
add_library(packer_optional OBJECT ${optional_sources})
target_link_libraries(packer_optional PRIVATE packer_required ${optional_targets})

add_library(packer_library STATIC ${library_sources} $<TARGET_OBJECTS:packer_optional>)
target_link_libraries(packer_library PUBLIC packer_required INTERFACE "$<LINK_ONLY:${optional_targets}>")

target_precompile_headers(packer_library PRIVATE
    <algorithm> <filesystem> <functional> <map> <memory> <optional> <set> <span> <unordered_map> <fmt/format.h>
    <glm/gtc/quaternion.hpp>)

if(PACKER_SANITIZE)
    # Optimising instrumented code takes more time than it saves the tests, except in the clip encoder.
    target_compile_options(packer_library PRIVATE -O0)
    target_compile_options(packer_optional PRIVATE -O0)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/packer_library.dir/Unity/unity_anim_cxx.cxx
        PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
    # Clang reads only what a file uses of a precompiled header, so a larger one pays.
    target_precompile_headers(packer_library PRIVATE <charconv> <numeric> <sstream> <nlohmann/json.hpp>)
endif()

# With CMAKE_UNITY_BUILD, each folder compiles as one file.
set_target_properties(packer_library packer_optional PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS library_sources optional_sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_source_files_properties(base/system_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # for its macros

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
