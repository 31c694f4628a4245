#include "evaluation/box_scores.hpp"
#include "evaluation/keypoint_scores.hpp"
#include "io/posetrack.hpp"
#include "testing/harness.hpp"
#include "testing/synthetic.hpp"

namespace followspot {
namespace {

// One person who stands still, with this id in each frame, and absent for 0.
std::vector<Frame> standing(const std::vector<uint64_t>& ids, const Box& box = {100, 100, 100, 200}) {
  std::vector<Frame> frames;
  for (const uint64_t id : ids) {
    frames.push_back({.stamp = {std::ssize(frames)}});
    if (id != 0) frames.back().people.push_back(person_at(box, id));
  }
  return frames;
}

TEST(BoxScores, ASwitchHalfWayHalvesTheAssociation) {
  const auto [hota, clear, identity] = score_boxes({.truth = standing({1, 1, 1, 1})}, standing({5, 5, 6, 6}));
  EXPECT_DOUBLE_EQ(hota.det_a(), 1);
  EXPECT_DOUBLE_EQ(hota.ass_a(), 0.5);
  EXPECT_NEAR(hota.hota(), std::sqrt(0.5), 1e-12);
  EXPECT_EQ(clear.switches, 1);
  EXPECT_DOUBLE_EQ(clear.mota(), 0.75);
  EXPECT_DOUBLE_EQ(identity.idf1(), 0.5);
}

TEST(BoxScores, AnOverlapOfExactlyAHalfMatches) {
  const BoxScores scores = score_boxes({.truth = standing({1})}, standing({1}, {100, 100, 100, 100}));
  EXPECT_DOUBLE_EQ(scores.hota.hota(), 10.0 / 19);
  EXPECT_DOUBLE_EQ(scores.clear.motp(), 0.5);
  EXPECT_DOUBLE_EQ(scores.identity.idf1(), 1);
}

TEST(BoxScores, AMatchLastsWhileItCan) {
  std::vector<Frame> results = standing({1, 1}, {110, 100, 100, 200});
  results[1].people.push_back(person_at({100, 100, 100, 200}, 2));
  const Clear clear = score_boxes({.truth = standing({1, 1})}, results).clear;
  EXPECT_EQ(clear.switches, 0);
  EXPECT_EQ(clear.false_positives, 1);
}

TEST(BoxScores, CountsFragments) {
  std::vector<Frame> results = standing({1, 1, 1, 2, 1});
  results[1].people[0].box.x = 900;
  const BoxScores scores = score_boxes({.truth = standing({1, 1, 1, 1, 1})}, results);
  EXPECT_EQ(scores.clear.fragmentations, 1);
  EXPECT_EQ(scores.clear.switches, 2);
  EXPECT_EQ(scores.clear.partly_tracked, 1);
  // Id 1 has fragments of 2 and 1 among 6 frames, and id 2 has one of 1 among 5.
  EXPECT_NEAR(scores.hota.frag_a(), (5.0 / 6 + 1.0 / 5) / 4, 1e-12);
}

TEST(BoxScores, FollowingADistractorIsForgiven) {
  Sequence sequence{.truth = standing({0, 0}), .ignored = standing({1, 1})};
  sequence.ignored[0].people[0].score = 1;
  sequence.ignored[1].people[0].score = 0;
  EXPECT_EQ(score_boxes(sequence, standing({1, 0})).clear.false_positives, 0);
  EXPECT_EQ(score_boxes(sequence, standing({0, 1})).clear.false_positives, 1);
}

TEST(BoxScores, RefusesResultsThatCannotBeMeant) {
  Sequence sequence{.truth = standing({1})};
  std::vector<Frame> twice = standing({3});
  twice[0].people.push_back(twice[0].people[0]);
  EXPECT_ERROR(score_boxes(sequence, twice), "holds id 3 twice");
  EXPECT_ERROR(score_boxes(sequence, standing({1, 1})), "has 1 frames");
  sequence.open_ended = true;
  EXPECT_EQ(score_boxes(sequence, standing({1, 1})).clear.false_positives, 1);
}

TEST(BoxScores, DependOnNeitherIdsNorOrderAndAddUp) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    const Sequence sequence{.truth = synthetic_scene({.people = 8, .seconds = 1, .seed = seed})};
    EXPECT_NEAR(score_boxes(sequence, sequence.truth).hota.hota(), 1, 1e-12);

    std::vector<Frame> results = as_detected(sequence.truth, {0.05F, 0.2F, seed}), renamed = results;
    for (size_t n = 0; n < results.size(); ++n) {
      for (Person& person : results[n].people) person.id = std::stoi(person.name) + 10 * (n / 12);
      for (Person& person : renamed[n].people) person.id = 1000 - std::stoi(person.name) - 10 * (n / 12);
      std::ranges::reverse(renamed[n].people);
    }
    const BoxScores scores = score_boxes(sequence, results);
    BoxScores both = score_boxes(sequence, renamed);
    both += scores;
    EXPECT_LT(scores.hota.hota(), 0.7);
    EXPECT_NEAR(both.hota.hota(), scores.hota.hota(), 1e-9);
    EXPECT_NEAR(both.identity.idf1(), scores.identity.idf1(), 1e-9);
    EXPECT_EQ(both.clear.switches, 2 * scores.clear.switches);
  }
}

TEST(AveragePrecision, TakesTheBestPrecisionAtAnyHigherRecall) {
  EXPECT_DOUBLE_EQ((AveragePrecision{4, {{0.9F, true}, {0.6F, true}, {0.8F, false}, {0.7F, true}}}.value()),
                   2.5 / 4);
  EXPECT_DOUBLE_EQ((AveragePrecision{1, {{1, true}, {1, false}}}.value()), 0.5);
}

// The head's size is 30 pixels.
PoseTrackVideo posed(const std::vector<uint64_t>& ids, float shift = 0) {
  PoseTrackVideo video;
  for (const Frame& frame : standing(ids, {100 + shift, 100, 100, 200})) {
    auto& people = video.images[frame.stamp.number].people;
    for (const Person& each : frame.people)
      people.push_back({each, posetrack_from_coco(*each.pose), {0, 0, 30, 40}});
  }
  return video;
}

// HOTA, MOTA and mAP.
std::array<double, 3> figures(const PoseTrackVideo& truth, const PoseTrackVideo& results) {
  const KeypointScores scores = score_keypoints(truth, results);
  return {scores.mean([](const auto& joint) { return joint.hota.hota(); }),
          scores.mean([](const auto& joint) { return joint.clear.mota(); }),
          scores.mean([](const auto& joint) { return joint.precision.value(); })};
}

auto are(double hota, double mota, double map) {
  return testing::Pointwise(testing::DoubleNear(1e-9), std::array{hota, mota, map});
}

TEST(KeypointScores, DistanceCountsInHeadSizes) {
  EXPECT_THAT(figures(posed({1, 1}), posed({1, 1}, 7)), are(10.0 / 19, 1, 1));
  EXPECT_THAT(figures(posed({1, 1}), posed({1, 1}, 15.5)), are(0, -1, 0));
  EXPECT_THAT(figures(posed({1, 1}), posed({1, 2})), are(std::sqrt(0.5), 0.5, 1));
}

TEST(KeypointScores, AFrameWithoutResultsCostsOnlyItsOwnJoints) {
  PoseTrackVideo truth = posed({1, 1, 1, 1});
  EXPECT_THAT(figures(truth, posed({1, 1, 1})), are(0.75, 0.75, 0.75));
  truth.images[3].labelled = false;
  EXPECT_THAT(figures(truth, posed({1, 1, 1})), are(1, 1, 1));
}

TEST(KeypointScores, IgnoredRegionsCountOnNeitherSide) {
  PoseTrackVideo truth = posed({1, 1}), results = posed({1, 1});
  results.images[1] = posed({7}, 300).images[0];
  truth.images[1].ignored = {{{0, 0}, {900, 0}, {900, 900}, {0, 900}}};
  EXPECT_THAT(figures(truth, results), are(1, 1, 1));
}

}  // namespace
}  // namespace followspot
