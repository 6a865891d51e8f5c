// The definition of a camera path: keys written out, or the fewest that follow a file's camera.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/extras/recipe/loaded.h"
#include "lib/base/glob.h"
#include "lib/recipe/statements.h"
#include "lib/scene/sampling.h"
#include "lib/scene/vectors.h"

namespace packer::recipe {
namespace {

using pk::recipe::Easing;

constexpr double longest_path = 3600;  // seconds

struct CameraKey {
    double time = 0;
    Vec3 eye{0, 0, 1}, target{0}, up{0, 1, 0};
    double degrees = 45;
    Easing easing = Easing::cubic;
};

Step path_step(const std::vector<CameraKey>& keys, double tolerance, const Place& place) {
    constexpr double degree_tolerance = 0.005;
    std::vector<double> times, easings, views, degrees;
    for (const CameraKey& key : keys) {
        times.push_back(key.time);
        easings.push_back(double(key.easing));
        for (const Vec3& point : {key.eye, key.target, key.up}) views.insert(views.end(), {point.x, point.y, point.z});
        degrees.push_back(key.degrees);
    }
    return {Verb::camera,
            place,
            {},
            {},
            {to_decimals(times), to_decimals(easings), to_decimals(views, tolerance),
             to_decimals(degrees, degree_tolerance)}};
}

// What a key leaves out is as at the key before.
Step read_keys(Parser& parser, const Heading& heading) {
    constexpr const char* usage = "key SECONDS at POSITION look TARGET up VECTOR fov DEGREES linear step";
    std::vector<CameraKey> keys;
    parser.block([&](const Token& word) {
        if (!word.is("key"))
            fail(word.place, "a camera has no statement " + word.described(), std::string("write ") + usage);
        const Arguments arguments(parser, word, usage);
        const CameraKey last = keys.empty() ? CameraKey{} : keys.back();
        const CameraKey key = {arguments.number("", 0, longest_path),
                               arguments.vector("at", last.eye),
                               arguments.vector("look", last.target),
                               arguments.vector("up", last.up),
                               arguments.number("fov", 0.1, 179, last.degrees),
                               arguments.has("step")     ? Easing::step
                               : arguments.has("linear") ? Easing::linear
                                                         : Easing::cubic};
        if (!keys.empty() && key.time <= last.time)
            fail(arguments.place(), "this key is not later than the one before", "put keys in order of time");
        if (key.eye == key.target) arguments.refuse("look", "the camera looks at the place where it is");
        keys.push_back(key);
    });
    if (keys.empty()) fail(heading.name.place, "this camera has no keys", "add one: key 0 at (0, 1, 5) look (0, 1, 0)");
    return path_step(keys, 0, heading.name.place);
}

// Zero unless the node is a camera with perspective.
double view_degrees(const Node& node) {
    const nlohmann::json properties = nlohmann::json::parse(node.gltf, nullptr, false);
    const nlohmann::json::json_pointer field("/camera/perspective/yfov");
    const bool has_one = properties.is_object() && properties.contains(field) && properties[field].is_number();
    return has_one ? std::clamp(glm::degrees(properties[field].get<double>()), 0.0, 179.0) : 0;
}

int find_camera(const Scene& source, const Arguments& arguments) {
    for (size_t index = 0; index < source.nodes.size(); index++) {
        if (view_degrees(source.nodes[index]) == 0) continue;
        if (!arguments.has("part")) return int(index);
        for (int node = int(index); node >= 0; node = source.nodes[node].parent) {
            if (matches_glob(arguments.token("part").text, source.nodes[node].name)) return int(index);
        }
    }
    fail(arguments.place(arguments.has("part") ? "part" : "from"), "the file has no such camera",
         "`part` is the name of a perspective camera's node, or of one above it");
}

// The channels that move the camera in the first clip that has some, of those that match.
Clip find_flight(const Scene& source, int camera, const Arguments& arguments) {
    std::set<int> carriers;
    for (int node = camera; node >= 0; node = source.nodes[node].parent) carriers.insert(node);
    for (Clip clip : source.clips) {
        std::erase_if(clip.channels, [&](const Channel& channel) { return !carriers.contains(channel.node); });
        if (clip.channels.empty() || (arguments.has("clip") && !matches_glob(arguments.token("clip").text, clip.name)))
            continue;
        if (std::max(-clip.start(), clip.end()) > longest_path)
            fail(arguments.place("from"), "this flight is over an hour long", "cut it");
        return clip;
    }
    if (arguments.has("clip"))
        fail(arguments.place("clip"), "no such clip moves the camera", "use * and ? as in a shell");
    return {};
}

// At the clip's keys and at 60 Hz, in whole milliseconds. The one before each jump is a step key.
std::vector<CameraKey> sample_flight(const Scene& source, int camera, const Clip& clip) {
    std::set<int64_t> moments, cuts;
    if (clip.channels.empty()) moments.insert(0);
    for (const Channel& channel : clip.channels) {
        for (const double time : channel.times) {
            const int64_t moment = std::llround(std::ceil(time * 1000));
            moments.insert(moment);
            if (channel.interpolation == Interpolation::step && time > channel.times[0]) cuts.insert(moment - 1);
        }
    }
    for (double moment = double(*moments.begin()); moment < double(*moments.rbegin()); moment += 1000.0 / 60)
        moments.insert(std::llround(moment));
    moments.insert(cuts.begin(), cuts.end());
    std::vector<CameraKey> samples;
    const double degrees = view_degrees(source.nodes[camera]);
    for (const int64_t moment : moments) {
        const double time = double(moment) / 1000;
        const Mat4 world = world_matrices(source.nodes, sample_pose(source.nodes, clip, time))[camera];
        samples.push_back({time, world[3], Vec3(world[3]) - unit_or_zero(world[2]), unit_or_zero(world[1]), degrees,
                           cuts.contains(moment) ? Easing::step : Easing::cubic});
    }
    return samples;
}

// Fits keys to samples whose target and up are `focus` from the eye, where the angle allowed is as large as `error`.
class FlightFit {
public:
    FlightFit(std::vector<CameraKey> samples, double error, const Place& place)
        : samples_(std::move(samples)), error_(error), focus_(error / allowed_radians), place_(place) {
        for (CameraKey& sample : samples_) {
            sample.target = sample.eye + (sample.target - sample.eye) * focus_;
            sample.up *= focus_;
        }
    }

    // Starts from the ends and the cuts, and makes a key of the worst sample between each two until none is too far.
    Step fit(Easing easing) const {
        std::set<size_t> chosen = {0, samples_.size() - 1};
        for (size_t index = 0; index + 1 < samples_.size(); index++) {
            if (samples_[index].easing == Easing::step) chosen.insert({index, index + 1});
        }
        while (true) {
            std::vector<CameraKey> keys;
            keys.reserve(chosen.size());
            for (const size_t index : chosen) keys.push_back(key_at(samples_[index], easing));
            Step step = path_step(keys, error_ / 4, place_);
            const std::vector<size_t> worst = worst_between_keys(step, chosen);
            if (worst.empty()) return step;
            chosen.insert(worst.begin(), worst.end());
        }
    }

private:
    static constexpr double allowed_radians = 0.001;  // about a pixel of a 1080-line picture

    // A camera that is level gets the world's up, which is the same at every key and so costs nothing.
    CameraKey key_at(CameraKey sample, Easing easing) const {
        const Vec3 up(0, focus_, 0), forward = sample.target - sample.eye;
        const Vec3 level = unit_or_zero(glm::cross(glm::cross(forward, up), forward)) * focus_;
        if (glm::distance(level, sample.up) < error_ / 4) sample.up = up;
        if (sample.easing != Easing::step) sample.easing = easing;
        return sample;
    }

    std::vector<size_t> worst_between_keys(Step& step, const std::set<size_t>& chosen) const {
        const pk::recipe::Command command = view_of(step);
        const pk::recipe::Loaded path = {{PK_CAMERA_PATH}, &command};
        std::vector<size_t> worst;
        double largest = error_;
        for (size_t index = 0; index < samples_.size(); index++) {
            const double miss = chosen.contains(index) ? 0 : miss_at(path, samples_[index]);
            if (miss > largest) {
                if (largest == error_) worst.emplace_back();
                worst.back() = index, largest = miss;
            }
            if (chosen.contains(index)) largest = error_;
        }
        return worst;
    }

    double miss_at(const pk_recipe& path, const CameraKey& sample) const {
        pk_camera camera = {};
        pk_sample_camera(&path, float(sample.time), &camera);
        const auto vector = [](const float* values) { return Vec3(values[0], values[1], values[2]); };
        return std::max({glm::distance(vector(camera.position), sample.eye),
                         glm::distance(vector(camera.forward) * focus_, sample.target - sample.eye),
                         glm::distance(vector(camera.up) * focus_, sample.up)});
    }

    std::vector<CameraKey> samples_;
    double error_, focus_;
    Place place_;
};

Step import_camera(Draft& draft, const Arguments& arguments) {
    constexpr double usual_error = 0.001;
    const Scene& source = draft.import(arguments.token("from"));
    const int camera = find_camera(source, arguments);
    const FlightFit flight(sample_flight(source, camera, find_flight(source, camera, arguments)),
                           arguments.number("error", 1e-6, 1e3, usual_error), arguments.place("from"));
    const Step cubic = flight.fit(Easing::cubic), linear = flight.fit(Easing::linear);
    return linear.tables[0].digits.size() <= cubic.tables[0].digits.size() ? linear : cubic;
}

}  // namespace

void read_camera(Parser& parser, Draft& draft, const Heading& heading) {
    const Arguments arguments(parser, heading.keyword, R"(camera from "FILE" part "GLOB" clip "GLOB" error LENGTH)");
    const bool imported =
        arguments.has("from") || arguments.has("part") || arguments.has("clip") || arguments.has("error");
    draft.define(heading.name, "camera", draft.outputs.size());
    draft.outputs.push_back({Output::Kind::camera,
                             heading.name.text,
                             heading.named,
                             {{imported ? import_camera(draft, arguments) : read_keys(parser, heading)}}});
}

}  // namespace packer::recipe
