#include "lib/reduce/retarget/joint_names.h"

#include <algorithm>
#include <vector>

#include "lib/base/text.h"

namespace packer::retargeting {
namespace {

// A name ends in one of these, whatever its prefix. Each list has a space at both ends.
constexpr std::pair<Part, std::string_view> part_words[] = {
    {Part::hips, " hips hip pelvis "},
    {Part::spine, " spine chest abdomen torso waist lowerback "},
    {Part::neck, " neck necklower neckupper necktwist "},
    {Part::head, " head "},
    {Part::clavicle, " clavicle collar collarbone "},
    {Part::shoulder, " shoulder "},
    {Part::upper_arm, " upperarm armupper uparm arm shldr humerus "},
    {Part::forearm, " forearm lowerarm armlower lowarm elbow radius "},
    {Part::hand, " hand wrist "},
    {Part::thigh, " upperleg legupper upleg thigh femur "},
    {Part::leg, " leg "},
    {Part::shin, " lowerleg leglower lowleg shin calf knee tibia "},
    {Part::ankle, " ankle "},
    {Part::foot, " foot "},
    {Part::toes, " toe toes toebase ball "},
    {Part::thumb, " thumb "},
    {Part::index, " index indexfinger "},
    {Part::middle, " middle middlefinger mid "},
    {Part::ring, " ring ringfinger "},
    {Part::little, " little littlefinger pinky pinkyfinger pinkie "},
};
constexpr std::string_view helper_words = " ik fk pole target ctrl control mch roll tweak end nub tip top site ";
constexpr std::string_view idle_words = " joint jnt bone bind bend def metacarpal proximal intermediate distal ";

bool is_listed(std::string_view list, const std::string& word) {
    return list.find(" " + word + " ") != std::string_view::npos;
}

Part part_called(const std::string& word) {
    for (const auto& [part, words] : part_words) {
        if (is_listed(words, word)) return part;
    }
    return Part::unknown;
}

// "Bip01 LUpperArm" is bip, 01, l, upper, arm.
std::vector<std::string> words_of(std::string_view name) {
    enum Kind { other, small, capital, digit };
    const auto kind_at = [&](size_t place) {
        const char letter = place < name.size() ? name[place] : ' ';
        if (letter >= '0' && letter <= '9') return digit;
        return letter >= 'a' && letter <= 'z' ? small : letter >= 'A' && letter <= 'Z' ? capital : other;
    };
    std::vector<std::string> words;
    Kind before = other;
    for (size_t place = 0; place < name.size(); before = kind_at(place++)) {
        const Kind kind = kind_at(place);
        if (kind == other) continue;
        const bool goes_on = kind == capital ? before == capital && kind_at(place + 1) != small
                                             : kind == before || (kind == small && before == capital);
        if (!goes_on) words.emplace_back();
        words.back() += lower_case(name.substr(place, 1));
    }
    return words;
}

// Takes the side off a word such as "l", "lefthand" or "rfemur".
int take_side(std::string& word) {
    for (const std::string_view mark : {"left", "right", "l", "r"}) {
        if (!word.starts_with(mark)) continue;
        const std::string rest = word.substr(mark.size());
        if (!rest.empty() && mark.size() == 1 && part_called(rest) == Part::unknown) continue;
        word = rest;
        return mark[0] == 'l' ? left_side : right_side;
    }
    return no_side;
}

// Biped numbers its fingers from "Finger0", the thumb, and their further joints "Finger01".
Part numbered_finger(const std::vector<std::string>& words) {
    const auto word = std::ranges::find(words, "finger");
    if (word == words.end() || word + 1 == words.end()) return Part::unknown;
    const int number = word[1][0] - '0';
    return number >= 0 && number <= 4 ? Part(int(Part::thumb) + number) : Part::unknown;
}

}  // namespace

JointName read_joint_name(const std::string& name) {
    const std::vector<std::string> words = words_of(std::string_view(name).substr(name.find_last_of(":|") + 1));
    JointName read;
    std::vector<std::string> telling;
    for (std::string word : words) {
        if (const int side = take_side(word); side != no_side) read.side = side;
        read.deforms |= word == "def";
        read.is_helper |= is_listed(helper_words, word);
        if (!word.empty() && word[0] > '9' && !is_listed(idle_words, word)) telling.push_back(word);
    }
    if (read.is_helper) return read;
    std::string ending;
    for (size_t word = telling.size(); word-- > 0;) {
        ending.insert(0, telling[word]);
        if (const Part part = part_called(ending); part != Part::unknown) read.part = part;
    }
    if (read.part == Part::unknown) read.part = numbered_finger(words);

    // Beside a thigh, a pelvis with a side only shapes the skin.
    if (read.side != no_side && !telling.empty() && telling.back() == "pelvis") read.part = Part::unknown;

    // A thumb's metacarpal is its first joint; those of the other fingers are in the palm.
    if (read.part != Part::thumb && std::ranges::count(words, "metacarpal") > 0) read.part = Part::unknown;
    return read;
}

}  // namespace packer::retargeting
