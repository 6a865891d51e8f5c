# packer_add_assets(<target> [FILES] <file>...
#                   [COMMAND pack|mesh|anim] [OPTIONS <option>...]
#                   [OUTPUT <name>.pk] [DESTINATION <folder>] [IMAGE_FOLDER <folder>] [EMBED [TRUSTED]])
#
# Packs each file to <folder>/<stem>.pk before <target> is built, and again when it, a file that it refers to, the
# options or the tool change. docs/cmake.md has the rest.
include_guard(GLOBAL)
cmake_policy(VERSION 3.21...3.25)

function(packer_add_assets target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "EMBED;TRUSTED" "COMMAND;OUTPUT;DESTINATION;IMAGE_FOLDER" "FILES;OPTIONS")
    set(files ${arg_UNPARSED_ARGUMENTS} ${arg_FILES})
    if(NOT files)
        message(FATAL_ERROR "packer_add_assets(${target}): no files were given")
    endif()
    if(NOT arg_COMMAND)
        set(arg_COMMAND pack)
    endif()
    cmake_path(APPEND CMAKE_CURRENT_BINARY_DIR ${arg_DESTINATION} OUTPUT_VARIABLE folder)
    if(arg_IMAGE_FOLDER)
        cmake_path(APPEND folder ${arg_IMAGE_FOLDER} OUTPUT_VARIABLE image_folder)
        list(APPEND arg_OPTIONS --image-folder ${image_folder})
    endif()
    _packer_make_cache_absolute(arg_OPTIONS)
    _packer_find_tool(tool)

    set(outputs)
    if(arg_OUTPUT)
        cmake_path(APPEND folder ${arg_OUTPUT} OUTPUT_VARIABLE packed)
        _packer_add_asset(${packed} ${files})
    else()
        foreach(file IN LISTS files)
            cmake_path(GET file STEM LAST_ONLY stem)
            _packer_add_asset(${folder}/${stem}.pk ${file})
        endforeach()
    endif()

    # A target of their own lets the commands serve a target from any directory.
    string(MD5 digest "${outputs}")
    string(SUBSTRING ${digest} 0 8 digest)
    set(assets ${target}_assets_${digest})
    set(forget)
    if(CMAKE_GENERATOR MATCHES "Makefiles")
        # These add each depfile to what they remember of the last, so a renamed file would be out of date for ever.
        set(forget COMMAND ${CMAKE_COMMAND} -E rm -f CMakeFiles/${assets}.dir/compiler_depend.internal)
    endif()
    add_custom_target(${assets} ${forget} DEPENDS ${outputs} VERBATIM)
    if(NOT TARGET ${target})
        add_custom_target(${target} ALL)
    endif()
    add_dependencies(${target} ${assets})
    get_target_property(type ${target} TYPE)
    if(arg_EMBED AND NOT type STREQUAL "UTILITY")
        target_include_directories(${target} PRIVATE ${folder})
    endif()
endfunction()

# The tool runs in the source folder, but CMake takes a depfile's relative paths to start from the build folder.
function(_packer_make_cache_absolute options)
    set(words)
    set(before)
    foreach(word IN LISTS ${options})
        if(word MATCHES "^--cache=(.+)$")
            set(word ${CMAKE_MATCH_1})
            set(before --cache)
            list(APPEND words --cache)
        endif()
        if(before STREQUAL "--cache" AND NOT word MATCHES "^\\$<")
            cmake_path(ABSOLUTE_PATH word NORMALIZE)
        endif()
        list(APPEND words "${word}")
        set(before "${word}")
    endforeach()
    set(${options} "${words}" PARENT_SCOPE)
endfunction()

function(_packer_find_tool result)
    if(TARGET packer::packer AND NOT PACKER_EXECUTABLE)
        set(${result} $<TARGET_FILE:packer::packer> PARENT_SCOPE)
    else()
        find_program(PACKER_EXECUTABLE packer REQUIRED DOC "The packer tool, for packer_add_assets")
        set(${result} ${PACKER_EXECUTABLE} PARENT_SCOPE)
    endif()
endfunction()

# The commands for one .pk file from the inputs that follow it. It reads its caller's variables and adds to `outputs`.
function(_packer_add_asset packed)
    get_property(made GLOBAL PROPERTY packer_assets)
    if(packed IN_LIST made)
        message(FATAL_ERROR "packer_add_assets: two assets would be ${packed}; give one an OUTPUT or a DESTINATION")
    endif()
    set_property(GLOBAL APPEND PROPERTY packer_assets ${packed})

    set(inputs)
    foreach(input IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH input NORMALIZE)
        list(APPEND inputs ${input})
    endforeach()
    cmake_path(GET packed PARENT_PATH parent)
    cmake_path(GET packed FILENAME name)
    add_custom_command(OUTPUT ${packed}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${parent}
        COMMAND ${tool} ${arg_COMMAND} ${inputs} -o ${packed} --depfile ${packed}.d ${arg_OPTIONS}
        DEPENDS ${inputs} ${tool}
        DEPFILE ${packed}.d
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMENT "Packing ${name}"
        VERBATIM)
    list(APPEND outputs ${packed})

    if(arg_EMBED)
        cmake_path(REPLACE_EXTENSION packed LAST_ONLY .h OUTPUT_VARIABLE header)
        set(trust)
        if(arg_TRUSTED)
            set(trust --trusted)
        endif()
        add_custom_command(OUTPUT ${header}
            COMMAND ${tool} embed ${packed} -o ${header} --quiet ${trust}
            DEPENDS ${packed} ${tool}
            COMMENT "Embedding ${name}"
            VERBATIM)
        list(APPEND outputs ${header})
    endif()
    set(outputs ${outputs} PARENT_SCOPE)
endfunction()
