# What `cmake --install` and the .deb hold: the tool, the runtime with its headers, the CMake package and the docs.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/packer)

set_target_properties(packer_runtime PROPERTIES EXPORT_NAME runtime)
install(TARGETS packer_runtime EXPORT packer-targets)
if(TARGET packer_runtime_shared)
    install(TARGETS packer_runtime_shared EXPORT packer-targets)
endif()
if(PACKER_TOOL)
    install(TARGETS packer EXPORT packer-targets)
endif()
install(DIRECTORY formats/include/ TYPE INCLUDE)

# The pages link to the samples, the specification and the runtime's source, so all lie as they do in the repository.
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(DIRECTORY docs formats samples TYPE DOC OPTIONAL USE_SOURCE_PERMISSIONS
        REGEX "/(node_modules|__pycache__)$" EXCLUDE)

write_basic_package_version_file(packer-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT packer-targets NAMESPACE packer:: DESTINATION ${package_folder})
install(FILES cmake/packer-config.cmake cmake/packer_add_assets.cmake ${PROJECT_BINARY_DIR}/packer-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The packer project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Packs 3D assets within a stated error, and ships a small C library that loads them.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ${PACKER_TOOL})
include(CPack)
