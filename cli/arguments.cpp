// From tables of options to CLI11.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/command.h"
#include "cli/outputs.h"
#include "cli/terminal.h"
#include "lib/base/error.h"
#include "lib/base/glob.h"
#include "lib/base/system.h"
#include "lib/base/wording.h"

namespace packer {
namespace {

// The shells of Windows leave wildcards to the program.
std::vector<std::string> inputs_meant(const std::vector<std::string>& texts, const Option& option) {
    std::vector<std::string> inputs;
    for (const std::string& text : texts) {
        for (const Path& path : expand_wildcards(text)) inputs.push_back(path.string());
    }
    if (inputs.size() > 1 && option.use == Option::Use::required)
        throw UsageError("'" + texts.front() + "' matches " + counted(inputs.size(), "file") + "; give one");
    return inputs;
}

CLI::Option* add_option(CLI::App& app, const Option& option) {
    const auto set = [&option](const std::string& text) {
        try {
            option.set(text);
        } catch (const Error& error) {
            throw UsageError(option.name + ": " + error.what());
        }
    };
    if (option.value.empty())
        return app.add_flag_callback(
            option.name, [set] { set("true"); }, option.help);

    const auto set_each = [set, &option](const std::vector<std::string>& texts) {
        for (const std::string& text : option.name == "IN" ? inputs_meant(texts, option) : texts) set(text);
        return true;
    };
    CLI::Option* added = app.add_option(option.name, CLI::callback_t(set_each), option.help)->type_name(option.value);
    using enum Option::Use;
    added->required(option.use == required || option.use == required_repeatable);
    if (option.use == repeatable) added->take_all();
    if (option.use == required_repeatable) added->expected(1, -1)->allow_extra_args();
    return added;
}

// Every subcommand names its outputs by these options.
std::vector<Output> outputs_of(const CLI::App& app, const Command& command) {
    const std::pair<const char*, const char*> formats[] = {
        {"-o", command.format}, {"--depfile", ".d"}, {"--csv", ".csv"}, {"--html", ".html"}};
    std::vector<Output> outputs;
    for (const auto& [name, format] : formats) {
        const CLI::Option* option = app.get_option_no_throw(name);
        if (!option || option->empty() || option->results().back().empty()) continue;
        const Path path = option->results().back();
        outputs.push_back({name, path, format ? format : extension_of(path)});
    }
    return outputs;
}

}  // namespace

Options options_named(Options table, const std::vector<std::string>& names) {
    std::erase_if(table, [&](const Option& option) { return std::ranges::count(names, option.name) == 0; });
    return table;
}

void Invocation::parse(const Options& options) {
    const Options all = options + Options{flag_option("--json", "Print the report as JSON", json),
                                          flag_option("-q,--quiet", "Print only warnings and errors", quiet)};
    CLI::App app(command->summary, std::string("packer ") + command->name);
    app.allow_windows_style_options(false);  // a path may start with a slash there too
    app.footer(std::string("Example:\n  ") + command->example);
    app.get_formatter()->column_width(28);
    std::multimap<int, CLI::Option*> rivals;
    for (const Option& option : all) {
        CLI::Option* added = add_option(app, option);
        for (auto [rival, end] = rivals.equal_range(option.rivals); rival != end; ++rival)
            added->excludes(rival->second);
        if (option.rivals) rivals.emplace(option.rivals, added);
    }
    app.set_version_flag("--version", version_text());
    try {
        app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::CallForHelp&) {
        throw EarlyExit{app.help()};
    } catch (const CLI::CallForVersion&) {
        throw EarlyExit{version_text() + "\n"};
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    const std::vector<Output> outputs = outputs_of(app, *command);
    for (const Output& output : outputs) {
        if (!is_standard_output(output.path)) continue;
        file_on_stdout = true;
        if (json)
            throw UsageError(output.option + " " + output.path.string() + " and --json cannot share standard output");
    }
    check_outputs(outputs);
    if (!quiet) show_progress();
}

}  // namespace packer
