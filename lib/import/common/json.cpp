#include "lib/import/common/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lib/base/error.h"
#include "lib/base/text.h"

namespace packer {
namespace {

// Printing and searching a document recurse, so its depth is limited before it is built.
void check_nesting(std::string_view text) {
    int depth = 0;
    bool in_string = false;
    for (size_t at = 0; at < text.size(); at++) {
        const char c = text[at];
        if (c == '"') in_string = !in_string;
        if (in_string) {
            at += c == '\\';
        } else if (c == '[' || c == '{') {
            if (!limits::json_depth.allows(++depth)) throw Error(limits::json_depth.cause());
        } else if (c == ']' || c == '}') {
            if (--depth < 0) return;
        }
    }
}

[[noreturn]] void fail_syntax(std::string_view text, size_t end, const Path& file) {
    if (end > text.size()) throw Error(file, "the JSON ends early: the file is cut short");
    const std::string_view before = text.substr(0, end - 1);
    const size_t line = std::ranges::count(before, '\n') + 1, column = before.size() - before.rfind('\n');
    const std::string_view near = text.substr(before.size() - std::min<size_t>(column - 1, 12), 24);
    const std::string lower = lower_case(near);
    const bool not_finite = lower.find("nan") != std::string::npos || lower.find("infinity") != std::string::npos;
    throw Error(file, std::to_string(line) + ":" + std::to_string(column),
                (not_finite ? "a number is not finite, near " : "it is not valid JSON, near ") + in_quotes(near));
}

// Places are only needed for messages, so they are searched for, not carried along.
std::optional<std::string> place_within(const nlohmann::json& tree, const nlohmann::json* value) {
    if (&tree == value) return "";
    if (!tree.is_structured()) return std::nullopt;
    size_t index = 0;
    for (auto child = tree.begin(); child != tree.end(); ++child, index++) {
        if (const std::optional<std::string> rest = place_within(*child, value)) {
            if (tree.is_array()) return "[" + std::to_string(index) + "]" + *rest;
            const std::string key = in_quotes(child.key());
            return "." + key.substr(1, key.size() - 2) + *rest;
        }
    }
    return std::nullopt;
}

}  // namespace

struct Json::Document {
    nlohmann::json root;
    Path file;
};

Json Json::parse(std::string_view text, const Path& file) {
    check_nesting(text);
    Json json;
    try {
        json.document_ = std::make_shared<Document>(Document{nlohmann::json::parse(text), file});
    } catch (const nlohmann::json::parse_error& error) {
        fail_syntax(text, error.byte, file);
    } catch (const nlohmann::json::out_of_range&) {
        throw Error(file, "a number is too large to be finite");
    }
    json.value_ = &json.document_->root;
    return json;
}

bool Json::is_object() const { return value_ && value_->is_object(); }
bool Json::is_array() const { return value_ && value_->is_array(); }
bool Json::is_text() const { return value_ && value_->is_string(); }

Json Json::child(const nlohmann::json& value) const {
    Json json;
    json.document_ = document_;
    json.value_ = &value;
    return json;
}

const nlohmann::json& Json::expect(bool right_type, const char* type) const {
    if (!right_type) fail(value_ ? std::string("it must be ") + type : "it is missing");
    return *value_;
}

Json Json::operator[](const char* key) const {
    if (!value_) return *this;
    const auto found = expect(is_object(), "an object").find(key);
    if (found != value_->end() && !found->is_null()) return child(*found);
    Json absent;
    absent.document_ = document_;
    absent.owner_ = value_;
    absent.missing_key_ = key;
    return absent;
}

Json Json::at(size_t index) const { return child(expect(index < size(), "longer")[index]); }

size_t Json::size() const { return value_ ? expect(is_array(), "an array").size() : 0; }

std::vector<Json> Json::items() const {
    std::vector<Json> result;
    result.reserve(size());
    for (size_t index = 0; index < size(); index++) result.push_back(at(index));
    return result;
}

std::vector<std::pair<std::string, Json>> Json::members() const {
    std::vector<std::pair<std::string, Json>> result;
    if (!value_) return result;
    for (auto member = expect(is_object(), "an object").begin(); member != value_->end(); ++member) {
        result.emplace_back(member.key(), child(*member));
    }
    return result;
}

double Json::number() const { return expect(value_ && value_->is_number(), "a number").get<double>(); }

size_t Json::count() const {
    const double value = number();
    expect(value >= 0 && value == std::floor(value), "a whole number, 0 or more");
    check(limits::magnitude, value);
    return size_t(value);
}

bool Json::flag() const { return value_ && expect(value_->is_boolean(), "true or false").get<bool>(); }

const std::string& Json::text() const {
    static const std::string empty;
    return value_ ? expect(is_text(), "a string").get_ref<const std::string&>() : empty;
}

std::vector<double> Json::numbers() const {
    std::vector<double> result(size());
    fill(result);
    return result;
}

void Json::fill(std::span<double> numbers) const {
    if (!value_) return;
    if (size() != numbers.size()) fail("it must have " + std::to_string(numbers.size()) + " numbers");
    for (size_t index = 0; index < numbers.size(); index++) numbers[index] = at(index).number();
}

size_t Json::index_in(const Json& array) const {
    const size_t index = count();
    if (index >= array.size()) {
        fail("index " + std::to_string(index) + " is out of range: there are " + std::to_string(array.size()));
    }
    return index;
}

const nlohmann::json& Json::value() const {
    static const nlohmann::json null;
    return value_ ? *value_ : null;
}

std::string Json::dump() const { return value_ ? value_->dump() : ""; }

void Json::fail(const std::string& cause) const {
    std::string place = place_within(document_->root, value_ ? value_ : owner_).value_or("");
    if (!value_) place += "." + missing_key_;
    if (place.empty()) throw Error(document_->file, cause);
    throw Error(document_->file, " " + place.substr(place.starts_with('.')), cause);
}

std::string stored_json(const nlohmann::json& object) { return object.empty() ? "" : object.dump(); }

std::string stored_members(std::initializer_list<std::pair<const char*, nlohmann::json>> members) {
    nlohmann::ordered_json object;
    for (const auto& [key, value] : members) {
        if (!value.is_null()) object[key] = value;
    }
    return object.empty() ? "" : object.dump();
}

}  // namespace packer
