// Biovision motion capture: a tree of joints, each with its channels, then a row of numbers for each frame.
#include <algorithm>
#include <cmath>

#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/import/common/readers.h"
#include "lib/import/common/scanner.h"

namespace packer {
namespace {

struct BvhColumn {
    int node;
    Property property;
    int axis;
};

class BvhReader {
public:
    BvhReader(std::string_view text, Source& source) : scanner_(text, source.path()), source_(source) {}

    Scene read() {
        if (next_keyword() != "hierarchy") scanner_.fail("it does not begin with HIERARCHY, so it is not a BVH file");
        const bool has_motion = read_hierarchy();
        if (scene_.nodes.empty()) scanner_.fail("it has no ROOT joint");
        if (has_motion) read_motion();
        return std::move(scene_);
    }

private:
    static constexpr int end_site = -2;

    std::string next_keyword() { return scanner_.has_more_text() ? lower_case(scanner_.word()) : ""; }

    bool read_hierarchy() {
        std::string keyword = next_keyword();
        for (; !keyword.empty() && keyword != "motion"; keyword = next_keyword()) {
            if (keyword == "root" || keyword == "joint") {
                open_joint();
            } else if (open_.empty()) {
                scanner_.fail(in_quotes(keyword) + " is outside any joint");
            } else if (keyword == "end") {
                open_block(end_site);
            } else if (keyword == "offset") {
                const Vec3 offset{scanner_.number(), scanner_.number(), scanner_.number()};
                if (open_.back() != end_site) scene_.nodes[open_.back()].rest.translation = offset;
            } else if (keyword == "channels" && open_.back() != end_site) {
                read_channels();
            } else if (keyword == "}") {
                open_.pop_back();
            } else {
                scanner_.fail(in_quotes(keyword) + " does not belong in a joint");
            }
        }
        if (!open_.empty()) scanner_.fail(keyword.empty() ? "the file ends inside a joint" : "a } is missing");
        return !keyword.empty();
    }

    void open_joint() {
        const int parent = open_.empty() ? -1 : open_.back();
        if (parent == end_site) scanner_.fail("a joint is inside an End Site");
        scanner_.check(limits::nodes, double(scene_.nodes.size() + 1));
        scanner_.check(limits::depth, double(open_.size() + 1));
        const std::string name = open_block(int(scene_.nodes.size()));
        scene_.nodes.push_back({.name = name, .parent = parent});
    }

    // Reads a name, which may have spaces, and the brace after it on this line or the next.
    std::string open_block(int node) {
        open_.push_back(node);
        std::string name;
        while (scanner_.has_word()) {
            name.append(name.empty() ? "" : " ").append(scanner_.word());
            if (name.ends_with('{')) return std::string(trimmed(name.substr(0, name.size() - 1)));
        }
        if (const std::string tail = scanner_.name(); !tail.empty()) name.append(" ").append(tail);  // "Bone #2"
        if (next_keyword() != "{") scanner_.fail("a { is missing after " + in_quotes(name));
        return name;
    }

    void read_channels() {
        for (size_t left = scanner_.count(); left > 0; left--) {
            const std::string name = next_keyword();
            const std::string kind = name.empty() ? "" : name.substr(1);
            if ((kind != "position" && kind != "rotation" && kind != "scale") || name[0] < 'x' || name[0] > 'z') {
                scanner_.fail(in_quotes(name) + " is not a channel, such as Xposition or Zrotation");
            }
            const Property property = kind == "position"   ? Property::translation
                                      : kind == "rotation" ? Property::rotation
                                                           : Property::scale;
            columns_.push_back({open_.back(), property, name[0] - 'x'});
        }
    }

    // The value after a label such as "Frame Time:", with or without spaces around the colon.
    double read_labelled(std::string_view label, const char* shown) {
        std::string line;
        if (scanner_.has_more_text()) line = lower_case(scanner_.name());
        std::erase(line, ' ');
        if (!line.starts_with(label)) scanner_.fail(std::string("\"") + shown + "\" is missing");
        return scanner_.number_in(std::string_view(line).substr(label.size()));
    }

    void read_motion() {
        const double frames = read_labelled("frames:", "Frames:");
        const size_t frames_line = scanner_.line();
        if (frames < 0 || frames != std::floor(frames)) scanner_.fail("the number of frames is not a count");
        Clip clip;
        const std::vector<size_t> channel_of = add_channels(clip);
        scanner_.check(limits::keys, frames * double(std::max<size_t>(clip.channels.size(), 1)));
        const double frame_time = read_labelled("frametime:", "Frame Time:");
        if (frame_time <= 0 && frames > 1) scanner_.fail("the frame time must be more than 0");

        size_t found = 0;
        for (; scanner_.has_more_text(); found++) {
            scanner_.check(limits::keys, double(found * clip.channels.size()));
            for (Channel& channel : clip.channels) add_rest_key(channel, double(found) * frame_time);
            read_frame(clip, channel_of);
        }
        if (double(found) != frames && !columns_.empty()) {
            scanner_.fail_at(frames_line, "the header says " + counted(size_t(frames), "frame") +
                                              ", but the data has " + with_commas(found));
        }
        if (found == 0) return;
        for (Channel& channel : clip.channels) {
            if (channel.property == Property::rotation) keep_hemisphere(channel.values);
        }
        clip.name = to_utf8(source_.path().stem().string());
        scene_.clips.push_back(std::move(clip));
    }

    // Returns each column's channel.
    std::vector<size_t> add_channels(Clip& clip) const {
        std::map<std::pair<int, Property>, size_t> places;
        for (const BvhColumn& column : columns_) places[{column.node, column.property}] = 0;
        for (auto& [key, place] : places) {
            place = clip.channels.size();
            clip.channels.push_back({key.first, key.second});
        }
        std::vector<size_t> channel_of;
        channel_of.reserve(columns_.size());
        for (const BvhColumn& column : columns_) channel_of.push_back(places[{column.node, column.property}]);
        return channel_of;
    }

    void add_rest_key(Channel& channel, double time) const {
        const Transform& rest = scene_.nodes[channel.node].rest;
        const Vec3 start = channel.property == Property::translation ? rest.translation
                           : channel.property == Property::scale     ? rest.scale
                                                                     : Vec3(0);
        channel.times.push_back(time);
        channel.values.insert(channel.values.end(), {start.x, start.y, start.z});
        if (channel.property == Property::rotation) channel.values.push_back(1);
    }

    // Positions replace the joint's offset. Rotations apply in the order of their columns, the first outermost.
    void read_frame(Clip& clip, const std::vector<size_t>& channel_of) {
        const auto fail_width = [&](const char* how) {
            scanner_.fail(std::string("a frame has ") + how + " numbers than the " + std::to_string(columns_.size()) +
                          " channels of the joints");
        };
        for (size_t index = 0; index < columns_.size(); index++) {
            if (!scanner_.has_more_text()) fail_width("fewer");
            const BvhColumn& column = columns_[index];
            std::vector<double>& values = clip.channels[channel_of[index]].values;
            if (column.property != Property::rotation) {
                values[values.size() - 3 + column.axis] = scanner_.number();
                continue;
            }
            double* key = &values[values.size() - 4];
            const Quat turned = Quat(key[3], key[0], key[1], key[2]) *
                                glm::angleAxis(glm::radians(scanner_.number()), Mat3(1)[column.axis]);
            std::ranges::copy(std::array{turned.x, turned.y, turned.z, turned.w}, key);
        }
        if (scanner_.has_word()) fail_width("more or fewer");
    }

    // An angle that wraps at 180 degrees flips the quaternion's sign, which is no motion.
    static void keep_hemisphere(std::vector<double>& values) {
        for (size_t key = 4; key < values.size(); key += 4) {
            double dot = 0;
            for (size_t at = key; at < key + 4; at++) dot += values[at] * values[at - 4];
            if (dot >= 0) continue;
            for (size_t at = key; at < key + 4; at++) values[at] = -values[at];
        }
    }

    Scanner scanner_;
    Source& source_;
    Scene scene_;
    std::vector<int> open_;  // the joints whose braces are open
    std::vector<BvhColumn> columns_;
};

}  // namespace

Scene read_bvh(Bytes bytes, Source& source) {
    const std::string text = decode_text(std::move(bytes));
    return BvhReader(text, source).read();
}

}  // namespace packer
