find_package(LibLZMA)
set(available ${LIBLZMA_FOUND})
set(libraries LibLZMA::LibLZMA)
