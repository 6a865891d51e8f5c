# Writes OUTPUT, a C++ file that holds the text of SOURCES, for `packer embed`. Paths are relative to ROOT.
set(entries "")
foreach(path IN LISTS SOURCES)
    file(READ ${ROOT}/${path} text)
    string(APPEND entries "    {\"${path}\", R\"pk_source(${text})pk_source\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"lib/embed/runtime_sources.h\"

static const packer::SourceFile built_in_sources[] = {
${entries}};

std::span<const packer::SourceFile> packer::runtime_sources() { return built_in_sources; }
")
