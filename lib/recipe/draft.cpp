#include "lib/recipe/draft.h"

#include <fmt/core.h>

#include "lib/base/error.h"
#include "lib/import/import.h"

namespace packer::recipe {

pk::recipe::Command view_of(Step& step) {
    pk::recipe::Command command = {step.verb, {step.numbers[0], step.numbers[1]}};
    for (size_t i = 0; i < step.formulas.size(); i++) command.formulas[i] = view_of(step.formulas[i]);
    for (size_t i = 0; i < step.tables.size(); i++) {
        const uint32_t columns = signature_of(step.verb).columns[i];
        Decimals& table = step.tables[i];
        if (columns) command.tables[i] = {table.digits.data(), uint32_t(table.digits.size() / columns), table.decimals};
    }
    return command;
}

void Draft::define(const Token& name, const std::string& kind, size_t index) {
    constexpr size_t most_definitions = 2000;
    if (names.size() == most_definitions) {
        fail(name.place, fmt::format("a recipe can define {} things", most_definitions), "split it into several");
    }
    const auto [entry, is_new] = names.try_emplace(name.text, Definition{kind, index, name.place});
    if (is_new) return;
    fail(name.place, fmt::format("{} is already defined, on line {}", name.described(), entry->second.place.line),
         "choose another name");
}

size_t Draft::find(const Token& name, const std::string& kind, std::string called) const {
    if (called.empty()) called = kind;
    const auto entry = names.find(name.text);
    if (entry != names.end() && entry->second.kind == kind) return entry->second.index;
    std::vector<std::string> known;
    for (const auto& [other, definition] : names) {
        if (definition.kind == kind) known.push_back(other);
    }
    fail(name.place,
         entry == names.end() ? fmt::format("there is no {} {}", called, name.described())
                              : fmt::format("{} is a {}, not a {}", name.described(), entry->second.kind, called),
         suggest(name.text, known, fmt::format("a {} must be defined above the place that uses it", called)));
}

const Scene& Draft::import(const Token& file) {
    try {
        const Path path = source.locate(file.text, source.path());
        if (imports.contains(path)) return imports[path];
        Imported imported = import_file(path, source.options());
        for (const Path& read : imported.files) source.list_as_read(read);
        for (const std::string& warning : imported.warnings) source.warn(warning);
        return imports[path] = std::move(imported.scene);
    } catch (const Error& error) {
        fail(file.place, error.what(),
             "a recipe reads the files that `packer mesh` does, by a path from its own folder");
    }
}

}  // namespace packer::recipe
