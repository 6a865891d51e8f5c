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
        # At -O2 it would leave most loops scalar, and all that choose between floats.
        target_compile_options(${name} PRIVATE -fvect-cost-model=dynamic -fno-trapping-math)
    endif()
endfunction()

# What a game links.
packer_add_runtime(packer_runtime)
add_library(packer::runtime ALIAS packer_runtime)

# Gives a shared library a list of the functions that the public headers declare, and so hides all else. The linker does
# this, not an attribute in the headers, so that the static library's objects serve as they are.
function(packer_export_public_functions target)
    file(GLOB headers CONFIGURE_DEPENDS include/*.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    set(functions "")
    foreach(header IN LISTS headers)
        file(READ ${header} text)
        string(REGEX MATCHALL "\n[a-z][a-z0-9_ *]* pk_[a-z0-9_]+\\(" declarations "${text}")
        list(FILTER declarations EXCLUDE REGEX "^\nstatic ")
        list(TRANSFORM declarations REPLACE ".* (pk_[a-z0-9_]+)\\($" "\\1")
        list(APPEND functions ${declarations})
    endforeach()

    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${target}.exports)
    if(WIN32)
        string(APPEND exports .def)
        list(JOIN functions "\n" lines)
        file(CONFIGURE OUTPUT ${exports} CONTENT "EXPORTS\n${lines}\n")
        target_sources(${target} PRIVATE ${exports})
    elseif(APPLE)
        list(JOIN functions "\n_" lines)
        file(CONFIGURE OUTPUT ${exports} CONTENT "_${lines}\n")
        target_link_options(${target} PRIVATE "LINKER:-exported_symbols_list,${exports}")
    else()
        list(JOIN functions ";\n" lines)
        file(CONFIGURE OUTPUT ${exports} CONTENT "{\nglobal:\n${lines};\nlocal: *;\n};\n")
        target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
endfunction()

# What other languages load. Under the static library's name, -lpacker_runtime would choose it, and then not find it at
# run time. SOVERSION goes up only if a function or a struct changes; see docs/cmake.md.
get_property(platform_has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(platform_has_shared_libraries)
    add_library(packer_runtime_shared SHARED $<TARGET_OBJECTS:packer_runtime>)
    add_library(packer::runtime_shared ALIAS packer_runtime_shared)
    add_dependencies(packer_runtime_shared packer_runtime)
    target_include_directories(packer_runtime_shared
        INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
    set_target_properties(packer_runtime_shared PROPERTIES
        SOVERSION 1 LINKER_LANGUAGE C EXPORT_NAME runtime_shared)  # as C, it gets no C++ library
    if(NOT PROJECT_IS_TOP_LEVEL)
        set_target_properties(packer_runtime_shared PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    if(WIN32)
        set_target_properties(packer_runtime_shared PROPERTIES PREFIX "")  # one name from MinGW and MSVC
    endif()
    packer_export_public_functions(packer_runtime_shared)
endif()

# The same sources with the meter that the tool reads costs from.
if(PACKER_TOOL)
    packer_add_runtime(packer_metered_runtime)
    target_compile_definitions(packer_metered_runtime PUBLIC PK_METERED=1)
endif()
