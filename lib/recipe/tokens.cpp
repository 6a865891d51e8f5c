#include "lib/recipe/tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "formats/extras/recipe/noise.h"
#include "lib/base/error.h"
#include "lib/base/text.h"

namespace packer::recipe {
namespace {

constexpr std::string_view opening_brackets = "([{", closing_brackets = ")]}";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || uint8_t(c) >= 128; }

size_t edit_distance(const std::string& a, const std::string& b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= b.size(); i++) {
            diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter != b[i - 1])}));
        }
    }
    return row.back();
}

class Lexer {
public:
    Lexer(std::string_view text, const Path& file) : rest_(text), place_{&file} {}

    std::vector<Token> split() {
        while (!rest_.empty()) read_one();
        if (!open_.empty()) {
            fail(open_.back().place, "this " + open_.back().described() + " is never closed",
                 fmt::format("close it with `{}`", partner_of(open_.back())));
        }
        tokens_.push_back({.place = place_});
        return std::move(tokens_);
    }

private:
    static constexpr size_t longest_word = 200;
    static constexpr std::string_view no_break_space = "\xc2\xa0";

    static char partner_of(const Token& bracket) { return closing_brackets[opening_brackets.find(bracket.text[0])]; }

    char at(size_t offset) const { return offset < rest_.size() ? rest_[offset] : '\n'; }

    std::string take(size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(taken.size());
        for (const char c : taken) {
            place_.column += (c & 0xc0) != 0x80;
            if (c == '\n') place_ = {place_.file, place_.line + 1, 1};
        }
        return std::string(taken);
    }

    Token& add(TokenKind kind, size_t length) {
        const Place place = place_;
        return tokens_.emplace_back(Token{kind, take(length), 0, place});
    }

    void read_one() {
        const char c = at(0);
        if (c == ' ' || c == '\t' || c == '\f' || rest_.starts_with(no_break_space)) {
            take(c == no_break_space[0] ? 2 : 1);
        } else if (c == '#') {
            take(rest_.find('\n'));
        } else if (c == '\\') {
            read_continuation();
        } else if (c == '\n' || c == ';') {
            read_line_end();
        } else if (c == '"') {
            read_quoted();
        } else if (is_digit(c) || (c == '.' && is_digit(at(1)))) {
            read_number();
        } else if (is_letter(c)) {
            add(TokenKind::word, word_end(0));
        } else {
            read_symbol();
        }
    }

    size_t word_end(size_t length) const {
        while ((is_letter(at(length)) || is_digit(at(length))) && !rest_.substr(length).starts_with(no_break_space))
            length++;
        if (length > longest_word) fail(place_, "this word is too long", fmt::format("keep to {} bytes", longest_word));
        return length;
    }

    void read_continuation() {
        const size_t end = rest_.find_first_not_of(" \t", 1);
        if (at(end) != '\n' && at(end) != '#') {
            fail(place_, "a backslash must end its line", "it joins the next line to this one");
        }
        take(rest_.find('\n'));
        take(1);
    }

    void read_line_end() {
        const bool in_brackets = !open_.empty() && !open_.back().is("{");
        const bool unfinished = !tokens_.empty() && tokens_.back().kind == TokenKind::symbol &&
                                closing_brackets.find(tokens_.back().text[0]) == std::string_view::npos;
        if (at(0) == '\n' && (in_brackets || unfinished)) {
            take(1);
        } else {
            add(TokenKind::line_end, 1);
        }
    }

    void read_quoted() {
        const size_t end = rest_.find_first_of("\"\n", 1);
        if (at(end) != '"') fail(place_, "this text has no closing quote", "a text ends on the line where it starts");
        std::string& text = add(TokenKind::text, end + 1).text;
        text = text.substr(1, text.size() - 2);
    }

    void read_number() {
        size_t length = 0;
        while (is_digit(at(length)) || at(length) == '.') length++;
        if ((at(length) == 'e' || at(length) == 'E') && (at(length + 1) == '-' || at(length + 1) == '+')) length += 2;
        Token& token = add(TokenKind::number, word_end(length));
        const std::optional<double> number = parse_number(token.text);
        if (!number)
            fail(token.place, token.described() + " is not a number",
                 "write one such as 12, 0.5 or 1e-3, without a unit");
        if (!(*number <= pk::recipe::largest_number))
            fail(token.place, "this number is too large", "numbers go up to 1e9");
        token.number = *number;
    }

    void read_symbol() {
        if (rest_.starts_with("//") || rest_.starts_with("/*"))
            fail(place_, "this is not a comment", "comments start with #");
        for (const std::string_view pair : {"<=", ">=", "==", "!=", "&&", "||"}) {
            if (!rest_.starts_with(pair)) continue;
            add(TokenKind::symbol, 2);
            return;
        }
        const char c = at(0);
        if (std::string_view("+-*/<>=!?:,.()[]{}").find(c) == std::string_view::npos) {
            fail(place_, in_quotes({&c, 1}) + " has no meaning in a recipe",
                 c == '^'    ? "write pow(a, b) for a power"
                 : c == '%'  ? "write mod(a, b) for a remainder"
                 : c == '\'' ? "texts go in double quotes"
                             : "the operators are + - * / < <= > >= == != && || ! and ?:");
        }
        const Token& token = add(TokenKind::symbol, 1);
        if (opening_brackets.find(c) != std::string_view::npos) open_.push_back(token);
        if (closing_brackets.find(c) != std::string_view::npos) close(token);
    }

    void close(const Token& token) {
        if (open_.empty()) fail(token.place, "this " + token.described() + " closes nothing", "remove it");
        if (partner_of(open_.back()) != token.text[0]) {
            fail(open_.back().place, "this " + open_.back().described() + " is never closed",
                 fmt::format("a `{}` must come before the {} on line {}", partner_of(open_.back()), token.described(),
                             token.place.line));
        }
        open_.pop_back();
    }

    std::string_view rest_;
    Place place_;
    std::vector<Token> tokens_, open_;
};

}  // namespace

std::string remark_at(const Place& place, const std::string& remark) {
    return fmt::format("{}:{}:{}: {}", place.file->string(), place.line, place.column, remark);
}

void fail(const Place& place, const std::string& cause, const std::string& hint) {
    throw Error(*place.file, fmt::format("{}:{}", place.line, place.column), cause + "\n  hint: " + hint);
}

std::string suggest(const std::string& word, const std::vector<std::string>& known, const std::string& otherwise) {
    std::string hint = otherwise;
    size_t closest = 1 + (word.size() + 1) / 3;
    for (const std::string& candidate : known) {
        const size_t distance = edit_distance(lower_case(word), lower_case(candidate));
        if (distance >= closest) continue;
        closest = distance;
        hint = "did you mean `" + candidate + "`?";
    }
    return hint;
}

std::string listed(const std::vector<std::string>& words) {
    std::string text;
    for (size_t i = 0; i < words.size(); i++) text += (i == 0 ? "" : i + 1 < words.size() ? ", " : " and ") + words[i];
    return text;
}

std::string Token::described() const {
    if (kind == TokenKind::file_end) return "the end of the file";
    if (kind == TokenKind::line_end && text != ";") return "the end of the line";
    return kind == TokenKind::text ? in_quotes(text) : "`" + text + "`";
}

std::vector<Token> split_into_tokens(std::string_view text, const Path& file) { return Lexer(text, file).split(); }

}  // namespace packer::recipe
