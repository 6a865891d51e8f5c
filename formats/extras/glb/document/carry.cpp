// The JSON that a scene carries for glTF, and what the top of the file says of its extensions.
#include "formats/extras/glb/document/document.h"

namespace pk::glb {
namespace {

bool have_one_owner(uint32_t link, uint32_t other) {
    return extension_links[other].owner &&
           text_of(extension_links[other].owner) == text_of(extension_links[link].owner);
}

// The first link to the same list, whose number that list has.
uint32_t first_to_list(uint32_t link) {
    uint32_t first = 0;
    while (!have_one_owner(link, first) ||
           !(text_of(extension_links[first].list) == text_of(extension_links[link].list)))
        first++;
    return first;
}

List list_of_link(uint32_t link) { return List(uint32_t(List::first_linked) + first_to_list(link)); }

// Copies a value from its start to its end, without recursion.
class Carrier {
public:
    Carrier(Document& document, const Fitting* fitting) : document_(document), fitting_(fitting) {}

    void copy(Member member) {
        JsonWriter& json = document_.json;
        do {
            const char* next = member.value.end;
            if (member.value.is_empty()) {
                json.put(*next++);
                depth_--;
            } else if (!replace(member)) {
                const bool enters = (member.value.is_object() || member.value.is_array()) && !member.key.is("extras");
                if (enters) enter(member), next = member.value.begin + 1;
                json.start(key_of(member));
                json.put(Text{member.value.begin, next});
            }
            if (depth_ > 0) member = member_at(next);
        } while (depth_ > 0);
    }

private:
    static Text key_of(const Member& member) { return member.key.is_empty() ? Text{} : member.key.unquoted(); }

    // An element of an array goes by that array's key.
    bool is_among_pictures(const Member& member) const {
        return member.key.is_empty() ? depth_ > 0 && has_pictures_[depth_ - 1] : names_textures(key_of(member));
    }

    void enter(const Member& member) {
        has_pictures_[depth_] = is_among_pictures(member);
        depth_++;
        for (uint32_t link = 0; link < link_count; link++) {
            if (extension_links[link].list && member.key.is(extension_links[link].extension))
                linked_[link] = member.value.at(extension_links[link].path).if_object().begin;
        }
    }

    // Gives an object that was written out its index back, and a texture its place in the file.
    bool replace(const Member& member) {
        if (!member.value.is_object() || member.key.is("extras")) return false;
        for (uint32_t link = 0; link < link_count; link++) {
            if (linked_[link] != member.value.begin) continue;
            document_.json.start(key_of(member));
            document_.json.put_digits(document_.lists.add_once(list_of_link(link), member.value).value);
            return true;
        }
        if (!fitting_ || member.value["index"].is_empty()) return false;
        if (member.value["texCoord"].is_empty() && !is_among_pictures(member)) return false;
        write_extension_texture(document_, member, *fitting_);
        return true;
    }

    Document& document_;
    const Fitting* fitting_;
    const char* linked_[link_count] = {};  // where the objects start that the extensions around here link to
    bool has_pictures_[most_json_depth + 2];
    uint32_t depth_ = 0;
};

// From the last to the first, as a list may add to those above it.
void write_linked_lists(Document& document) {
    for (uint32_t link = link_count; link-- > 0;) {
        if (!extension_links[link].list) continue;
        uint32_t first = 0;
        while (!have_one_owner(link, first)) first++;
        if (first != link) continue;
        document.json.object(extension_links[link].owner, [&] {
            for (uint32_t other = link_count; other-- > link;) {
                if (have_one_owner(link, other) && first_to_list(other) == other)
                    carry_list(document, extension_links[other].list, list_of_link(other));
            }
        });
    }
}

void write_variant_names(Document& document) {
    JsonWriter& json = document.json;
    for (const Member& variant : Members{document.properties["variants"]}) {
        if (variant.value["name"].is_string()) json.object([&] { json.raw("name", variant.value["name"]); });
    }
}

// The keys of every object under "extensions", other than within extras.
void find_used_extensions(Document& document, Text written) {
    for (const char* at = written.begin; at < written.end;) {
        const Json key = {{at, *at == '"' ? end_of_string(at) : at + 1}};
        at = key.end;
        if (at == written.end || *at != ':') continue;
        if (key.is("extras")) at = member_at(key.begin).value.end;
        if (!key.is("extensions")) continue;
        for (const Member& extension : Members{member_at(key.begin).value.if_object()})
            document.lists.add_once(List::used_extensions, extension.key.unquoted());
    }
}

void write_names(Document& document, const char* key, List list) {
    JsonWriter& json = document.json;
    json.array(key, [&] {
        for (const Entry* name = document.lists.first(list); name; name = name->next) {
            if (!document.lists.find(List::used_extensions, name->text)) continue;
            json.raw(nullptr, "\"");
            json.put(name->text);
            json.put('"');
        }
    });
}

}  // namespace

void carry(Document& document, const Member& member, const Fitting* fitting) {
    if (!member.value.is_empty()) Carrier(document, fitting).copy(member);
}

void carry(Document& document, const char* key, Json value) {
    if (value.is_empty()) return;
    document.json.start(key);
    if (text_of(key) == text_of("extras")) return document.json.put(value);
    carry(document, {{}, value});
}

void carry_members(Document& document, Json object) {
    for (const Member& member : Members{object.if_object()}) carry(document, member);
}

void carry_list(Document& document, const char* key, List list) {
    document.json.array(key, [&] {
        for (const Entry* entry = document.lists.first(list); entry; entry = entry->next)
            carry(document, {{}, {entry->text}});
    });
}

void copy_own_parts(JsonWriter& json, Json carried) {
    if (!carried["extras"].is_empty()) json.raw("extras", carried["extras"]);
    if (carried["extensions"].is_object()) json.raw("extensions", carried["extensions"]);
}

void write_name(Document& document, const char* name, const char* extras) {
    if (*name) document.json.string("name", name);
    if (!*extras) return;
    const Json parsed = parse_json(extras);
    parsed.is_empty() ? document.json.string("extras", extras) : document.json.raw("extras", parsed);
}

void write_extensions(Document& document, const char* json_start) {
    JsonWriter& json = document.json;
    json.object("extensions", [&] {
        json.object("KHR_lights_punctual", [&] { carry_list(document, "lights", List::lights); });
        json.object("KHR_materials_variants", [&] { json.array("variants", [&] { write_variant_names(document); }); });
        write_linked_lists(document);
    });
    if (json.is_full()) return;
    find_used_extensions(document, {json_start, json.mark()});
    for (const Member& name : Members{document.properties["extensionsRequired"]}) {
        if (name.value.is_string()) document.lists.add_once(List::required_extensions, name.value.unquoted());
    }
    write_names(document, "extensionsUsed", List::used_extensions);
    write_names(document, "extensionsRequired", List::required_extensions);
}

}  // namespace pk::glb
