#include "lib/embed/embed.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "lib/base/error.h"
#include "lib/base/wording.h"
#include "lib/decode/stage_list.h"
#include "lib/embed/identifiers.h"
#include "lib/embed/specialise.h"

namespace packer {

Report run_embed(Invocation& invocation) {
    Path input, output;
    EmbedOptions options;
    invocation.parse({
        input_option("The .pk file", input),
        output_option("The header to write; - for standard output", output),
        {"--name", "NAME", "What the identifiers start with; default: the header's name",
         [&](const std::string& name) { options.name = name; }},
        flag_option("--trusted", "Make a decoder for this data alone, without checks on input", options.trusted),
    });
    if (options.name.empty()) options.name = (invocation.file_on_stdout ? input : output).stem().string();

    const LoadedFile file = about_file(input, [&] { return LoadedFile(read_file(input)); });
    const std::string header = about_file(input, [&] { return embed(file, options); });
    write_files({{output, Bytes(header.begin(), header.end())}}, {input});

    const pk::Stages stages = stages_of(file.file());
    const std::string name = identifier_prefix(options.name);
    const auto [size, recipe_parts] = options.trusted ? estimate_embedded_size(file) : estimate_general_size(file);
    const bool specialised = options.trusted && can_specialise(file.file());
    const std::vector<std::string> used = stage_names(stages);
    const bool needs_zstd = pk_needs_zstd(&file.file());

    Report report;
    report.json = {{"input", input.string()},
                   {"output", output.string()},
                   {"name", name},
                   {"data_bytes", file.bytes().size()},
                   {"decoder_bytes", size.decoder},
                   {"total_bytes", size.sum()},
                   {"stages", used},
                   {"trusted", options.trusted},
                   {"specialised", specialised},
                   {"needs_zstd", needs_zstd}};
    if (!recipe_parts.empty()) report.json["recipe_parts"] = recipe_parts;
    report.lines = {fmt::format("{}: {} bytes in {}_data, and a {}decoder with {} (about {} bytes after xz{})",
                                output.string(), with_commas(file.bytes().size()), name,
                                specialised ? "specialised " : "", counted(used.size(), "stage"),
                                with_commas(size.decoder), options.trusted ? "" : ", plus its checks")};
    if (needs_zstd) report.warnings = {"this file also needs zstd: pass ZSTD_decompress to pk_open"};
    return report;
}

}  // namespace packer
