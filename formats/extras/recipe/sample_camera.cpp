// Camera paths. Each key says how the camera gets to the next one. A cubic stretch is a Hermite curve whose speed at a
// key is that of the chord between the key's neighbours, as in a Catmull-Rom spline.
#include "formats/extras/recipe/loaded.h"

namespace pk::recipe {
namespace {

class CameraMoment {
public:
    CameraMoment(const Command& path, float time) : times_(path.tables[0]), easings_(path.tables[1]) {
        for (uint32_t end = times_.rows; end - key_ > 1;) {
            const uint32_t middle = (key_ + end) / 2;
            (times_[middle] <= time ? key_ : end) = middle;
        }
        next_ = moves_after(key_) ? key_ + 1 : key_;
        share_ = saturate(quotient(time - times_[key_], times_[next_] - times_[key_]));
    }

    float value(const Table& table, uint32_t columns, uint32_t column) const {
        const auto at = [&](uint32_t key) { return table[key * columns + column]; };
        const float change = at(next_) - at(key_), straight = at(key_) + change * share_;
        if (Easing(easings_.digits[key_]) != Easing::cubic) return straight;
        const auto swerve = [&](uint32_t before, uint32_t after) {
            return quotient(at(after) - at(before), times_[after] - times_[before]) * (times_[next_] - times_[key_]) -
                   change;
        };
        const float leaving = swerve(key_ > 0 && moves_after(key_ - 1) ? key_ - 1 : key_, next_);
        const float arriving = swerve(key_, moves_after(next_) ? next_ + 1 : next_);
        return straight + share_ * (1 - share_) * (leaving * (1 - share_) - arriving * share_);
    }

private:
    // A step is a cut: no curve reaches across it.
    bool moves_after(uint32_t key) const {
        return key + 1 < times_.rows && Easing(easings_.digits[key]) != Easing::step;
    }

    const Table &times_, &easings_;
    uint32_t key_ = 0, next_ = 0;
    float share_ = 0;
};

}  // namespace
}  // namespace pk::recipe

extern "C" pk_status pk_sample_camera(const pk_recipe* recipe, float time, pk_camera* camera) {
    using namespace pk::recipe;
    const Loaded* loaded = loaded_as<pk::RecipeStage::cameras>(recipe, PK_CAMERA_PATH);
    if (!loaded) return PK_BAD_ARGUMENT;
    const CameraMoment moment(*loaded->ending, time);
    constexpr uint32_t columns = 9;
    float view[columns];
    for (uint32_t column = 0; column < columns; column++)
        view[column] = moment.value(loaded->ending->tables[2], columns, column);
    const Vector eye = vector_at(view), forward = unit_or(vector_at(view + 3) - eye, {0, 0, -1});
    store(eye, camera->position);
    store(forward, camera->forward);
    store(unit_or(cross(cross(forward, vector_at(view + 6)), forward), perpendicular(forward)), camera->up);
    camera->field_of_view = moment.value(loaded->ending->tables[3], 1, 0) * (pk::pi / 180);
    return PK_OK;
}
