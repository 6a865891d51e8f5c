#include <fmt/core.h>

#include <thread>

#include "cli/command.h"
#include "lib/pack/settings/tables.h"
#include "lib/view/server.h"

namespace packer {
namespace {

constexpr int default_port = 8417;  // a fixed one, so that an open page finds a restarted server

}  // namespace

Report run_view(Invocation& invocation) {
    using Text = const std::string&;
    Path packed, source;
    int port = default_port;
    SourceOptions options;
    bool as_cache = false;
    Option input = input_option("The .pk file; without one, drop files on the page", packed);
    input.use = Option::Use::optional;
    invocation.parse(
        Options{
            input,
            {"--against", "SOURCE", "The model that it was packed from; give the options below as for `pack`",
             [&](Text text) { source = parse_path(text); }},
            {"--port", "N", fmt::format("The port on this machine (default {}); 0 for any that is free", default_port),
             [&](Text text) { port = parse_integer(text, 0, UINT16_MAX); }}} +
        options_named(cache_source_table(options.import, as_cache) + clip_table(options.clips),
                      {"--cache", "--fps", "--clip", "--range"}) +
        import_table(options.import));
    if (packed.empty() && !source.empty()) throw UsageError("--against needs a .pk file to compare with");

    Showroom showroom(packed, source, options);
    const ViewServer server(showroom, uint16_t(port));
    invocation.print({.json = {{"address", server.address()}},
                      .lines = {fmt::format("Open {} in a browser. Ctrl+C stops the viewer.", server.address())}});
    invocation.json = false;  // there is one report, and warnings go to stderr
    for (;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        invocation.print({.warnings = showroom.refresh()});
    }
}

}  // namespace packer
