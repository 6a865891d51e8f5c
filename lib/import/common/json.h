// Checked reading of JSON, and writing of the small objects that a scene holds as text.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "lib/base/files.h"
#include "lib/import/common/input_limits.h"

namespace packer {

// A value in a document, which may be absent. Asking for the wrong type, or for an absent value with no fallback,
// throws an Error that names its place, such as "meshes[2].name".
class Json {
public:
    // The result owns the document, and so do all values taken from it.
    static Json parse(std::string_view text, const Path& file);

    explicit operator bool() const { return value_ != nullptr; }
    bool is_object() const;
    bool is_array() const;
    bool is_text() const;

    Json operator[](const char* key) const;
    Json at(size_t index) const;

    // An absent array or object is empty.
    size_t size() const;
    std::vector<Json> items() const;
    std::vector<std::pair<std::string, Json>> members() const;

    double number() const;
    double number(double fallback) const { return value_ ? number() : fallback; }
    size_t count() const;
    size_t count(size_t fallback) const { return value_ ? count() : fallback; }
    bool flag() const;                // false if absent
    const std::string& text() const;  // empty if absent
    std::vector<double> numbers() const;
    void fill(std::span<double> numbers) const;  // leaves them if absent

    // This number as a place in `array`.
    size_t index_in(const Json& array) const;

    // Unchecked, and null if absent.
    const nlohmann::json& value() const;

    // Compact text, or nothing if absent.
    std::string dump() const;

    [[noreturn]] void fail(const std::string& cause) const;
    void check(const Limit& limit, double amount) const {
        if (!limit.allows(amount)) fail(limit.cause());
    }

private:
    struct Document;

    Json child(const nlohmann::json& value) const;
    const nlohmann::json& expect(bool right_type, const char* type) const;

    std::shared_ptr<const Document> document_;
    const nlohmann::json* value_ = nullptr;
    const nlohmann::json* owner_ = nullptr;  // of an absent value, the nearest that is present
    std::string missing_key_;
};

// An object as a scene holds it: compact text, or no text if it is empty.
std::string stored_json(const nlohmann::json& object);

// The same for these members in this order, less those that are null.
std::string stored_members(std::initializer_list<std::pair<const char*, nlohmann::json>> members);

}  // namespace packer
