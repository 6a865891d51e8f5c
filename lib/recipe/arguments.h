// What follows a statement's first word, read by its line of usage.
//
// In a usage such as `extrude DISTANCE where CONDITION each`, a word in lower case is an option, and what follows it
// says what it takes: a FORMULA, a "TEXT", a <name>, a [LIST], or nothing. What follows the statement's own word is the
// option "". Options come in any order.
#pragma once

#include "lib/recipe/parser.h"
#include "lib/scene/math.h"

namespace packer::recipe {

// A bit for each width that is allowed.
using WidthSet = uint32_t;
constexpr WidthSet number_only = 1 << 1, vec2_only = 1 << 2, vec3_only = 1 << 3, vec4_only = 1 << 4;
constexpr WidthSet number_or_vec3 = number_only | vec3_only;

struct Row {
    std::vector<double> numbers;
    Place place;
};

class Arguments {
public:
    // Reads up to the end of the statement, or up to a `{`.
    Arguments(Parser& parser, const Token& statement, std::string usage);

    // Reads more options from between braces, one on each line, if a `{` is next. The block's formulas can use the
    // option `shared` by its name, once it is given.
    void read_block(const std::string& shared = "");

    bool has(const std::string& option) const { return given_.contains(option); }

    // Of an option's value, or of the statement if it is not given.
    Place place(const std::string& option = "") const;
    [[noreturn]] void refuse(const std::string& option, const std::string& cause) const;

    // Each of these fails if the option is missing and there is no `otherwise`, or if its value does not suit.
    Term formula(const std::string& option, WidthSet widths, InputSet inputs, Term otherwise = nullptr) const;
    Value constant(const std::string& option, WidthSet widths) const { return formula(option, widths, 0)->value; }
    double number(const std::string& option, double low, double high, std::optional<double> otherwise = {}) const;
    uint32_t whole_number(const std::string& option, uint32_t low, uint32_t high,
                          std::optional<double> otherwise = {}) const;
    Vec3 vector(const std::string& option, std::optional<Vec3> otherwise = {}) const;
    uint32_t axis(const std::string& option) const;  // 0 for x to 2 for z
    const Token& token(const std::string& option) const { return get(option).token; }
    const std::vector<Row>& rows(const std::string& option) const { return get(option).rows; }
    std::vector<double> table(const std::string& option, size_t columns) const;

private:
    struct Given {
        Token token;  // its first
        Term term = nullptr;
        std::vector<Row> rows;
    };

    void read_option(const Token& word);
    void read_value(const std::string& option);
    std::vector<Row> read_list();
    const Given& get(const std::string& option) const;
    std::string subject(const std::string& option) const;
    std::string hint() const { return "write " + usage_; }

    Parser& parser_;
    Token statement_;
    std::string usage_;
    std::map<std::string, std::string> placeholders_;  // for each option
    std::map<std::string, Given> given_;
};

}  // namespace packer::recipe
