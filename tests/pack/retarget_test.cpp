#include <gmock/gmock.h>

#include "lib/base/text.h"
#include "lib/pack/bind.h"
#include "lib/pack/settings/settings.h"
#include "tests/pack/creature.h"
#include "tests/pack/person.h"

namespace packer {
namespace {

using testing::HasSubstr;

const InputOptions retargeting_asked = {.retarget = true};
const Build squat = {.names = unreal,
                     .spine = 4,
                     .thigh = 0.24,
                     .shin = 0.16,
                     .half_hips = 0.16,
                     .ankle = 0.13,
                     .arms_down = 45,
                     .other_axes = true};

// The first of `assets` after binding, which is all that these tests need of packing.
struct Bound {
    Scene scene;
    PackNotes notes;
    size_t assets_left;

    Bound(const Scene& character, const Scene& take, const InputOptions& options = retargeting_asked) {
        std::vector<Asset> assets = {{"character", options, character}, {"take", options, take}};
        assets[1].clip_weights.assign(take.clips.size(), 1);
        bind_clips(assets, notes);
        scene = assets[0].scene;
        assets_left = assets.size();
    }

    std::string map() const {
        std::string text = " ";
        for (const JointNames& pair : notes.retargeted.at(0).joints) text += pair.source + "=" + pair.target + " ";
        return text;
    }
};

std::vector<Mat4> world_at(const Scene& scene, double time) {
    return world_matrices(scene.nodes, sample_pose(scene.nodes, scene.clips.at(0), time));
}

double degrees_between(const Vec3& a, const Vec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

constexpr double moments[] = {0, 0.3, 0.7, 1.1, 1.6};

// The most that an arm or leg of `to` points elsewhere than in the walk of a plain person, who stands at `stand`.
double limb_error(const Person& to, const Scene& moved, const Mat3& stand = Mat3(1)) {
    static const Person from;
    static const Scene walk = from.walk();
    double worst = 0;
    for (const double time : moments) {
        const std::vector<Mat4> ours = world_at(walk, time), theirs = world_at(moved, time);
        for (const int side : {0, 1}) {
            for (const int joint : {Person::arm, Person::forearm, Person::thigh, Person::shin}) {
                const auto bone = [&](const Person& person, const std::vector<Mat4>& world) {
                    return Vec3(world[person.sides[side][joint + 1]][3] - world[person.sides[side][joint]][3]);
                };
                const double error = degrees_between(stand * bone(from, ours), bone(to, theirs));
                if (!(error <= worst)) worst = error;
            }
        }
    }
    return worst;
}

// The most that the front of a joint's skin faces elsewhere than it does in the person's own walk.
double twist_error(const Person& person, const Scene& moved, int joint) {
    const Scene own = person.walk();
    const Vec4 front = glm::inverse(world_matrices(own.nodes)[joint]) * Vec4(0, 0, 1, 0);
    double worst = 0;
    for (const double time : moments)
        worst =
            std::max(worst, degrees_between(world_at(own, time)[joint] * front, world_at(moved, time)[joint] * front));
    return worst;
}

TEST(Retargeting, LimbsPointAsTheSourcesAndKeepTheirTwist) {
    const Person to(squat);
    const Bound bound(to.scene, Person().walk());
    EXPECT_LT(limb_error(to, bound.scene), 5);
    for (const int joint : {to.chest, to.head, to.sides[0][Person::arm], to.sides[1][Person::hand]})
        EXPECT_LT(twist_error(to, bound.scene, joint), 0.1) << joint;
}

TEST(Retargeting, APlantedFootStaysOnTheGroundAndTheHipsPathScalesWithTheLegs) {
    const Person to(squat);
    const Scene moved = Bound(to.scene, Person().walk()).scene;
    for (const int side : {0, 1}) {
        const double start = 1.05 - Person::phase_of(side, 0);
        const Vec3 planted = world_at(moved, start)[to.sides[side][Person::foot]][3];
        for (const double later : {0.0, 0.1, 0.2, 0.3, 0.4, 0.5}) {
            const Vec3 ankle = world_at(moved, start + later)[to.sides[side][Person::foot]][3];
            EXPECT_LT(glm::distance(ankle, planted), 0.003) << later;
            EXPECT_NEAR(ankle.y, squat.ankle, 0.002) << later;
        }
    }
    EXPECT_NEAR(world_at(moved, 2)[to.hips][3].z - world_at(moved, 0)[to.hips][3].z, 1.6 * 0.4 / 0.9, 0.001);
}

TEST(Retargeting, ALoopStillLoops) {
    const Scene moved = Bound(Person(squat).scene, Person().walk()).scene;
    for (const Channel& channel : moved.clips.at(0).channels) {
        if (channel.property != Property::rotation) continue;
        for (size_t part = 0; part < 4; part++)
            EXPECT_NEAR(channel.values[part], channel.values[channel.values.size() - 4 + part], 1e-3);
    }
}

TEST(Retargeting, KnowsTheUsualNames) {
    const Convention conventions[] = {
        {"m:Hips,m:Spine,m:Head,m:*Shoulder,m:*Arm,m:*ForeArm,Hero_*Hand,m:*UpLeg,m:*Leg,m:*Foot,m:*ToeBase", "Left",
         "Right"},
        {"hip,abdomen,head,*Collar,*Shldr,*ForeArm,*Hand,*Thigh,*Shin,*Foot,*Toe", "l", "r"},
        {"Hips,Chest,Head,*Collar,*Shoulder,*Elbow,*Wrist,*Hip,*Knee,*Ankle,*Toe", "Left", "Right"},
        {"root,lowerback,head,*clavicle,*humerus,*radius,*wrist,*femur,*tibia,*foot,*toes", "l", "r"},
        {"Bip01 Pelvis,Bip01 Spine,Bip01 Head,Bip01 * Clavicle,Bip01 * UpperArm,Bip01 * Forearm,Bip01*Hand,"
         "Bip01 * Thigh,Bip01 * Calf,Bip01 * Foot,Bip01 * Toe0",
         "L", "R"},
        {"J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Head,J_Bip_*_Shoulder,J_Bip_*_UpperArm,J_Bip_*_LowerArm,J_Bip_*_Hand,"
         "J_Bip_*_UpperLeg,J_Bip_*_LowerLeg,J_Bip_*_Foot,J_Bip_*_ToeBase",
         "L", "R"},
        {"hips,spine,head,shoulder.*,upper_arm.*,forearm.*,hand.*,thigh.*,shin.*,foot.*,toe.*", "L", "R"},
        unreal};
    const Scene walk = Person().walk();
    for (const Convention& names : conventions) {
        Person to({.names = names, .arms_down = 30});
        to.scene.nodes[to.sides[0][Person::hand]].rest.translation *= 2;  // so that shape finds no pair of arms
        EXPECT_LT(limb_error(to, Bound(to.scene, walk).scene), 5) << names.joints;
    }
}

TEST(Retargeting, FindsLimbsWithoutNamesWhereverTheCharacterStands) {
    const Scene walk = Person({.names = {nameless.joints, "3", "4"}, .arms_down = 60}).walk();
    for (const Transform& stand : {Transform{{3, 0, 1}, turn_about({0, 1, 0}, 140)},
                                   Transform{.rotation = turn_about({1, 0, 0}, 90), .scale = Vec3(100)}}) {
        Person to({.names = nameless, .spine = 3, .other_axes = true});
        for (Node& node : to.scene.nodes) node.name.clear();
        to.scene.nodes[0].rest = stand;
        EXPECT_LT(limb_error(to, Bound(to.scene, walk).scene, Mat3(to_matrix(stand))), 5);
    }
}

TEST(Retargeting, AMirroredCharacterStillWalksForward) {
    Person to(squat);
    to.scene.nodes[0].rest.scale.x = -1;
    std::swap(to.sides[0], to.sides[1]);
    EXPECT_LT(limb_error(to, Bound(to.scene, Person().walk()).scene), 5);
}

TEST(Retargeting, NeedsNoTPoseInTheSource) {
    const Person to({.names = unreal, .arms_down = 45});
    Scene posed = Person({.other_axes = true}).walk(), flat = Person().walk(), z_up = flat;
    const std::vector<Transform> frame = sample_pose(posed.nodes, posed.clips[0], 0.8);
    for (size_t node = 0; node < frame.size(); node++) posed.nodes[node].rest = frame[node];
    flat.nodes[1].rest = {.rotation = turn_about({1, 0, 0}, 90)};
    z_up.nodes[0].rest = {{0, 0, -90}, turn_about({1, 0, 0}, 90), Vec3(100)};
    for (const Scene* source : {&posed, &flat, &z_up}) {
        const Scene moved = Bound(to.scene, *source).scene;
        EXPECT_LT(limb_error(to, moved), 5);
        EXPECT_LT(twist_error(to, moved, to.sides[0][Person::arm]), 2);
        EXPECT_NEAR(world_at(moved, 0.3)[to.sides[0][Person::foot]][3].y, to.build.ankle, 0.002);
    }
}

// As Rigify's deforming bones are exported: limbs hang from the armature, and the spine runs on through the head.
TEST(Retargeting, CarriesPartsThatHangElsewhereInTheTree) {
    const Convention rigify = {
        "DEF-spine,DEF-spine.00,DEF-spine.006,DEF-shoulder.*,DEF-upper_arm.*,DEF-forearm.*,"
        "DEF-hand.*,DEF-thigh.*,DEF-shin.*,DEF-foot.*,DEF-toe.*",
        "L", "R"};
    const Person whole({.names = rigify});
    Scene loose = whole.scene;
    const std::vector<Mat4> rest = world_matrices(loose.nodes);
    for (const auto& side : whole.sides) {
        for (const int joint : {Person::clavicle, Person::arm, Person::thigh, Person::foot}) {
            loose.nodes[side[joint]].parent = 0;
            set_local_matrix(loose.nodes[side[joint]], rest[side[joint]]);
        }
    }
    const Scene walk = Person().walk();
    const std::vector<Mat4> right = world_at(Bound(whole.scene, walk).scene, 0.7),
                            found = world_at(Bound(loose, walk).scene, 0.7);
    for (size_t node = 0; node < right.size(); node++)
        EXPECT_LT(glm::distance(right[node][3], found[node][3]), 1e-6) << node;
}

TEST(Retargeting, AClipWithTheSameNamesIsNeverBoundIntoABrokenPose) {
    for (const bool other_axes : {false, true}) {
        const Person to({.arms_down = 45, .other_axes = other_axes});
        const Bound bound(to.scene, Person().walk(), {});
        EXPECT_LT(limb_error(to, bound.scene), 5);
        EXPECT_EQ(bound.notes.retargeted.size(), 1u);
    }
}

TEST(Retargeting, AClipThatFitsKeepsItsKeys) {
    const Scene walk = Person().walk();
    for (const Bound& bound : {Bound(Person().scene, walk), Bound(Person({.thigh = 0.3}).scene, walk, {})}) {
        EXPECT_TRUE(bound.notes.retargeted.empty());
        EXPECT_EQ(bound.scene.clips.at(0).channels.at(0).values, walk.clips[0].channels[0].values);
    }
}

TEST(Retargeting, AClipThatMatchesNothingNamesTheOption) {
    const Bound unasked(Person(squat).scene, Person().walk(), {}), no_humanoid(worm(0), Person().walk());
    EXPECT_EQ(unasked.assets_left, 2u);
    EXPECT_THAT(unasked.notes.warnings.at(0), HasSubstr("--retarget"));
    EXPECT_LT(unasked.notes.warnings.at(0).size(), 160u);
    EXPECT_THAT(no_humanoid.notes.warnings.at(0), HasSubstr("--map"));
}

TEST(Retargeting, AMapOverridesWhatWasMatched) {
    const Scene character = Person(squat).scene, walk = Person().walk();
    const std::string map = Bound(character, walk, {.joint_map = {{"Head", "spine_04"}, {"LeftHand", ""}}}).map();
    EXPECT_THAT(map, HasSubstr(" Head=spine_04 "));
    EXPECT_THAT(map, HasSubstr(" RightHand=hand_r "));
    EXPECT_THAT(map, testing::Not(HasSubstr("hand_l")));
    EXPECT_THAT(map, testing::Not(HasSubstr("=head")));
    EXPECT_THROW(Bound(character, walk, {.joint_map = {{"Head", "haed"}}}), Error);
}

TEST(Retargeting, AMapTellsTheLimbsOfARigThatIsNotRecognised) {
    Person to({.names = nameless, .thigh = 0.3});
    to.scene.nodes[to.sides[0][Person::hand]].rest.translation *= 2;
    const Person from;
    InputOptions options;
    for (const int side : {0, 1}) {
        for (const int joint : {Person::arm, Person::forearm, Person::thigh, Person::shin})
            options.joint_map.push_back(
                {from.scene.nodes[from.sides[side][joint]].name, to.scene.nodes[to.sides[side][joint]].name});
    }
    const Bound bound(to.scene, from.walk(), options);
    EXPECT_THAT(bound.map(), HasSubstr(" Hips=a "));
    EXPECT_LT(limb_error(to, bound.scene), 5);
}

TEST(Retargeting, OtherCreaturesFollowByMapOrByName) {
    const Scene take = worm_take("wag", 5);
    Scene curled = worm(0), renamed = take;
    curled.clips.clear();
    InputOptions mapped;
    for (int joint = 0; joint < 5; joint++) {
        if (joint > 1) curled.nodes[joint].rest.translation = turn_about({0, 0, 1}, 25.0 * joint) * Vec3(0.2, 0, 0);
        renamed.nodes[joint].name = "tail" + std::to_string(joint);
        mapped.joint_map.push_back({renamed.nodes[joint].name, curled.nodes[joint].name});
    }
    for (const Bound& bound : {Bound(curled, take, {}), Bound(curled, renamed, mapped)}) {
        const std::vector<Mat4> ours = world_at(take, 0.5), theirs = world_at(bound.scene, 0.5);
        for (int joint = 0; joint < 4; joint++)
            EXPECT_LT(degrees_between(ours[joint + 1][3] - ours[joint][3], theirs[joint + 1][3] - theirs[joint][3]),
                      0.01);
    }
}

TEST(Retargeting, ASourceWithAMeshGivesOnlyItsClips) {
    const Person from, to(squat);
    Scene source = from.scene;
    source.clips = from.walk().clips;
    const Bound bound(to.scene, source);
    EXPECT_EQ(bound.assets_left, 1u);
    EXPECT_THAT(bound.notes.not_stored.at(0), HasSubstr("meshes of take"));
    EXPECT_LT(limb_error(to, bound.scene), 5);
}

// A person's skeleton that stands at each of two heights in turn, for each pair of `levels`.
Scene standing_on(const std::vector<Vec2>& levels) {
    const Person from;
    Scene take = from.walk();
    take.clips.clear();
    for (const Vec2& level : levels) {
        Channel path{.node = from.hips, .times = {0, 0.3, 0.6, 1}};
        for (const int end : {0, 0, 1, 1})
            path.values.insert(path.values.end(),
                               {0, take.nodes[from.hips].rest.translation.y + level[end], 1.0 * end});
        take.clips.push_back({.name = "clip" + std::to_string(take.clips.size()), .channels = {path}});
    }
    return take;
}

// Each clip of the take, on a person of the same size, starts and ends with its soles at these heights.
void expect_soles_at(const Scene& take, const std::vector<Vec2>& levels) {
    const Person to({.names = unreal});
    const Scene moved = Bound(to.scene, take).scene;
    for (size_t clip = 0; clip < levels.size(); clip++) {
        for (const int end : {0, 1}) {
            const std::vector<Mat4> world =
                world_matrices(moved.nodes, sample_pose(moved.nodes, moved.clips.at(clip), end));
            EXPECT_NEAR(world[to.sides[0][Person::foot]][3].y - to.build.ankle, levels[clip][end], 0.005) << clip;
        }
    }
}

TEST(Retargeting, StairsAndLedgesLeaveTheFloorWhereTheSourceRests) {
    for (const double step : {-1.0, -0.2, -0.12, 0.12, 0.2, 1.0}) {
        SCOPED_TRACE(step);
        for (const std::vector<Vec2>& levels :
             {std::vector<Vec2>{{0, step}}, {{step, 0}}, {{0, 0}, {0, step}, {step, step}, {step, 2 * step}}}) {
            Scene take = standing_on(levels);
            expect_soles_at(take, levels);
            take.nodes[0].rest.translation.y = -1.03;  // it rests with its hips at the origin
            expect_soles_at(take, levels);
        }
    }
}

TEST(Retargeting, AClipDoesNotDependOnItsNeighbours) {
    const Person from, to(squat);
    Scene together = from.walk();
    for (Clip clip : standing_on({{0, -1}, {-0.03, -0.03}}).clips) {
        const Quat pointed = turn_about({1, 0, 0}, clip.name == "clip0" ? 30 : 0);
        clip.channels.push_back({.node = from.sides[0][Person::foot],
                                 .property = Property::rotation,
                                 .times = {0},
                                 .values = {pointed.x, pointed.y, pointed.z, pointed.w}});
        together.clips.push_back(clip);
    }
    const Scene alone = Bound(to.scene, from.walk()).scene, among = Bound(to.scene, together).scene;
    for (const double time : moments) EXPECT_EQ(world_at(alone, time), world_at(among, time));
}

TEST(Retargeting, MotionCaptureStandsOnTheLevelThatMostOfItsClipsDo) {
    Scene take = standing_on({{3, 3}, {3, 2}, {3.03, 3.03}, {3, 4}});
    take.nodes[Person().hips].rest.translation = Vec3(0);
    expect_soles_at(take, {{0, 0}, {0, -1}});
    take.clips.resize(1);
    expect_soles_at(take, {{0, 0}});
}

// The notes of binding, and what is left to store.
std::pair<PackNotes, std::vector<Asset>> bind_all(std::vector<Asset> assets) {
    PackNotes notes;
    for (Asset& asset : assets) asset.clip_weights.assign(asset.scene.clips.size(), 1);
    bind_clips(assets, notes);
    return {notes, assets};
}

Scene walking_person() {
    Scene source = Person().scene;
    source.clips = Person().walk().clips;
    return source;
}

TEST(Retargeting, TheSourceMayBeListedFirst) {
    const Person to(squat);
    const Asset source{"source", retargeting_asked, walking_person()};
    for (const std::vector<Asset>& inputs : {std::vector<Asset>{source, {"character", retargeting_asked, to.scene}},
                                             {source, source, {"character", {}, to.scene}}}) {
        const auto [notes, left] = bind_all(inputs);
        ASSERT_EQ(left.size(), 1u);
        EXPECT_EQ(left[0].scene.clips.size(), inputs.size() - 1);
        EXPECT_LT(limb_error(to, left[0].scene), 5);
        EXPECT_THAT(notes.warnings, testing::IsEmpty());
    }
}

TEST(Retargeting, SaysWhyItHasNothingToDo) {
    const Asset still{"still", retargeting_asked, Person(squat).scene},
        walker{"walker", retargeting_asked, walking_person()};
    Asset prop{"prop", retargeting_asked, Person().scene};
    prop.scene.skins.clear();
    prop.scene.nodes = {{.name = "Head", .mesh = 0}};
    const std::pair<std::vector<Asset>, const char*> cases[] = {
        {{still, still}, "no input has clips"},
        {{walker}, "could take the clips of walker"},
        {{walker, prop}, "could take the clips of walker"},
        {{{"take", retargeting_asked, Person().walk()}}, "could take the clips of take"},
        {{still, {"walker", {}, walker.scene}}, "set it on the source, such as walker"}};
    for (const auto& [inputs, cause] : cases) {
        const auto [notes, left] = bind_all(inputs);
        EXPECT_EQ(left.size(), inputs.size());
        EXPECT_THAT(notes.warnings, testing::ElementsAre(HasSubstr(cause)));
    }
}

TEST(Retargeting, PairsOfAMapThatClashAreNamed) {
    Scene walk = Person().walk();
    walk.nodes[Person().head].name = "m:Head";
    const auto bind = [&](const std::vector<JointNames>& map) {
        return Bound(Person(squat).scene, walk, {.joint_map = map});
    };
    EXPECT_THAT(
        [&] {
            bind({{"LeftHand", "hand_l"}, {"RightHand", "hand_l"}});
        },
        testing::ThrowsMessage<Error>(testing::AllOf(HasSubstr("LeftHand=hand_l"), HasSubstr("RightHand=hand_l"))));
    EXPECT_THROW(bind({{"Head", ""}, {"m:Head", "head"}}), Error);
    EXPECT_NO_THROW(bind({{"Head", "head"}, {"m:Head", "head"}, {"Head", "spine_04"}}));
}

TEST(Retargeting, ALaterLayerOverridesTheMapOfAnEarlierOne) {
    const Layer top = {{"--map", "LeftHand=hand_l"}, {"--map", "Head="}, {"--map", "Spine1=spine_01"}},
                later = {{"--map", "RightHand=hand_l"}, {"--map", "Head=head"}, {"--map", "Spine1=spine_02"}};
    for (const InputOptions& options : {input_options({top}, later), input_options({top, later}, {})}) {
        const std::string map = Bound(Person(squat).scene, Person().walk(), options).map();
        for (const char* pair : {" RightHand=hand_l ", " Head=head ", " Spine1=spine_02 "})
            EXPECT_THAT(map, HasSubstr(pair));
        EXPECT_THAT(map, testing::Not(HasSubstr(" Spine1=spine_01 ")));
    }
}

TEST(Retargeting, NamesTheTranslationsAndScalesThatItDrops) {
    const Person from;
    const auto not_stored = [&](double change) {
        Scene walk = from.walk();
        const auto add = [&](int node, Property property, const Vec3& start) {
            walk.clips[0].channels.push_back(
                {.node = node,
                 .property = property,
                 .times = {0, 2},
                 .values = {start.x, start.y, start.z, start.x, start.y + change, start.z}});
        };
        add(from.head, Property::translation, {0, 0.3, 0});  // a neck that is longer than at rest
        add(from.sides[0][Person::hand], Property::scale, Vec3(1));
        add(0, Property::translation, Vec3(0));
        return Bound(Person(squat).scene, walk).notes.not_stored;
    };
    EXPECT_THAT(not_stored(1e-3), testing::IsEmpty());
    EXPECT_THAT(not_stored(0.1), testing::ElementsAre("the translation keys of " + in_quotes("Head") + " in take",
                                                      "the scale keys of " + in_quotes("LeftHand") + " in take"));
}

TEST(Retargeting, KeysThatOnlyKeepAPartOnTheBodyAreNoLoss) {
    const Person from;
    const int foot = from.sides[0][Person::foot];
    const Scene walk = from.walk();
    Scene loose = walk;
    loose.nodes[foot].parent = 0;
    set_local_matrix(loose.nodes[foot], world_matrices(walk.nodes)[foot]);
    Channel path{.node = foot, .times = walk.clips[0].channels[0].times};
    for (const double time : path.times) {
        const Vec3 place = world_at(walk, time)[foot][3];
        path.values.insert(path.values.end(), {place.x, place.y, place.z});
    }
    loose.clips[0].channels.push_back(path);
    const Bound bound(Person(squat).scene, loose);
    EXPECT_THAT(bound.map(), HasSubstr(" LeftFoot=foot_l "));
    EXPECT_THAT(bound.notes.not_stored, testing::IsEmpty());
}

TEST(Retargeting, AManifestPutsAClipOnEveryCharacterWithinTheError) {
    const TemporaryFolder folder;
    const Person to(squat);
    const Scene walk = Person().walk();
    save(to.scene, folder / "a.glb"), save(Person({.names = nameless}).scene, folder / "b.glb"),
        save(walk, folder / "walk.glb");
    const PackRun run(
        {folder.write("m.toml", "input = ['a.glb', 'b.glb', {path = 'walk.glb', map = {Head = 'head'}}]\n")},
        {{"--error", "1mm"}});
    EXPECT_EQ(run.notes.retargeted.size(), 2u);
    ASSERT_EQ(run.decoded.clips.size(), 1u);
    const std::vector<Mat4> exact = world_at(Bound(to.scene, walk).scene, 0.7), decoded = world_at(run.decoded, 0.7);
    for (size_t node = 0; node < exact.size(); node++)
        EXPECT_LT(glm::distance(exact[node][3], decoded[node][3]), 0.001);
}

}  // namespace
}  // namespace packer
