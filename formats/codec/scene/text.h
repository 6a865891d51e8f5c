// Names and JSON. `min` mixes the last few letters, the word so far and the previous text of the same field, after
// rehearsing words that artists and their tools often use. The other profiles store the bytes.
#pragma once

#include "formats/codec/mixer.h"
#include "formats/codec/scene/fields.h"

namespace pk {

enum class TextField : uint32_t { node, mesh, clip, other_name, extras, gltf, count };

// Words of common rigs, clips and exporters' default names, each ended by a space.
constexpr char common_words[] =
    "Scene RootNode Armature Material.001 Cube.002 Cylinder Plane Sphere Mesh_0 Object_1 Camera Light texture "
    "body Bone.003 joint_2 Idle Walk Run Jump Attack Death Action Take_1 root pelvis spine_01 chest neck head "
    "clavicle_l upperarm.l lowerarm.r hand_r thigh.L shin.R calf foot toes Middle Ring Pinky Eye Top_End "
    "mixamorig:Hips "
    "LeftUpLeg LeftLeg LeftFoot LeftToeBase RightUpLeg RightLeg Spine Spine1 Neck Head LeftShoulder LeftArm "
    "LeftForeArm LeftHand LeftHandIndex1 RightShoulder RightArm RightHand RightHandThumb1 RightFinger ";

template <class Coder>
class TextCoder {
public:
    explicit TextCoder(Coder& coder, bool may_rehearse = true) : coder_(coder) {
        if constexpr (Coder::modelled) {
            if (may_rehearse && coder.template uses<SceneStage::common_words>() && coder.make_room()) rehearse();
        }
    }

    // Codes a text if the file uses `stage`; otherwise it is empty.
    template <SceneStage stage>
    void code(const char*& text, TextField field) {
        const uint32_t has_text = uint32_t(SceneField::has_text) + uint32_t(field);
        if (coder_.template uses<stage>() &&
            code_flag(coder_, scene_structure_stream, !Coder::reads && *text, has_text)) {
            coder_.account(stage == SceneStage::extras ? Topic::extras : Topic::names);
            code_letters(text, field);
            coder_.account(topic);
        } else {
            text = "";
        }
    }

    Topic topic = Topic::directory;  // what the bits around the texts are for

private:
    // The letters before the one being coded.
    struct Past {
        uint32_t last_four = 0, word = 0, whole = 0;
        const char* model = "";  // the rest of the field's previous text, while this one has matched it

        void add(uint8_t letter) {
            last_four = last_four << 8 | letter;
            const bool in_word = uint8_t((letter | 32) - 'a') < 26;
            word = in_word ? hash(letter < 'a' ? 0 : word, letter | 32) : 0;
            whole = hash(whole, letter);
            model = letter && uint8_t(*model) == letter ? model + 1 : "";
        }
    };

    // Lets the mixer learn from bits that both sides know.
    struct Rehearsal {
        Logistic* logistic;
        static uint32_t bit(uint32_t value, Probability16 /*chance*/) { return value; }
    };

    void rehearse() {
        Rehearsal rehearsal{coder_.logistic};
        Past past;
        const char* start = common_words;
        for (const char* next = common_words; *next; next++) {
            if (mix_letter(rehearsal, *next == ' ' ? 0 : uint8_t(*next), past)) continue;
            past = {0, 0, 0, start};
            start = next + 1;
        }
    }

    template <class BitCoder>
    uint8_t mix_letter(BitCoder& bits, uint8_t letter, Past& past) {
        const uint32_t expected = uint8_t(*past.model) | 256u;
        uint32_t prefix = 1;
        for (uint32_t left = 8; left-- > 0;) {
            const uint32_t agrees = expected != 256 && expected >> (left + 1) == prefix;
            const uint32_t contexts[] = {agrees ? 2 + (expected >> left & 1) + 2 * (past.last_four != 0) : 0,
                                         hash(0, prefix),
                                         hash(past.last_four << 24, prefix),
                                         hash(past.last_four << 16, prefix),
                                         hash(past.last_four << 8, prefix),
                                         hash(hash(past.last_four, 0), prefix),
                                         hash(past.word, prefix),
                                         hash(past.whole, prefix)};
            prefix = prefix << 1 | coder_.general_mixer.code(bits, letter >> left & 1, {contexts, 8}, text_node,
                                                             Coder::first_text_set + agrees);
        }
        past.add(uint8_t(prefix));
        return uint8_t(prefix);
    }

    void code_letters(const char*& text, TextField field) {
        const char*& previous = previous_[uint32_t(field)];
        Past past{0, 0, 0, previous ? previous : ""};
        char* letters = nullptr;
        for (size_t length = 0;; length++) {
            if constexpr (Coder::reads) {
                // A reader's kept memory is contiguous, so the text grows in place.
                char* more = length % 8 == 0 ? coder_.template keep<char>(8) : nullptr;
                if (length == 0) letters = more;
                text = "";
                if (coder_.failed()) return;
            }
            uint8_t letter = Coder::reads ? 0 : uint8_t(text[length]);
            if constexpr (Coder::modelled) {
                if (!coder_.make_room()) return;
                letter = mix_letter(coder_, letter, past);
            } else {
                letter = coder_.byte(scene_text_stream, letter);
            }
            if (letter == 0) break;
            if constexpr (Coder::reads) letters[length] = char(letter);
        }
        if constexpr (Coder::reads) text = letters;
        previous = text;
    }

    static constexpr uint32_t text_node = 63;  // no number's bits have it

    Coder& coder_;
    const char* previous_[uint32_t(TextField::count)] = {};
};

}  // namespace pk
