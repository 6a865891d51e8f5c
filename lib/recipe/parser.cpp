#include "lib/recipe/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "lib/recipe/functions.h"

namespace packer::recipe {
namespace {

constexpr size_t deepest_nesting = 100;
constexpr size_t most_visible_names = 2000;
constexpr size_t most_tokens_in_calls = 200000;

// Loosest first.
const std::vector<std::vector<std::string_view>> operator_levels = {
    {"||"}, {"&&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/"}};

// The rise for each unit of run. Walls and overhangs have 1,000 at most.
Term slope_of(Terms& terms, Term normal) {
    const Term run = terms.apply(Operation::max, {terms.swizzle(normal, "y"), terms.constant(0.001f)});
    return terms.apply(Operation::divide, {terms.apply(Operation::length, {terms.swizzle(normal, "xz")}), run});
}

}  // namespace

// One level of brackets, blocks or calls. Names that are bound within it end with it.
class Parser::Nesting {
public:
    explicit Nesting(Parser& parser) : parser_(parser), scope_(parser.scope_) {
        if (++parser.nesting_ <= deepest_nesting) return;
        fail(parser.peek().place, "this is nested too deeply",
             fmt::format("brackets, blocks and calls can go {} deep; name a part with `let`", deepest_nesting));
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { parser_.nesting_--, parser_.scope_ = scope_; }

private:
    Parser& parser_;
    const Binding* scope_;
};

Parser::Parser(std::string_view text, const Path& file)
    : tokens_(split_into_tokens(text, file)), tokens_left_(tokens_.size() + most_tokens_in_calls) {
    for (uint32_t input = 0; input < uint32_t(Input::count); input++) {
        define(input_names[input].name, terms_.input(Input(input)));
    }
    define("pi", terms_.constant(std::numbers::pi_v<float>));
    define("tau", terms_.constant(2 * std::numbers::pi_v<float>));
    define("x", terms_.constant(Value{{1, 0, 0}, 3}));
    define("y", terms_.constant(Value{{0, 1, 0}, 3}));
    define("z", terms_.constant(Value{{0, 0, 1}, 3}));
    define("age", terms_.input(Input::time));
    define("slope", slope_of(terms_, terms_.input(Input::normal)));
}

const Token& Parser::take() {
    if (tokens_left_-- == 0) {
        fail(peek().place, "the recipe is too large with its functions written out", "call functions less often");
    }
    return peek().kind == TokenKind::file_end ? peek() : tokens_[next_++];
}

bool Parser::accept(std::string_view spelling) {
    if (!peek().is(spelling)) return false;
    take();
    return true;
}

const Token& Parser::expect(TokenKind kind, const std::string& what, const std::string& hint) {
    if (peek().kind != kind) fail(peek().place, "expected " + what + ", not " + peek().described(), hint);
    return take();
}

void Parser::expect(std::string_view symbol, const std::string& hint) {
    if (!accept(symbol)) fail(peek().place, fmt::format("expected `{}`, not {}", symbol, peek().described()), hint);
}

bool Parser::at_statement_end() const {
    return peek().kind == TokenKind::line_end || peek().kind == TokenKind::file_end || peek().is("}");
}

void Parser::block(const Statement& statement, const std::map<std::string, Term>& given) {
    const Nesting nesting(*this);
    for (const auto& [name, term] : given) define(name, term);
    const size_t start = next_;
    while (peek().kind == TokenKind::line_end) next_++;
    if (!peek().is("{")) next_ = start;
    expect("{", "the statements go between { and }");
    statements(statement);
    take();
}

void Parser::statements(const Statement& statement) {
    while (peek().kind != TokenKind::file_end && !peek().is("}")) {
        if (!at_statement_end() && !definition()) {
            statement(expect(TokenKind::word, "a statement",
                             "to go on with the line before, end that with an operator or a backslash"));
        }
        end_statement();
    }
}

void Parser::end_statement() {
    if (!at_statement_end()) {
        fail(peek().place, "expected the end of the line, not " + peek().described(),
             "is an operator or a `;` missing?");
    }
    if (peek().kind == TokenKind::line_end) take();
}

bool Parser::definition() {
    if (accept("fn")) {
        define_function(expect(TokenKind::word, "a name", "write fn name(a, b) = formula"));
        return true;
    }
    if (!accept("let")) return false;
    const std::string hint = "write let name = formula";
    const Token& name = expect(TokenKind::word, "a name", hint);
    expect("=", hint);
    define(name.text, formula());
    return true;
}

void Parser::define_function(const Token& name) {
    const std::string hint =
        fmt::format("write fn {0}(a, b) = formula, or fn {0}(a, b) {{ let ...; formula }}", name.text);
    Function function;
    expect("(", hint);
    while (!accept(")")) {
        if (!function.parameters.empty()) expect(",", hint);
        function.parameters.push_back(expect(TokenKind::word, "a parameter's name", hint).text);
    }
    function.body = next_;
    if (!peek().is("{")) expect("=", hint);
    for (size_t open = 0; open > 0 || !at_statement_end();) {
        open += peek().is("{");
        open -= take().is("}");
    }
    bind(name.text, nullptr, function);
}

void Parser::define(const std::string& name, Term term) { bind(name, term, std::nullopt); }

void Parser::bind(const std::string& name, Term term, std::optional<Function> function) {
    const size_t visible = scope_ ? scope_->visible + 1 : 1;
    if (visible > most_visible_names) {
        fail(peek().place, fmt::format("over {} names are in use", most_visible_names),
             "a name in a block ends with it");
    }
    scope_ = &bindings_.emplace_back(Binding{name, term, std::move(function), scope_, visible});
}

const Parser::Binding* Parser::find(const std::string& name, bool function) const {
    const Binding* binding = scope_;
    while (binding && (binding->name != name || binding->function.has_value() != function)) binding = binding->outer;
    return binding;
}

std::vector<std::string> Parser::visible_names(bool functions) const {
    std::vector<std::string> names = functions ? built_in_function_names() : std::vector<std::string>{};
    for (const Binding* binding = scope_; binding; binding = binding->outer) {
        if (binding->function.has_value() == functions) names.push_back(binding->name);
    }
    return names;
}

Term Parser::formula() {
    const Nesting nesting(*this);
    const Term condition = binary(0);
    const Place place = peek().place;
    if (!accept("?")) return condition;
    const Term chosen = formula();
    expect(":", "write condition ? one value : another");
    return call_built_in(terms_, "?", {condition, chosen, formula()}, place);
}

Term Parser::binary(size_t level) {
    if (level == operator_levels.size()) return unary();
    Term left = binary(level + 1);
    while (std::ranges::any_of(operator_levels[level], [&](std::string_view symbol) { return peek().is(symbol); })) {
        const Token& symbol = take();
        left = call_built_in(terms_, symbol.text, {left, binary(level + 1)}, symbol.place);
    }
    return left;
}

Term Parser::unary() {
    if (peek().is("-") || peek().is("+") || peek().is("!")) {
        const Nesting nesting(*this);
        const Token& symbol = take();
        return symbol.is("+") ? unary()
                              : call_built_in(terms_, symbol.is("-") ? "unary -" : "!", {unary()}, symbol.place);
    }
    Term term = primary();
    while (accept(".")) term = lanes_of(term);
    return term;
}

Term Parser::primary() {
    const Token& token = take();
    if (token.kind == TokenKind::number) return terms_.constant(float(token.number));
    if (token.kind == TokenKind::word) return accept("(") ? call(token) : named_value(token);
    if (!token.is("(") || peek().is(")")) {
        fail(token.place, "expected a value, not " + (token.is("(") ? "`()`" : token.described()),
             "a value is a number, a name, a call, or a vector such as (0, 1, 0)");
    }
    const std::vector<Term> parts = comma_separated();
    uint32_t width = 0;
    for (const Term part : parts) width += part->width;
    if (width > 4) fail(token.place, fmt::format("this vector has {} numbers", width), "a vector has at most four");
    return parts.size() == 1 ? parts[0] : call_built_in(terms_, fmt::format("vec{}", width), parts, token.place);
}

std::vector<Term> Parser::comma_separated() {
    std::vector<Term> parts;
    while (!accept(")")) {
        if (!parts.empty()) expect(",", "values in round brackets have commas between them");
        parts.push_back(formula());
    }
    return parts;
}

Term Parser::lanes_of(Term vector) {
    const std::string hint = "lanes are x, y, z and w, or r, g, b and a, as in `p.xz`";
    const Token& letters = expect(TokenKind::word, "lanes", hint);
    std::string lanes;
    for (const char letter : letters.text) {
        const size_t lane = std::string_view("xyzwrgba").find(letter);
        if (lane == std::string_view::npos || lanes.size() == 4)
            fail(letters.place, letters.described() + " names no lanes", hint);
        if (lane % 4 >= vector->width) {
            fail(letters.place, fmt::format("{} has no lane `{}`", width_name(vector->width), letter), hint);
        }
        lanes += "xyzw"[lane % 4];
    }
    return terms_.swizzle(vector, lanes);
}

Term Parser::named_value(const Token& name) {
    if (const Binding* binding = find(name.text, false)) return binding->term;
    const std::vector<std::string> functions = visible_names(true);
    if (std::ranges::count(functions, name.text)) {
        fail(name.place, name.described() + " is a function", "call it, as in " + name.text + "(...)");
    }
    fail(name.place, name.described() + " has no value",
         suggest(name.text, visible_names(false), "give it one before this, with let " + name.text + " = ..."));
}

Term Parser::call(const Token& name) {
    static const std::vector<std::string> built_in = built_in_function_names();
    const Binding* binding = find(name.text, true);
    if (!binding && !std::ranges::count(built_in, name.text)) {
        fail(name.place, "there is no function " + name.described(),
             suggest(name.text, visible_names(true),
                     "a function must be defined before it is called, and cannot call itself"));
    }
    const std::vector<Term> arguments = comma_separated();
    return binding ? call_defined(*binding, arguments, name) : call_built_in(terms_, name.text, arguments, name.place);
}

Term Parser::call_defined(const Binding& binding, const std::vector<Term>& arguments, const Token& name) {
    const auto& [parameters, body] = binding.function.value();
    if (arguments.size() != parameters.size()) {
        fail(name.place,
             fmt::format("{} takes {} values, not {}", name.described(), parameters.size(), arguments.size()),
             parameters.empty() ? "it has no parameters" : "its parameters are " + listed(parameters));
    }
    const Nesting nesting(*this);
    const size_t after_call = std::exchange(next_, body);
    scope_ = binding.outer;
    for (size_t i = 0; i < arguments.size(); i++) define(parameters[i], arguments[i]);
    const bool braces = take().is("{");
    if (braces) {
        while (peek().kind == TokenKind::line_end || definition()) end_statement();
    }
    const Term result = formula();
    end_statement();
    if (braces) {
        while (peek().kind == TokenKind::line_end) take();
        expect("}", "a function ends with the formula that it gives");
    }
    next_ = after_call;
    return result;
}

}  // namespace packer::recipe
