// A recipe's text as words, numbers, quoted texts and symbols.
#pragma once

#include <string>
#include <vector>

#include "lib/base/files.h"

namespace packer::recipe {

struct Place {
    const Path* file = nullptr;
    uint32_t line = 1, column = 1;  // columns count characters
};

// "file:line:column: remark"
std::string remark_at(const Place& place, const std::string& remark);

// Throws the Error for a mistake in a recipe.
[[noreturn]] void fail(const Place& place, const std::string& cause, const std::string& hint);

// "did you mean `x`?" if one of the `known` words is close to `word`, and else `otherwise`.
std::string suggest(const std::string& word, const std::vector<std::string>& known, const std::string& otherwise);

// "a, b and c"
std::string listed(const std::vector<std::string>& words);

enum class TokenKind { word, number, text, symbol, line_end, file_end };

struct Token {
    TokenKind kind = TokenKind::file_end;
    std::string text;
    double number = 0;
    Place place;

    // Whether it is this word or symbol.
    bool is(std::string_view spelling) const { return kind != TokenKind::text && text == spelling; }

    // For a message.
    std::string described() const;
};

// The last token is the file's end. Brackets are balanced. A semicolon is a line end; there is none inside round or
// square brackets, after an operator or a comma, or after a backslash.
std::vector<Token> split_into_tokens(std::string_view text, const Path& file);

}  // namespace packer::recipe
