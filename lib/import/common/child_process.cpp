#include "lib/import/common/child_process.h"

#include "lib/base/error.h"
#include "lib/import/common/transfer.h"

namespace packer {
namespace {

// The last byte of an answer says what the others are.
enum class Outcome : char { scene, error, error_with_file, out_of_memory };

std::string answer_of(Outcome outcome, std::string bytes) { return std::move(bytes) + char(outcome); }

[[noreturn]] void blame_library(const std::string& library, const std::string& what) {
    throw Error(library + " " + what + " while reading it, so it is probably damaged");
}

}  // namespace

ChildLimits limits_for_input(size_t bytes) { return {10 + unsigned(bytes / 500'000), (size_t(1) << 30) + bytes * 200}; }

std::string answer_parent(Scene (*read)(Source&), const std::string& request) {
    try {
        Source source = deserialise_request(request);
        return answer_of(Outcome::scene, serialise(source.finish(read(source))));
    } catch (const Error& error) {
        return answer_of(error.names_file() ? Outcome::error_with_file : Outcome::error, error.what());
    } catch (const MissingLibrary& missing) {
        return answer_of(Outcome::error, missing.what());
    } catch (const std::bad_alloc&) {
        return answer_of(Outcome::out_of_memory, {});
    } catch (const std::exception& error) {
        return answer_of(Outcome::error, std::string("it is damaged: ") + error.what());
    }
}

Scene ask_child(ChildWork work, const char* library, const ChildLimits& limits, Source& source) {
    ChildResult result = run_in_child(work, serialise_request(source), limits);
    if (result.timed_out)
        blame_library(library, "did not finish in " + std::to_string(limits.processor_seconds) + " s");
    if (!result.answer || result.answer->empty()) blame_library(library, "crashed");
    std::string& bytes = *result.answer;
    const auto outcome = Outcome(bytes.back());
    bytes.pop_back();
    if (outcome == Outcome::out_of_memory) blame_library(library, "ran out of memory");
    if (outcome == Outcome::error) throw Error(bytes);
    if (outcome == Outcome::error_with_file) {
        const size_t colon = bytes.find(": ");
        throw Error(Path(bytes.substr(0, colon)), bytes.substr(colon + 2));
    }
    return source.adopt(deserialise(std::move(bytes)));
}

}  // namespace packer
