# find_package(packer) gives packer::runtime and packer::runtime_shared, the tool as packer::packer, and packer_add_assets.
include(${CMAKE_CURRENT_LIST_DIR}/packer-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/packer_add_assets.cmake)
