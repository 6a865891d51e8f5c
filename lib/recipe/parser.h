// Reads a recipe's tokens: its blocks, its formulas, and the `let` and `fn` that name them.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "lib/recipe/terms.h"

namespace packer::recipe {

class Parser {
public:
    Parser(std::string_view text, const Path& file);

    Terms& terms() { return terms_; }

    const Token& peek() const { return tokens_[next_]; }
    const Token& take();
    bool accept(std::string_view spelling);
    const Token& expect(TokenKind kind, const std::string& what, const std::string& hint);
    void expect(std::string_view symbol, const std::string& hint);
    bool at_statement_end() const;

    Term formula();

    // Reads statements up to the end of the file, or between braces. It deals with `let` and `fn` itself, and calls
    // `statement` with the first word of each of the others, which reads the rest. `given` has names for the block
    // alone.
    using Statement = std::function<void(const Token& word)>;
    void statements(const Statement& statement);
    void block(const Statement& statement, const std::map<std::string, Term>& given = {});

    // As `let` does.
    void define(const std::string& name, Term term);

private:
    // A function's body is read anew at each call, so that it serves numbers and vectors alike.
    struct Function {
        std::vector<std::string> parameters;
        size_t body;
    };
    struct Binding {
        std::string name;
        Term term;
        std::optional<Function> function;
        const Binding* outer;
        size_t visible;  // how many bindings it and the outer ones are
    };
    class Nesting;

    void end_statement();
    bool definition();
    void define_function(const Token& name);
    void bind(const std::string& name, Term term, std::optional<Function> function);
    const Binding* find(const std::string& name, bool function) const;
    std::vector<std::string> visible_names(bool functions) const;

    Term binary(size_t level);
    Term unary();
    Term primary();
    Term lanes_of(Term vector);
    Term named_value(const Token& name);
    Term call(const Token& name);
    Term call_defined(const Binding& binding, const std::vector<Term>& arguments, const Token& name);
    std::vector<Term> comma_separated();

    std::vector<Token> tokens_;
    size_t next_ = 0, tokens_left_, nesting_ = 0;
    Terms terms_;
    std::deque<Binding> bindings_;
    const Binding* scope_ = nullptr;
};

}  // namespace packer::recipe
