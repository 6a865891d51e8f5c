find_package(GTest REQUIRED)

# Tests spend their time in the library, and compile three times quicker unoptimised.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC packer_library GTest::gmock GTest::gtest_main)
if(PACKER_SANITIZE)
    # The linker keeps the first copy of an inline function, and only the runtime's copies are optimised.
    target_link_options(test_support INTERFACE $<TARGET_OBJECTS:packer_metered_runtime>)
endif()
target_precompile_headers(test_support PRIVATE
    <filesystem> <random> <ranges> <fmt/format.h> <gmock/gmock.h> <gtest/gtest.h>)
set_source_files_properties(support/places.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
    "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")

# Each folder's *_test.cpp files make one program, such as mesh_tests or mesh_surface_tests.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
include(GoogleTest)
foreach(folder IN LISTS folders)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    string(MAKE_C_IDENTIFIER ${folder} name)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE test_support)
    target_precompile_headers(${name}_tests REUSE_FROM test_support)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX ${name}. PROPERTIES LABELS ${name})
endforeach()

add_library(hash_file STATIC platforms/hash_file.c)
target_link_libraries(hash_file PRIVATE packer_library)
target_link_libraries(golden_tests PRIVATE hash_file)

find_library(OPENSUBDIV_LIBRARY osdCPU)
if(OPENSUBDIV_LIBRARY)
    target_link_libraries(extras_recipe_tests PRIVATE ${OPENSUBDIV_LIBRARY})
    target_compile_definitions(extras_recipe_tests PRIVATE PACKER_HAS_OPENSUBDIV)
endif()

# Each *_test.py and *_test.js uses the built tool from outside, as a user does.
find_package(Python3 REQUIRED)
find_program(node_program node REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.py */*_test.js)
set(environment PACKER_BUILD=${PROJECT_BINARY_DIR} PACKER_WEB_DIST=${PROJECT_BINARY_DIR}/web/package/dist
                PYTHONPATH=${PROJECT_SOURCE_DIR})
foreach(script IN LISTS scripts)
    cmake_path(GET script PARENT_PATH folder)
    cmake_path(GET script STEM name)
    set(interpreter ${node_program})
    if(script MATCHES "py$")
        set(interpreter ${Python3_EXECUTABLE})
    endif()
    add_test(NAME ${folder}.${name} COMMAND ${interpreter} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
    set_tests_properties(${folder}.${name} PROPERTIES LABELS "${folder};outside" TIMEOUT 900
        COST 10  # the long tests start first, so that all jobs end together
        ENVIRONMENT "${environment}")
endforeach()

# The tool's own objects once more, with none of the optional libraries.
file(GLOB stand_ins CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/absent/*.cpp)
add_executable(packer_bare ${stand_ins} $<TARGET_OBJECTS:packer> $<TARGET_OBJECTS:packer_library>)
get_target_property(tool_libraries packer LINK_LIBRARIES)
list(REMOVE_ITEM tool_libraries packer_library)
target_link_libraries(packer_bare PRIVATE packer_required ${tool_libraries})
