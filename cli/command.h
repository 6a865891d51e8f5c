// What a subcommand is: it parses its options, does its work and returns a report.
#pragma once

#include <nlohmann/json.hpp>

#include "lib/pack/settings/option.h"

namespace packer {

using ReportJson = nlohmann::ordered_json;

struct Report {
    ReportJson json = ReportJson::object();  // for --json; warnings and what was not stored are added to it
    std::vector<std::string> lines;          // for people, on stdout
    std::vector<std::string> warnings;       // on stderr, even with --quiet
    std::vector<std::string> not_stored;     // likewise
    std::string failure;                     // if not empty, an error that follows the report; the exit status is 1

    void add_warnings(const std::vector<std::string>& more) {
        warnings.insert(warnings.end(), more.begin(), more.end());
    }
    void add_not_stored(const std::vector<std::string>& more) {
        not_stored.insert(not_stored.end(), more.begin(), more.end());
    }
};

// Ends the program with exit status 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Ends the program with exit status 0, after --help or --version.
struct EarlyExit {
    std::string text;
};

struct Invocation;

struct Command {
    const char* name;
    const char* summary;
    const char* example;
    Report (*run)(Invocation&);
    const char* format = nullptr;  // the extension that suits its -o; null if the output's own chooses the format
};

struct Invocation {
    const Command* command = nullptr;
    std::vector<std::string> arguments;
    bool json = false, quiet = false;
    bool file_on_stdout = false;  // then the summary goes to stderr

    // Applies the arguments to `options` and those that every subcommand has, and checks the paths of the outputs.
    void parse(const Options& options);

    // Prints as --json and --quiet say. A subcommand calls these itself only if it goes on running.
    void print(const Report& report) const;
    void print_error(const std::string& message) const;
};

// Those of a table that a subcommand takes.
Options options_named(Options table, const std::vector<std::string>& names);

Report run_mesh(Invocation& invocation);
Report run_anim(Invocation& invocation);
Report run_pack(Invocation& invocation);
Report run_unpack(Invocation& invocation);
Report run_embed(Invocation& invocation);
Report run_inspect(Invocation& invocation);
Report run_compare(Invocation& invocation);
Report run_view(Invocation& invocation);

}  // namespace packer
