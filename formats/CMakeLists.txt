file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.cpp extras/*.cpp)

function(packer_add_runtime name)
    add_library(${name} STATIC ${ARGN} ${runtime_sources})
    target_include_directories(${name}
        PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
        PRIVATE ${PROJECT_SOURCE_DIR})
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    if(NOT MSVC)
        target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        target_compile_options(${name} PRIVATE -fvect-cost-model=dynamic)  # at -O2 it would leave most loops scalar
    endif()
endfunction()

# What a game links.
packer_add_runtime(packer_runtime)
add_library(packer::runtime ALIAS packer_runtime)

# The same sources with the meter that the tool reads costs from.
if(PACKER_TOOL)
    packer_add_runtime(packer_metered_runtime)
    target_compile_definitions(packer_metered_runtime PUBLIC PK_METERED=1)
endif()
