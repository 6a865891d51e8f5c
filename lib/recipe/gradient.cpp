// Differentiation in reverse mode: from the result back to `p`, each term hands on to its arguments how much the result
// changes with them. That takes one pass for all three axes, so the formula grows least.
#include "lib/recipe/gradient.h"

#include <cmath>

namespace packer::recipe {
namespace {

// A term with operators, which leave out what multiplies by 1.
struct Symbol {
    Terms* terms;
    Term term;

    template <class... More>
    Symbol apply(Operation operation, More... more) const {
        return {terms, terms->apply(operation, {term, more.term...})};
    }
    Symbol number(float value) const { return {terms, terms->constant(value)}; }
    Symbol lanes(std::string_view letters) const { return {terms, terms->swizzle(term, letters)}; }
    uint32_t width() const { return term->width; }
    bool is_one() const { return !term->inputs && width() == 1 && term->value[0] == 1; }

    // A single number stands for equal lanes, so it needs no picking.
    Symbol slice(uint32_t first, uint32_t count) const {
        return width() == 1 ? *this : lanes(std::string_view("xyzw").substr(first, count));
    }
    Symbol spread(uint32_t count) const { return width() == count ? *this : lanes(std::string(count, 'x')); }

    Symbol operator-() const { return apply(Operation::negate); }
    Symbol operator+(Symbol other) const { return apply(Operation::add, other); }
    Symbol operator-(Symbol other) const { return apply(Operation::subtract, other); }
    Symbol operator/(Symbol other) const { return apply(Operation::divide, other); }
    Symbol operator*(Symbol other) const {
        return is_one() ? other : other.is_one() ? *this : apply(Operation::multiply, other);
    }
};

class Differentiator {
public:
    explicit Differentiator(Terms& terms) : terms_(terms) {}

    Term differentiate(Term root) {
        const Term position = terms_.input(Input::position);
        hand_to(root, constant(1), 1);
        while (!rates_.empty() && rates_.begin()->first != position) {
            const auto [term, rate] = *rates_.begin();
            rates_.erase(rates_.begin());
            hand_on(term, rate);
        }
        if (rates_.empty()) return terms_.apply(Operation::vec2, {root, terms_.constant(0)});
        return value(root).apply(Operation::vec2, rates_.begin()->second.spread(3)).term;
    }

private:
    struct LaterFirst {
        bool operator()(Term a, Term b) const { return a->serial > b->serial; }
    };

    Symbol constant(float number) const { return {&terms_, terms_.constant(number)}; }

    Symbol noise_at(Symbol point, uint32_t octaves) const {
        return {&terms_, terms_.apply(Operation::fbm_gradient, {point.term}, octaves)};
    }

    // The term, but with each `fbm` taken from the `fbmd` that its gradient needs anyway.
    Symbol value(Term term) {
        if (term->arguments.empty() || !term->inputs) return {&terms_, term};
        if (values_.contains(term)) return {&terms_, values_[term]};
        std::vector<Term> arguments;
        for (const Term argument : term->arguments) arguments.push_back(value(argument).term);
        const auto [operation, operand, digits, number] = term->instruction;
        return {&terms_, values_[term] = operation == Operation::fbm
                                             ? noise_at({&terms_, arguments[0]}, operand).lanes("x").term
                                             : terms_.apply(operation, arguments, operand)};
    }

    // `rate` is for so many `lanes`. A single number that stood for several gets their sum.
    void hand_to(Term term, Symbol rate, uint32_t lanes) {
        if (!term->inputs) return;
        if (term->width == 1 && lanes > 1) rate = rate.spread(lanes).apply(Operation::dot, constant(1).spread(lanes));
        const auto [entry, is_first] = rates_.try_emplace(term, rate);
        if (!is_first) entry->second = entry->second + rate;
    }

    void hand_on(Term term, Symbol rate) {
        const Operation operation = term->instruction.operation;
        if (term->arguments.empty()) return;
        if (operation == Operation::swizzle) return hand_on_swizzle(term, rate);
        if (is_fbm(operation)) return hand_on_noise(term, rate);
        const pk::recipe::Reach reach = pk::recipe::reach_of(operation);
        const std::vector<Symbol> rates = reach == pk::recipe::Reach::shuffle ? rates_of_parts(term, rate)
                                          : reach == pk::recipe::Reach::whole ? rates_of_wholes(term, rate)
                                                                              : rates_of_lanes(term, rate);
        for (size_t i = 0; i < rates.size(); i++) {
            const Term argument = term->arguments[i];
            hand_to(argument, rates[i], reach <= pk::recipe::Reach::lane ? term->width : argument->width);
        }
    }

    static std::vector<Symbol> rates_of_parts(Term term, Symbol rate) {
        std::vector<Symbol> rates;
        for (uint32_t first = 0; const Term part : term->arguments) {
            rates.push_back(rate.slice(first, part->width));
            first += part->width;
        }
        return rates;
    }

    std::vector<Symbol> rates_of_wholes(Term term, Symbol rate) {
        const Symbol a = value(term->arguments.front()), b = value(term->arguments.back()), result = value(term);
        const Symbol whole = rate.spread(term->width);
        switch (term->instruction.operation) {
            case Operation::dot: return {rate * b, rate * a};
            case Operation::length: return {rate / result * a};
            case Operation::cross: return {b.apply(Operation::cross, whole), whole.apply(Operation::cross, a)};
            case Operation::normalize:
                return {(whole - result * whole.apply(Operation::dot, result)) / a.apply(Operation::length)};
            default: return {};
        }
    }

    std::vector<Symbol> rates_of_lanes(Term term, Symbol rate) {
        const std::vector<Term>& arguments = term->arguments;
        const Symbol a = value(arguments.front()), b = value(arguments[arguments.size() / 2]);
        const Symbol c = value(arguments.back()), result = value(term), zero = constant(0), one = constant(1);
        switch (term->instruction.operation) {
            case Operation::add: return {rate, rate};
            case Operation::subtract: return {rate, -rate};
            case Operation::multiply: return {rate * b, rate * a};
            case Operation::divide: return {rate / b, -rate * result / b};
            case Operation::negate: return {-rate};
            case Operation::abs: return {rate * a / result};
            case Operation::min: return {rate * a.apply(Operation::less, b), rate * b.apply(Operation::step, a)};
            case Operation::max: return {rate * b.apply(Operation::less, a), rate * a.apply(Operation::step, b)};
            case Operation::mix: return {rate * (one - c), rate * c, rate * (b - a)};
            case Operation::fract: return {rate};
            case Operation::mod: return {rate, -rate * (a / b).apply(Operation::floor)};
            case Operation::sin: return {rate * a.apply(Operation::cos)};
            case Operation::cos: return {-rate * a.apply(Operation::sin)};
            case Operation::atan: return {rate / (a * a + b * b) * b, -(rate / (a * a + b * b)) * a};
            case Operation::sqrt: return {rate * constant(0.5f) / result};
            case Operation::exp: return {rate * result};
            case Operation::log: return {rate / a.apply(Operation::max, zero)};
            case Operation::pow: return {rate * b * result / a, rate * result * a.apply(Operation::log)};
            case Operation::smoothstep: {
                const Symbol along = (c - a) / (b - a);
                const Symbol steepness =
                    rate * (constant(6) / (b - a)) * (along - along * along).apply(Operation::max, zero);
                return {steepness * (along - one), -steepness * along, steepness};
            }
            default: return {};
        }
    }

    void hand_on_swizzle(Term term, Symbol rate) {
        const Term vector = term->arguments[0];
        if (vector->instruction.operation == Operation::fbm_gradient && term->instruction.operand == 1)
            return hand_to_point(vector, rate * value(vector).slice(1, vector->arguments[0]->width));
        std::vector<Term> lanes(vector->width);
        uint32_t digits = term->instruction.operand;
        for (uint32_t lane = 0; lane < term->width; lane++, digits /= pk::recipe::swizzle_base) {
            Term& sum = lanes[digits % pk::recipe::swizzle_base - 1];
            sum = sum ? (Symbol{&terms_, sum} + rate.slice(lane, 1)).term : rate.slice(lane, 1).term;
        }
        for (Term& lane : lanes) lane = lane ? lane : terms_.constant(0);
        hand_to(vector, {&terms_, terms_.vector(lanes)}, vector->width);
    }

    void hand_to_point(Term noise, Symbol rate) { hand_to(noise->arguments[0], rate, noise->arguments[0]->width); }

    void hand_on_noise(Term term, Symbol rate) {
        constexpr float reach_in_finest_cells = 0.03f;  // a shorter difference would drown in the rounding of floats
        const uint32_t octaves = term->instruction.operand;
        const Symbol point = value(term->arguments[0]);
        const uint32_t width = point.width();
        hand_to_point(term, rate.slice(0, 1) * noise_at(point, octaves).slice(1, width));
        if (term->instruction.operation == Operation::fbm) return;

        // The noise has no second derivatives. They are symmetric, so one difference along the rate gives all.
        const Symbol along = rate.spread(4).slice(1, 3);
        const Symbol whole_point = width == 3   ? point
                                   : width == 2 ? point.apply(Operation::vec2, constant(0))
                                                : point.apply(Operation::vec3, constant(0), constant(0));
        const float reach = std::ldexp(reach_in_finest_cells, 1 - int(octaves));
        const Symbol step = along.apply(Operation::normalize) * constant(reach);
        const Symbol change = noise_at(whole_point + step, octaves) - noise_at(whole_point - step, octaves);
        hand_to_point(term, change.slice(1, width) * (along.apply(Operation::length) / constant(2 * reach)));
    }

    Terms& terms_;
    std::map<Term, Symbol, LaterFirst> rates_;  // how the result changes with each term that is still to hand that on
    std::map<Term, Term> values_;
};

}  // namespace

Term with_gradient(Terms& terms, Term number) { return Differentiator(terms).differentiate(number); }

}  // namespace packer::recipe
