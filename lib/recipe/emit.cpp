// From terms to bytecode. A term that is used twice is computed first, and stays on the stack. Where the stack has no
// room for all of those, the cheapest are computed again at each use.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "lib/recipe/terms.h"

namespace packer::recipe {
namespace {

class Emitter {
public:
    explicit Emitter(const Place& place) : place_(place) {}

    Bytecode emit_whole(Term root) {
        for (;;) {
            uses_.clear(), shared_.clear(), use_count_ = 0;
            count_uses(root, 0);
            if (try_to_emit(root)) return code_;
            if (shared_.empty()) refuse();
            repeated_.insert(cheapest_to_repeat());
        }
    }

private:
    static constexpr size_t deepest_term = 1000;

    [[noreturn]] void refuse() const {
        fail(place_, "this formula is too large",
             fmt::format("with its functions written out, and a terrain's slopes, it can have {} operations",
                         pk::recipe::max_instructions));
    }

    void count_uses(Term term, size_t depth) {
        if (depth > deepest_term || ++use_count_ > pk::recipe::max_instructions) refuse();
        if (term->arguments.empty()) return;
        if (!repeated_.contains(term) && uses_[term]++ > 0) {
            shared_[term->serial] = term;
            return;
        }
        for (const Term argument : term->arguments) count_uses(argument, depth + 1);
    }

    // Of computing a term from the shared ones.
    size_t steps_for(Term term) const {
        Instruction instruction = term->instruction;
        size_t steps = size_t(pk::recipe::steps_of({{&instruction}, 1})) - 1;
        for (const Term argument : term->arguments)
            steps += shared_.contains(argument->serial) ? 1 : steps_for(argument);
        return steps;
    }

    Term cheapest_to_repeat() const {
        const auto added_steps = [&](const auto& entry) {
            return (uses_.at(entry.second) - 1) * steps_for(entry.second);
        };
        return std::ranges::min_element(shared_, {}, added_steps)->second;
    }

    // False if the stack overflows.
    bool try_to_emit(Term root) {
        locals_.clear(), code_.clear(), depth_ = 0;
        for (const auto& [serial, term] : shared_) {
            if (!push(term)) return false;
            locals_[term] = depth_ - 1;
        }
        return push(root);
    }

    bool push(Term term) {
        if (locals_.contains(term)) return add({Operation::local, locals_[term]});
        return std::ranges::all_of(term->arguments, [&](Term argument) { return push(argument); }) &&
               add(term->instruction);
    }

    bool add(const Instruction& instruction) {
        if (code_.size() == pk::recipe::max_instructions) refuse();
        if (depth_ == pk::recipe::max_stack_depth) return false;
        code_.push_back(instruction);
        depth_ += 1 - arity_of(instruction.operation);
        return true;
    }

    Place place_;
    std::set<Term> repeated_;
    std::map<Term, size_t> uses_;
    size_t use_count_ = 0;
    std::map<size_t, Term> shared_;
    std::map<Term, uint32_t> locals_;
    Bytecode code_;
    uint32_t depth_ = 0;
};

}  // namespace

Bytecode emit(Term term, const Place& place) { return Emitter(place).emit_whole(term); }

}  // namespace packer::recipe
