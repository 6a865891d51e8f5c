#include "lib/compress/directions.h"

#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <set>

#include "lib/scene/vectors.h"

namespace packer::compress {
namespace {

// A point of the unfolded octahedron, in steps of 1 / one.
struct OctahedralCode {
    int x = 0, y = 0, one = 0;

    auto operator<=>(const OctahedralCode&) const = default;
};

Vec3 direction_in(const Rows& rows, size_t index) { return glm::make_vec3(rows.row(index).data()); }

Vec2 unfold(const Vec3& direction) {
    const Vec3 point = direction / (std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z));
    if (point.z >= 0) return point;
    return {std::copysign(1 - std::abs(point.y), point.x), std::copysign(1 - std::abs(point.x), point.y)};
}

// As the filter gives it, in integers of which `unit` stands for 1.
Vec3 fold(const OctahedralCode& code, double unit) {
    const double x = code.x, y = code.y, z = code.one - std::abs(x) - std::abs(y), under = std::min(z, 0.0);
    return glm::round(glm::normalize(Vec3(x + (x >= 0 ? under : -under), y + (y >= 0 ? under : -under), z)) * unit);
}

// Any code within the limit will do, so it takes those that compress: the one before, even ones, or one in use.
class DirectionCoder {
public:
    DirectionCoder(double degrees, Component component)
        : least_cosine_(std::cos(glm::radians(degrees))), unit_(unit_of(component)) {}

    // With `bits` if those are enough, or else with up to `most_bits`.
    std::optional<OctahedralCode> code(const Vec3& direction, int bits, int most_bits) {
        const auto [known, is_new] = codes_.try_emplace({direction.x, direction.y, direction.z});
        if (is_new) {
            const Vec3 wanted = glm::normalize(direction);
            std::optional<OctahedralCode> found;
            if (last_.one == one_of(bits) && cosine(last_, wanted) >= least_cosine_) found = last_;
            for (; !found && bits <= most_bits; bits++) found = search(wanted, one_of(bits));
            if (!found) return std::nullopt;
            used_.insert(known->second = *found);
        }
        return last_ = known->second;
    }

private:
    static int one_of(int bits) { return (1 << (bits - 1)) - 1; }

    double cosine(const OctahedralCode& code, const Vec3& wanted) const {
        return glm::dot(glm::normalize(fold(code, unit_)), wanted);
    }

    std::optional<OctahedralCode> search(const Vec3& wanted, int one) const {
        const glm::ivec2 nearest = glm::round(unfold(wanted) * double(one));
        std::optional<OctahedralCode> best;
        std::tuple<int, bool, double> best_rank;
        for (int y = std::max(nearest.y - 1, -one); y <= std::min(nearest.y + 1, one); y++) {
            for (int x = std::max(nearest.x - 1, -one); x <= std::min(nearest.x + 1, one); x++) {
                const OctahedralCode code = {x, y, one};
                const double closeness = cosine(code, wanted);
                if (closeness < least_cosine_) continue;
                const std::tuple rank(-(x & 1) - (y & 1), used_.contains(code), closeness);
                if (!best || rank > best_rank) best = code, best_rank = rank;
            }
        }
        return best;
    }

    double least_cosine_, unit_;
    OctahedralCode last_;
    std::map<std::array<double, 3>, OctahedralCode> codes_;
    std::set<OctahedralCode> used_;
};

std::optional<Directions> octahedral(const Rows& rows, double degrees, Component component, int bits, int most_bits) {
    const double unit = unit_of(component);
    DirectionCoder coder(degrees, component);
    Rows stored = {4}, decoded = {rows.width};
    for (size_t index = 0; index < rows.count(); index++) {
        const std::optional<OctahedralCode> code = coder.code(direction_in(rows, index), bits, most_bits);
        if (!code) return std::nullopt;
        const double side = rows.width < 4 ? 0 : std::copysign(1, rows.row(index)[3]);
        const Vec4 result(fold(*code, unit) / unit, side);
        stored.values.insert(stored.values.end(), {double(code->x), double(code->y), double(code->one), side * unit});
        decoded.values.insert(decoded.values.end(), &result.x, &result.x + rows.width);
    }
    Column column = plain_column(stored, component, true);
    column.width = rows.width;
    column.filter = Filter::octahedral;
    return Directions{std::move(column), std::move(decoded)};
}

}  // namespace

Directions quantise_directions(const Rows& rows, double degrees) {
    // The farthest that a direction is from its best code, times 2^bits; and what decoders may differ by, in floats.
    constexpr double worst_degrees = 164, noise_degrees = 0.002;
    degrees -= noise_degrees;
    std::optional<Directions> best;
    size_t least = SIZE_MAX;
    const auto consider = [&](Component component, int bits, int most_bits) {
        std::optional<Directions> trial = octahedral(rows, degrees, component, bits, most_bits);
        const size_t cost = trial ? cost_of(trial->column) : SIZE_MAX;
        if (cost < least) least = cost, best = std::move(trial);
    };
    if (degrees > noise_degrees) {
        const int enough = std::clamp(int(std::ceil(std::log2(worst_degrees / degrees))), 5, 16);
        consider(Component::int8, std::min(enough, 8), 8);
        consider(Component::int16, enough - 1, 16);
        consider(Component::int16, enough, 16);
    }
    return best ? std::move(*best) : Directions{plain_column(rows, Component::float32), rows};
}

Column quantise_direction_offsets(const Rows& offsets, const Rows& rows, const Rows& decoded, double degrees) {
    Rows wanted = offsets;
    double shortest = 1;
    for (size_t index = 0; index < rows.count(); index++) {
        const Vec3 offset = direction_in(offsets, index), morphed = direction_in(rows, index) + offset;
        if (offset == Vec3(0)) continue;
        shortest = std::min(shortest, glm::length(morphed));
        for (int axis = 0; axis < 3; axis++) wanted.values[3 * index + axis] = morphed[axis] - decoded.row(index)[axis];
    }
    const double step = shortest * std::sin(glm::radians(degrees)) * 2 / std::numbers::sqrt3;
    const double unit = unit_of(Component::int16), grain = std::exp2(std::floor(std::log2(step * unit)));
    if (grain >= 1) {
        Rows shorts = wanted;
        for (double& value : shorts.values) value = std::round(value * unit / grain) * grain;
        if (std::ranges::all_of(shorts.values, [&](double value) { return std::abs(value) <= unit; }))
            return plain_column(shorts, Component::int16, true);
    }
    return rounded_column(wanted, step);
}

}  // namespace packer::compress
