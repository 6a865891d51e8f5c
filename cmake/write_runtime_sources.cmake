# Writes OUTPUT, a C++ file that holds the text of SOURCES, for `packer embed`. Paths are relative to ROOT.
set(entries "")
foreach(path IN LISTS SOURCES)
    file(READ ${ROOT}/${path} text)
    # MSVC takes no literal of over 16,380 bytes, but joins shorter ones.
    string(REPEAT "[^\n]*\n" 64 lines)
    string(REGEX REPLACE "${lines}" "\\0)pk_source\" R\"pk_source(" text "${text}")
    string(APPEND entries "    {\"${path}\", R\"pk_source(${text})pk_source\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"lib/embed/runtime_sources.h\"

static const packer::SourceFile built_in_sources[] = {
${entries}};

std::span<const packer::SourceFile> packer::runtime_sources() { return built_in_sources; }
")
