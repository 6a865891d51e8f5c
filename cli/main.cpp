#include <fmt/core.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/terminal.h"
#include "lib/base/system.h"

namespace packer {
namespace {

constexpr Command commands[] = {
    {"mesh", "Compress geometry, with the nodes and skins that it hangs on",
     "packer mesh statue.obj -o statue.pk --error 0.1%", run_mesh, ".pk"},
    {"anim", "Compress nodes and their clips", "packer anim walk.bvh -o walk.pk --unit 0.01 --error 1mm", run_anim,
     ".pk"},
    {"pack", "Compress whole assets and recipes into one file, within an error or a budget",
     "packer pack hero.glb clips/ props/ -o game.pk --error 1mm", run_pack, ".pk"},
    {"unpack", "Decode a .pk file to .glb, .gltf, .obj or .ply", "packer unpack statue.pk -o statue.glb", run_unpack},
    {"inspect", "Show what is in a .pk file, and where its bytes went", "packer inspect statue.pk --depth 2",
     run_inspect},
    {"compare", "Tabulate sizes, errors and speeds beside other compressors, or check a .pk file against its source",
     "packer compare models/ --bits 12 --html report.html", run_compare},
    {"view", "Show a .pk file in your browser, beside its source and with a map of the error",
     "packer view hero.pk --against hero.fbx", run_view},
    {"embed", "Write a header with the data and a decoder cut down to what it uses",
     "packer embed statue.pk -o statue.h --trusted", run_embed, ".h"},
};

std::string overview() {
    std::string text = "Compress meshes and animation within an error that you state\nUsage: packer SUBCOMMAND ...\n\n";
    for (const Command& command : commands) text += fmt::format("  {:<9}{}\n", command.name, command.summary);
    return text +
           fmt::format("\nExample:\n  {}\n\n`packer SUBCOMMAND --help` lists its options.\n", commands[0].example);
}

// Takes the subcommand's name out of the arguments.
const Command& take_command(std::vector<std::string>& arguments) {
    const auto has = [&](const char* flag) { return std::ranges::count(arguments, flag) > 0; };
    const auto word = std::ranges::find_if(arguments, [](const std::string& text) { return !text.starts_with('-'); });
    if (word == arguments.end()) {
        if (has("--version")) throw EarlyExit{version_text() + "\n"};
        if (has("--help") || has("-h")) throw EarlyExit{overview()};
        throw UsageError("give a subcommand");
    }
    if (*word == "help") {
        *word = "--help";
        return take_command(arguments);
    }
    const Command* found = std::ranges::find(commands, *word, &Command::name);
    if (found == std::end(commands)) throw UsageError(fmt::format("'{}' is not a subcommand", *word));
    arguments.erase(word);
    return *found;
}

int run(Invocation& invocation) {
    try {
        invocation.command = &take_command(invocation.arguments);
        const Report report = invocation.command->run(invocation);
        invocation.print(report);
        if (std::ferror(stdout)) throw std::runtime_error("cannot write the report to standard output");
        return report.failure.empty() ? 0 : 1;
    } catch (const EarlyExit& exit) {
        std::fputs(exit.text.c_str(), stdout);
        return 0;
    } catch (const UsageError& error) {
        const std::string name = invocation.command ? invocation.command->name + std::string(" ") : "";
        invocation.print_error(fmt::format("{}; see `packer {}--help`", error.what(), name));
        return 2;
    } catch (const std::bad_alloc&) {
        invocation.print_error("out of memory");
    } catch (const std::exception& error) {
        invocation.print_error(error.what());
    }
    return 1;
}

}  // namespace
}  // namespace packer

int main(int count, char** arguments) {
    packer::Invocation invocation{.arguments = packer::start_program(count, arguments)};
    return packer::run(invocation);
}
