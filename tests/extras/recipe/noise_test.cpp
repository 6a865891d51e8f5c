#include "formats/extras/recipe/noise.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace pk::recipe {
namespace {

TEST(RealMath, IsAsGoodAsFloatsAllow) {
    for (int i = -4000; i <= 4000; i++) {
        const float x = float(i) / 499;
        ASSERT_NEAR(sine_of_turns(x), std::sin(2 * std::numbers::pi * x), 3e-7);
        ASSERT_NEAR(arctangent(std::sin(x), std::cos(x)), std::atan2(std::sin(x), std::cos(x)), 1e-6);
        ASSERT_NEAR(exponential(x) / std::exp(double(x)), 1, 1e-6);
        ASSERT_NEAR(logarithm(std::exp(x)), x, 2e-6);
        ASSERT_EQ(round_down(x), std::floor(x));
    }
}

Float3 test_point(int i) {
    return Float3{0.137f, -0.291f, 0.053f} * float(i % 50 - 25) + Float3{0, 0, 0.31f} * float(i) * 0.01f;
}

TEST(Noise, GradientIsTheSlopeOfTheValue) {
    constexpr float step = 1e-3f;
    for (int i = 0; i < 300; i++) {
        Float3 gradient = {};
        fbm_at(test_point(i), 3, &gradient);
        for (const Float3 axis : {Float3{1, 0, 0}, Float3{0, 1, 0}, Float3{0, 0, 1}}) {
            const float rise = fbm_at(test_point(i) + axis * step, 3) - fbm_at(test_point(i) - axis * step, 3);
            ASSERT_NEAR(dot(gradient, axis), rise / (2 * step), 0.01);
        }
    }
}

TEST(Noise, IsCentredAndFillsItsRange) {
    constexpr int count = 5000;
    double sum = 0, squares = 0, randoms = 0;
    for (int i = 0; i < count; i++) {
        const double value = noise_at(test_point(i) * 7, 0).value;
        sum += value, squares += value * value, randoms += random_at(test_point(i) * 7);
    }
    EXPECT_NEAR(sum / count, 0, 0.03);
    EXPECT_NEAR(std::sqrt(squares / count), 0.3, 0.05);
    EXPECT_NEAR(randoms / count, 0.5, 0.03);
}

}  // namespace
}  // namespace pk::recipe
