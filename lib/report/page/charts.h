// Charts as SVG elements, which the page's style sheet dresses.
#pragma once

#include "lib/decode/byte_shares.h"

namespace packer {

struct Series {
    std::string name;
    std::string color;
    std::vector<Vec2> points;
};

struct LineChart {
    Vec2 size{0};
    std::string x_label, y_label;
    bool logarithmic = false;  // on both axes; then each point is marked
    std::vector<Series> series;
    double limit = 0;  // a height to mark, on a linear chart
};

std::string draw_line_chart(const LineChart& chart);

// The colour of the leaves of one kind.
const char* treemap_color(const std::string& kind);

// A rectangle for each leaf, with an area in proportion to its bytes, inside those of its holders.
std::string draw_treemap(const ByteShare& tree, Vec2 size);

}  // namespace packer
