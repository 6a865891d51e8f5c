#include "lib/mesh/subdivide/cage_model.h"

#include <unordered_map>
#include <utility>

#include "lib/measure/nearest_points.h"
#include "lib/scene/numbering.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

constexpr Scheme fitted_scheme = Scheme::loop;

std::vector<Detail> listed(std::span<const Detail> details) {
    std::vector<Detail> list;
    std::ranges::remove_copy_if(details, std::back_inserter(list), is_empty);
    return list;
}

// From the mirror image of each vertex of a level, to that of each of the next.
void refine_images(std::vector<uint32_t>& images, const Level& coarse, const Level& fine) {
    const auto middle_of = [&](uint32_t corner) {
        return fine.vertices[pk::subdivision::child_of(fitted_scheme, corner, 1)];
    };
    std::unordered_map<uint64_t, uint32_t> middles;
    for (uint32_t corner = 0; corner < coarse.corner_count; corner++)
        middles[edge_key(coarse.from(corner), coarse.to(corner))] = middle_of(corner);
    images.resize(fine.vertex_count);
    for (uint32_t corner = 0; corner < coarse.corner_count; corner++)
        images[middle_of(corner)] = middles[edge_key(images[coarse.from(corner)], images[coarse.to(corner)])];
}

}  // namespace

CageModel::CageModel(const CageProblem& problem, double detail_step)
    : places(problem.places), polygons_(problem.cage), levels_(problem.cage, fitted_scheme, problem.levels) {
    header_ = {problem.levels, fitted_scheme, fraction_bits_of(make_cage(polygons_, places, 1))};
    header_.detail_step = std::max(1u, uint32_t(std::ldexp(detail_step, int(header_.fraction_bits))));
    for (uint32_t level = 0; level <= last_level(); level++) {
        const Level& own = levels_[level];
        normals_.emplace_back(own.vertex_count);
        details.emplace_back();
        for (uint32_t vertex = 0; vertex < own.vertex_count && level > 0; vertex++) details.back().push_back({vertex});
        on_border_.emplace_back(own.vertex_count);
        for (uint32_t corner = 0; corner < own.corner_count; corner++) {
            if (own.twins[corner] == pk::none) on_border_.back()[own.from(corner)] = true;
        }
    }
    const Level& last = levels_.last();
    surface_ = {std::vector<Vec3>(last.vertex_count),
                {last.vertices, last.vertices + last.corner_count},
                {last.twins, last.twins + last.corner_count}};
    find_influences();
    find_images(problem);
    synthesise();
}

void CageModel::find_influences() {
    constexpr float negligible = 0.004f;
    influences_.resize(last_level() + 1);
    for (uint32_t point = 0; point < surface_.points.size(); point++) influences_.back().push_back({{point, 1}});
    std::vector<float> sums(surface_.points.size());
    for (uint32_t level = last_level(); level > 0; level--) {
        std::vector<std::vector<Influence>>& coarse = influences_[level - 1];
        coarse.resize(vertex_count(level - 1));
        for (const auto& [to, from, weight] : levels_.terms(level, fitted_scheme)) {
            for (const Influence& fine : influences_[level][to])
                coarse[from].push_back({fine.point, float(weight) * fine.weight});
        }
        for (std::vector<Influence>& list : coarse) {
            for (const Influence& term : list) sums[term.point] += term.weight;
            for (Influence& term : list) term.weight = std::exchange(sums[term.point], 0);
            std::erase_if(list, [&](const Influence& term) { return term.weight < negligible; });
            list.shrink_to_fit();
        }
    }
}

void CageModel::find_images(const CageProblem& problem) {
    std::array<std::vector<uint32_t>, 3> of_axes;
    const NearestPoints nearest(places);
    for (int axis = 0; axis < 3; axis++) {
        for (size_t vertex = 0; vertex < places.size() && problem.mirrors[axis]; vertex++) {
            Vec3 place = places[vertex];
            place[axis] = 2 * *problem.mirrors[axis] - place[axis];
            of_axes[axis].push_back(nearest.around(place, 1).front().index);
        }
    }
    for (uint32_t level = 0; level <= last_level(); level++) {
        std::vector<std::vector<Image>>& lists = images_.emplace_back();
        planes_.emplace_back(vertex_count(level));
        for (uint32_t vertex = 0; vertex < vertex_count(level); vertex++) lists.push_back({{vertex, Vec3(1)}});
        for (int axis = 0; axis < 3; axis++) {
            std::vector<uint32_t>& images = of_axes[axis];
            if (level > 0 && !images.empty()) refine_images(images, levels_[level - 1], levels_[level]);
            for (uint32_t vertex = 0; vertex < images.size(); vertex++) {
                if (images[vertex] == vertex) planes_.back()[vertex] |= 1 << axis;
                for (size_t i = 0, count = lists[vertex].size(); i < count && images[vertex] != vertex; i++) {
                    Image image = {images[lists[vertex][i].vertex], lists[vertex][i].signs};
                    image.signs[axis] = -1;
                    lists[vertex].push_back(image);
                }
            }
        }
        for (std::vector<Image>& list : lists) {
            if (std::ranges::min(list, {}, &Image::vertex).vertex < list.front().vertex) list.clear();
        }
    }
}

Vec3 CageModel::freedom(size_t level, uint32_t vertex) const {
    const uint32_t planes = planes_[level][vertex];
    return {!(planes & 1), !(planes & 2), !(planes & 4)};
}

Vec3 CageModel::shift_of(size_t level, const Detail& detail) const {
    const Vec3 steps = normals_[level][detail.vertex] * double(detail.along_normal) +
                       Vec3(detail.shift[0], detail.shift[1], detail.shift[2]);
    return steps * std::ldexp(header_.detail_step, -int(header_.fraction_bits));
}

void CageModel::synthesise() {
    const double fractions = std::exp2(header_.fraction_bits);
    for (size_t vertex = 0; vertex < places.size(); vertex++)
        levels_[0].points[vertex] = grid_point_of(glm::round(places[vertex] * fractions));
    for (uint32_t level = 1; level <= last_level(); level++) {
        levels_.smooth(level, fitted_scheme);
        std::vector<pk::subdivision::NormalSum> sums(vertex_count(level));
        pk::subdivision::sum_normals(levels_[level], sums.data());
        std::ranges::transform(sums, normals_[level].begin(), [](const auto& sum) {
            return unit_or_zero({int64_t(sum.axis[0]), int64_t(sum.axis[1]), int64_t(sum.axis[2])});
        });
        std::vector<Detail> list = listed(details[level]);
        levels_.add_details(level, list, header_.detail_step);
    }
    for (size_t point = 0; point < surface_.points.size(); point++)
        surface_.points[point] = vector_of(levels_.last().points[point]) / fractions;
}

Subdivision CageModel::subdivision() const {
    Subdivision result{make_cage(polygons_, places, 1), header_, {}, surface_.corners};
    for (uint32_t level = 1; level <= last_level(); level++) result.details.push_back(listed(details[level]));
    return result;
}

}  // namespace packer
