# What the tool needs to build for Windows.
add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS _WIN32_WINNT=0x0A00)

if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_compile_options(-Wa,-mbig-obj)

    # The libstdc++ of Debian 12 gives a path as UTF-8, but makes one by widening each byte. The tool then compiles with
    # a copy of that header in which both are UTF-8.
    find_file(path_header bits/fs_path.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_CMAKE_FIND_ROOT_PATH
              NO_DEFAULT_PATH REQUIRED)
    file(READ ${path_header} text)
    string(REPLACE "_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>" "_UCvt : std::codecvt_utf8_utf16<wchar_t>"
           mended "${text}")
    if(NOT mended STREQUAL text)
        file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/mended/bits/fs_path.h CONTENT "${mended}")
        include_directories(SYSTEM ${PROJECT_BINARY_DIR}/mended)
    endif()
endif()

enable_language(RC)

# POCO brings <windows.h>, whose macros, such as `near`, must not reach the other files of a unity build.
function(packer_keep_windows_macros_apart target)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "/.*\\.cpp$")
    foreach(source IN LISTS sources)
        file(STRINGS ${source} includes REGEX "^#include <(Poco/|windows\\.h)")
        if(includes)
            set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
        endif()
    endforeach()
endfunction()

# Gives it the stack that it has on Linux, not an eighth of that, and a manifest.
function(packer_make_windows_program target)
    set(manifest ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/packer.manifest)
    if(MSVC)
        target_link_options(${target} PRIVATE /STACK:8388608)
        target_sources(${target} PRIVATE ${manifest})
    else()
        target_link_options(${target} PRIVATE LINKER:--stack,8388608)
        file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/manifest.rc CONTENT "1 24 \"${manifest}\"\n")  # 24 is RT_MANIFEST
        target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/manifest.rc)
    endif()
    target_link_libraries(${target} PRIVATE ws2_32 iphlpapi)
endfunction()
