cmake_minimum_required(VERSION 3.25)
project(packer VERSION 0.1.0 DESCRIPTION "Compressor for meshes and animation" LANGUAGES C CXX)

option(PACKER_TOOL "Build the packer tool, not only the runtime" ${PROJECT_IS_TOP_LEVEL})
option(PACKER_TESTS "Build the tests and benchmarks" OFF)
option(PACKER_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

if(NOT MSVC)
    # Fused multiply-adds would make floats differ between processors.
    add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                        $<$<BOOL:${PACKER_WERROR}>:-Werror>)
endif()

add_subdirectory(formats)
if(PACKER_TOOL)
    add_subdirectory(lib)
    add_subdirectory(cli)
    if(PACKER_TESTS)
        enable_testing()
        add_subdirectory(tests)
        add_subdirectory(bench)
    endif()
endif()
