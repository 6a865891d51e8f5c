#include "lib/mesh/tiny/values.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/trigonometric.hpp>
#include <map>
#include <numeric>
#include <optional>

#include "lib/mesh/tiny/directions.h"

namespace packer::tiny {
namespace {

using pk::MeshStage;
using pk::tiny::Meaning;
using pk::tiny::SplitSurface;

struct CodedValues {
    Meaning meaning;  // without a name
    std::string name;
    std::optional<uint32_t> weighting;  // of a direction that starts from the faces
    std::vector<uint8_t> groups;        // likewise, for pk::tiny::group_siblings
    CodedRows rows;
};

struct ValueChoices {
    std::vector<uint8_t> splits;
    std::vector<CodedValues> list;
};

// In bits. An attribute that saves less does without the stage `affine-fit`, which takes some 450 bytes of code.
constexpr double least_saving_of_fit = 512;

// Links by falling weight, as the decoder gives them.
Row skin_row(const QuantisedAttribute& joints, const QuantisedAttribute& weights, uint32_t source, bool of_weights) {
    std::vector<uint32_t> order(weights.width);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](uint32_t link) { return weights.row(source)[link]; });
    Row row;
    for (const uint32_t link : order)
        row.push_back(uint32_t(of_weights ? weights.row(source)[link] : std::max(joints.row(source)[link] - 1, 0)));
    if (of_weights) row.front() = 0;
    return row;
}

class ValuePlanner {
public:
    ValuePlanner(const QuantisedAttributes& attributes, const pk::Surface& surface,
                 std::span<const uint32_t> corner_sources, const pk::Stages& allowed)
        : attributes_(attributes),
          surface_(surface),
          allowed_(allowed),
          radians_(glm::radians(std::min(attributes.normal_error, 45.))) {
        split_ = surface.twins ? split_points(corner_sources) : pk::tiny::keep_points(memory_, surface);
        sources_.assign(split_.count, corner_sources.front());
        for (size_t corner = 0; corner < corner_sources.size(); corner++)
            sources_[split_.of_corners[corner]] = corner_sources[corner];
    }

    ValueChoices plan() {
        for (const QuantisedAttribute& attribute : attributes_.list) {
            CodedValues& coded = choices_.list.emplace_back(CodedValues{meaning_of(attribute), attribute.name});
            std::vector<float> values(size_t(split_.count) * attribute.width);
            if (attribute.is_direction()) {
                values = choose_bases(attribute, coded);
                coded.rows = choose_directions(attribute, coded.meaning, values);
            } else {
                coded.rows = choose_exact_rows(attribute);
            }
            if (attribute.target < 0 && (attribute.is_direction() || attribute.semantic == Semantic::uv))
                note_at_rest(coded, std::move(values));
        }
        return std::move(choices_);
    }

private:
    SplitSurface split_points(std::span<const uint32_t> corner_sources) {
        std::vector<uint32_t> keys(
            corner_sources.size());  // of each vertex, once the split has passed its first corner
        size_t noted = 0;
        const auto key_at = [&](size_t corner) { return attributes_.first_equal[corner_sources[corner]]; };
        return pk::tiny::split_points(
            memory_, surface_, [&](const SplitSurface& split, uint32_t corner, uint32_t vertex) {
                for (; noted < corner; noted++) keys[split.of_corners[noted]] = key_at(noted);
                uint8_t depth = 1;
                for (; vertex != pk::none && depth <= SplitSurface::deepest_sibling; depth++) {
                    if (keys[vertex] == key_at(corner)) return choices_.splits.emplace_back(depth);
                    vertex = split.relatives[vertex].bases[pk::tiny::Relatives::sibling];
                }
                return choices_.splits.emplace_back(0);
            });
    }

    Meaning meaning_of(const QuantisedAttribute& attribute) const {
        return {{nullptr, "", pk_semantic(attribute.semantic), attribute.type, attribute.width, attribute.set,
                 attribute.target},
                attribute.is_direction() ? direction_divisor(radians_) : attribute.divisor,
                attribute.step,
                attribute.is_srgb};
    }

    static Row exact_row(const QuantisedAttribute& attribute, uint32_t source) {
        if (attribute.semantic == Semantic::joints) return skin_row(attribute, *(&attribute + 1), source, false);
        if (attribute.semantic == Semantic::weights) return skin_row(*(&attribute - 1), attribute, source, true);
        return {attribute.row(source).begin(), attribute.row(source).end()};
    }

    CodedRows choose_exact_rows(const QuantisedAttribute& attribute) const {
        const auto target_of = [&](uint32_t vertex) { return RowTarget{{exact_row(attribute, sources_[vertex])}}; };
        CodedRows plain = choose_rows(split_, attribute.width, Guesses::parallelogram, target_of);
        if (!allowed_.has(MeshStage::affine_fit) || !surface_.twins || attribute.type != PK_FLOAT ||
            plain.price < least_saving_of_fit)
            return plain;
        CodedRows fitted = choose_rows(split_, attribute.width, Guesses::fit, target_of);
        return fitted.price + least_saving_of_fit < plain.price ? std::move(fitted) : std::move(plain);
    }

    // Keeps the decoder's values, which start from `values`, for the directions that follow.
    void note_at_rest(CodedValues& coded, std::vector<float> values) {
        const uint32_t width = coded.meaning.attribute.width;
        const pk::tiny::Rows rows = {coded.rows.values.data(), width};
        for (uint32_t vertex = 0; vertex < split_.count; vertex++)
            coded.meaning.restore(rows[vertex], &values[size_t(vertex) * width]);
        at_rest_.try_emplace(Semantic(coded.meaning.attribute.semantic), std::move(values));
    }

    struct Sibling {
        uint8_t depth = 0;
        uint32_t vertex = pk::none;
    };

    template <class Accepts>
    Sibling find_sibling(uint32_t vertex, Accepts accepts) const {
        for (uint8_t depth = 1; depth <= SplitSurface::deepest_sibling; depth++) {
            vertex = split_.relatives[vertex].bases[pk::tiny::Relatives::sibling];
            if (vertex == pk::none) break;
            if (accepts(vertex)) return {depth, vertex};
        }
        return {};
    }

    bool are_alike(const QuantisedAttribute& attribute, uint32_t vertex, uint32_t other) const {
        return std::ranges::equal(attribute.row(sources_[vertex]), attribute.row(sources_[other]));
    }

    // Of a tangent at rest it includes the sign.
    static size_t stride_of(const QuantisedAttribute& attribute) {
        return attribute.semantic == Semantic::tangent ? 4 : 3;
    }

    // What the rows of a direction are added to: at rest that of the faces, and under a morph target that at rest.
    std::vector<float> choose_bases(const QuantisedAttribute& attribute, CodedValues& coded) {
        std::vector<float> bases(split_.count * stride_of(attribute));
        if (attribute.target >= 0) return at_rest_.contains(attribute.semantic) ? at_rest_[attribute.semantic] : bases;
        const bool is_tangent = attribute.semantic == Semantic::tangent;
        if (is_tangent && !(at_rest_.contains(Semantic::normal) && at_rest_.contains(Semantic::uv))) return bases;

        const auto choose = [&](uint32_t vertex) {
            return coded.groups.emplace_back(
                find_sibling(vertex, [&](uint32_t other) { return are_alike(attribute, vertex, other); }).depth);
        };
        pk::tiny::FaceDirections faces = {surface_, split_, pk::tiny::group_siblings(memory_, split_, choose)};
        if (is_tangent) {
            faces.normals = at_rest_[Semantic::normal].data();
            faces.uvs = at_rest_[Semantic::uv].data();
        }
        std::vector<Vec3> wanted;
        wanted.reserve(sources_.size());
        for (const uint32_t source : sources_) wanted.push_back(attribute.vector(source) / double(direction_scale));
        coded.weighting = faces.weighting = allowed_.has(MeshStage::weighted_faces)
                                                ? choose_weighting(faces, wanted, radians_)
                                                : pk::tiny::plain_weighting;
        faces.fill(bases.data());
        return bases;
    }

    CodedRows choose_directions(const QuantisedAttribute& attribute, const Meaning& meaning,
                                std::span<const float> bases) const {
        const bool is_at_rest = attribute.target < 0;
        const size_t stride = stride_of(attribute);
        return choose_rows(split_, attribute.width, Guesses::relatives, [&](uint32_t vertex) {
            const Vec3 base = glm::make_vec3(&bases[vertex * stride]);
            const Sibling same = find_sibling(vertex, [&](uint32_t other) {
                return are_alike(attribute, vertex, other) && glm::make_vec3(&bases[other * stride]) == glm::vec3(base);
            });
            if (same.depth) return RowTarget{.equal = same.vertex};
            Vec3 wanted = attribute.vector(sources_[vertex]);
            if (wanted == Vec3(0) && !is_at_rest) return RowTarget{{Row(3)}};
            if (wanted == Vec3(0)) wanted = glm::length(base) > 0.5 ? base : Vec3(0, 0, 1);
            RowTarget target = direction_target(base, glm::normalize(wanted), meaning.divisor, radians_);
            if (attribute.width == 3) return target;
            const uint32_t sign = attribute.row(sources_[vertex])[3] != 0;
            for (Row& row : target.choices) row.push_back(sign);
            target.accepts = [sign, points_well = target.accepts](const uint32_t* row) {
                return row[3] == sign && points_well(row);
            };
            return target;
        });
    }

    const QuantisedAttributes& attributes_;
    const pk::Surface& surface_;
    pk::Stages allowed_;
    double radians_;  // that a direction may turn
    Writer memory_{pk::all_stages};
    ValueChoices choices_;
    SplitSurface split_ = {};
    std::vector<uint32_t> sources_;  // of each vertex
    std::map<Semantic, std::vector<float>> at_rest_;
};

void write_meaning(StreamWriter& writer, const CodedValues& coded) {
    const Meaning& meaning = coded.meaning;
    const pk_attribute& attribute = meaning.attribute;
    const auto write = [&](uint32_t number) { writer.number(pk::tiny::layer_stream, number); };
    for (const uint32_t number : {uint32_t(attribute.semantic), attribute.width, attribute.set, meaning.divisor})
        write(number);
    if (writer.uses<MeshStage::morphs>()) write(uint32_t(attribute.target + 1));
    if (meaning.is_morph()) write(std::bit_cast<uint32_t>(meaning.step));
    if (writer.uses<MeshStage::srgb_colors>() && attribute.semantic == PK_COLOR) write(meaning.is_srgb);
    if (attribute.semantic != PK_CUSTOM) return;
    write(attribute.type);
    pk::attributes::code_attribute_name(writer, coded.name.c_str());
}

void write_rows(StreamWriter& writer, const CodedValues& coded) {
    const pk_attribute& attribute = coded.meaning.attribute;
    const pk::Stream stream = pk::tiny::mode_stream_of(attribute.semantic);
    for (const uint8_t depth : coded.groups) writer.number(pk::tiny::split_stream, depth);
    if (coded.weighting && writer.uses<MeshStage::weighted_faces>())
        writer.number(pk::tiny::layer_stream, *coded.weighting);
    for (const uint8_t mode : coded.rows.modes) writer.number(stream, mode);
    for (const int32_t offset : coded.rows.offsets) pk::code_signed(writer, stream + 1, offset);
}

}  // namespace

AttributePlan plan_values(const QuantisedAttributes& attributes, const pk::Surface& surface, float /*cell*/,
                          std::span<const uint32_t> corner_sources, const Encoding& encoding) {
    if (attributes.list.empty()) return {{}, std::make_shared<ValueChoices>()};
    const auto choices =
        std::make_shared<ValueChoices>(ValuePlanner(attributes, surface, corner_sources, encoding.allowed).plan());
    AttributePlan plan = {stages_of_attributes(attributes), choices};
    for (CodedValues& coded : choices->list) {
        coded.rows.values = {};
        if (coded.weighting && coded.weighting != pk::tiny::plain_weighting) plan.stages.add(MeshStage::weighted_faces);
        if (std::ranges::any_of(coded.rows.modes, [](uint8_t mode) { return mode & pk::tiny::adds_fit; }))
            plan.stages.add(MeshStage::affine_fit);
        if (!coded.meaning.divisor) plan.stages.add(MeshStage::custom_attributes);
    }
    return plan;
}

void write_values(StreamWriter& writer, const AttributePlan& plan) {
    if (!writer.uses<MeshStage::attributes>()) return;
    const ValueChoices& choices = *static_cast<const ValueChoices*>(plan.choices.get());
    writer.number(pk::tiny::layer_stream, uint32_t(choices.list.size()));
    for (const uint8_t depth : choices.splits) writer.number(pk::tiny::split_stream, depth);
    for (const CodedValues& coded : choices.list) {
        write_meaning(writer, coded);
        write_rows(writer, coded);
    }
}

}  // namespace packer::tiny
