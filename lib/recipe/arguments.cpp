#include "lib/recipe/arguments.h"

#include <fmt/core.h>

#include <cmath>
#include <sstream>

#include "lib/recipe/functions.h"

namespace packer::recipe {
namespace {

std::vector<std::string> names_of(InputSet inputs) {
    std::vector<std::string> names;
    for (uint32_t input = 0; input < uint32_t(Input::count); input++) {
        if (inputs >> input & 1) names.push_back(fmt::format("`{}`", input_names[input].name));
    }
    return names;
}

void check_inputs(Term term, InputSet allowed, const Place& place) {
    if (!(term->inputs & ~allowed)) return;
    const std::string name = names_of(term->inputs & ~allowed)[0];
    const char* also = name == "`n`" ? ", nor has `slope`" : name == "`t`" ? ", nor has `age`" : "";
    fail(place, name + " has no value here" + also,
         allowed ? "this formula can use " + listed(names_of(allowed)) : "this must be a fixed value");
}

}  // namespace

Arguments::Arguments(Parser& parser, const Token& statement, std::string usage)
    : parser_(parser), statement_(statement), usage_(std::move(usage)) {
    std::istringstream words(usage_.substr(statement.text.size()));
    for (std::string word, option; words >> word;) {
        const bool is_option = word[0] >= 'a' && word[0] <= 'z';
        if (is_option) option = word;
        placeholders_[option] = is_option ? "" : word;
    }
    const auto more = [&] { return !parser.at_statement_end() && !parser.peek().is("{"); };
    const bool option_next = parser.peek().kind == TokenKind::word && placeholders_.contains(parser.peek().text);
    if (placeholders_.contains("") && more() && !option_next) read_value("");
    while (more()) read_option(parser.take());
}

void Arguments::read_block(const std::string& shared) {
    if (!parser_.peek().is("{") && given_.size() > given_.count("")) return;
    std::map<std::string, Term> names;
    if (!shared.empty() && has(shared)) names[shared] = get(shared).term;
    const auto read = [&](const Token& word) {
        read_option(word);
        if (word.text == shared) parser_.define(shared, get(shared).term);
    };
    parser_.block(read, names);
}

void Arguments::read_option(const Token& word) {
    if (word.kind != TokenKind::word)
        fail(word.place, fmt::format("`{}` does not expect {} here", statement_.text, word.described()), hint());
    if (!placeholders_.contains(word.text)) {
        std::vector<std::string> options;
        for (const auto& [option, placeholder] : placeholders_) options.push_back(option);
        fail(word.place, fmt::format("`{}` has no option {}", statement_.text, word.described()),
             suggest(word.text, options, hint()));
    }
    if (has(word.text)) fail(word.place, word.described() + " is given twice", "remove one");
    read_value(word.text);
}

void Arguments::read_value(const std::string& option) {
    const std::string& placeholder = placeholders_[option];
    Given given = {parser_.peek()};
    if (placeholder.starts_with('"')) {
        parser_.expect(TokenKind::text, "a text in double quotes", hint());
    } else if (placeholder.starts_with('<')) {
        parser_.expect(TokenKind::word, "a name", hint());
    } else if (placeholder.starts_with('[')) {
        given.rows = read_list();
    } else if (!placeholder.empty()) {
        given.term = parser_.formula();
    }
    given_[option] = std::move(given);
}

std::vector<Row> Arguments::read_list() {
    const std::string list_hint = "a list is such as [(0, 1), (2, 3)]";
    std::vector<Row> rows;
    parser_.expect("[", list_hint);
    while (!parser_.accept("]")) {
        Row& row = rows.emplace_back(Row{{}, parser_.peek().place});
        const auto read_term = [&] {
            const Term term = parser_.formula();
            check_inputs(term, 0, row.place);
            row.numbers.insert(row.numbers.end(), term->value.lanes, term->value.lanes + term->width);
        };
        const bool brackets = parser_.accept("(");
        read_term();
        if (brackets) {
            while (parser_.accept(",")) read_term();
            parser_.expect(")", list_hint);
        }
        if (!parser_.peek().is("]")) parser_.expect(",", list_hint);
    }
    return rows;
}

Place Arguments::place(const std::string& option) const {
    return has(option) ? get(option).token.place : statement_.place;
}

void Arguments::refuse(const std::string& option, const std::string& cause) const {
    fail(place(option), cause, hint());
}

std::string Arguments::subject(const std::string& option) const {
    return "`" + (option.empty() ? statement_.text : option) + "`";
}

const Arguments::Given& Arguments::get(const std::string& option) const {
    if (has(option)) return given_.at(option);
    refuse(option, fmt::format("`{}` needs {}{}", statement_.text, option.empty() ? "" : option + " ",
                               placeholders_.at(option)));
}

Term Arguments::formula(const std::string& option, WidthSet widths, InputSet inputs, Term otherwise) const {
    if (otherwise && !has(option)) return otherwise;
    const Term term = get(option).term;
    check_inputs(term, inputs, place(option));
    if (widths >> term->width & 1) return term;
    std::string wanted;
    for (uint32_t width = 1; width <= 4; width++) {
        if (widths >> width & 1) wanted += (wanted.empty() ? "" : " or ") + width_name(width);
    }
    refuse(option, fmt::format("{} takes {}, not {}", subject(option), wanted, width_name(term->width)));
}

double Arguments::number(const std::string& option, double low, double high, std::optional<double> otherwise) const {
    if (otherwise && !has(option)) return *otherwise;
    const float value = constant(option, number_only)[0];
    if (value >= float(low) && value <= float(high)) return value;
    refuse(option, fmt::format("{} takes a number from {} to {}, not {}", subject(option), low, high, value));
}

uint32_t Arguments::whole_number(const std::string& option, uint32_t low, uint32_t high,
                                 std::optional<double> otherwise) const {
    const double value = number(option, low, high, otherwise);
    if (value != std::floor(value))
        refuse(option, fmt::format("{} takes a whole number, not {}", subject(option), float(value)));
    return uint32_t(value);
}

Vec3 Arguments::vector(const std::string& option, std::optional<Vec3> otherwise) const {
    if (otherwise && !has(option)) return *otherwise;
    const Value value = constant(option, vec3_only);
    return {value[0], value[1], value[2]};
}

uint32_t Arguments::axis(const std::string& option) const {
    const Vec3 direction = vector(option);
    for (int axis = 0; axis < 3; axis++) {
        if (direction == Mat3(1)[axis]) return uint32_t(axis);
    }
    refuse(option, subject(option) + " takes x, y or z");
}

std::vector<double> Arguments::table(const std::string& option, size_t columns) const {
    std::vector<double> numbers;
    for (const Row& row : rows(option)) {
        if (row.numbers.size() != columns) {
            fail(row.place, fmt::format("expected {} numbers, not {}", columns, row.numbers.size()), hint());
        }
        numbers.insert(numbers.end(), row.numbers.begin(), row.numbers.end());
    }
    return numbers;
}

}  // namespace packer::recipe
