#include "training/reid_crops.hpp"

#include <deque>
#include <map>
#include <opencv2/imgproc.hpp>
#include <set>
#include <sstream>

#include "core/progress.hpp"
#include "followspot/finder.hpp"
#include "perception/pose_estimator.hpp"
#include "training/read_image.hpp"

namespace followspot {

namespace fs = std::filesystem;

PoseLabeller pose_labeller(const FinderOptions& options) {
  const PoseEstimator estimator(Catalogue(options.model_dir).find(Role::pose, options.pose),
                                Device::parse(options.device));
  return [estimator](std::span<uint8_t> pixels) {
    std::deque<View> views;
    std::vector<Detection> people(pixels.size() / ReidCrops::bytes,
                                  {.box = {0, 0, ReidCrops::width, ReidCrops::height}});
    Jobs jobs;
    for (Detection& person : people) {
      uint8_t* crop = &pixels[views.size() * ReidCrops::bytes];
      estimator.add_jobs(jobs,
                         views.emplace_back(Picture::packed(crop, ReidCrops::width, ReidCrops::height,
                                                            3L * ReidCrops::width)),
                         {{&person}});
    }
    run_on_workers(jobs);
    std::vector<Pose> poses(people.size());
    std::ranges::transform(people, poses.begin(), [](const Detection& person) { return *person.pose; });
    for (Pose& pose : poses) pose.resize(coco_joint_count);
    return poses;
  };
}

std::pair<ReidCrops, ReidCrops> read_market(const fs::path& folder, int held_out, const PoseLabeller& label,
                                            bool both) {
  if (!is_directory(folder)) throw Error("the folder {} does not exist", folder.string());
  const fs::path split = is_directory(folder / "bounding_box_train") ? folder / "bounding_box_train" : folder;
  std::map<int, std::set<std::pair<fs::path, int>>> by_person;
  size_t total = 0;
  for (const fs::path& path : fs::directory_iterator(split)) {
    std::istringstream name(path.filename());
    int person = 0, camera = 0;
    char underscore = 0, letter = 0;
    // Junk and distractors have the numbers -1 and 0.
    if (name >> person >> underscore >> letter >> camera && person > 0 && std::tolower(letter) == 'c')
      total += by_person[person].emplace(path, camera).second;
  }
  if (by_person.empty()) throw Error("{} has no images named PERSON_cCAMERA...", split.string());

  std::pair<ReidCrops, ReidCrops> result;
  Progress progress("estimating poses", "crops");
  for (auto left = std::ssize(by_person); const auto& [person, files] : by_person) {
    ReidCrops& crops = left-- > held_out ? result.first : result.second;
    if (!both && &crops == &result.first) continue;
    const size_t start = crops.pixels.size();
    for (const auto& [path, camera] : files) {
      cv::Mat image;
      cv::resize(read_image(path), image, {ReidCrops::width, ReidCrops::height}, 0, 0, cv::INTER_AREA);
      crops.pixels.insert(crops.pixels.end(), image.datastart, image.dataend);
      crops.people.push_back(person);
      crops.cameras.push_back(camera);
    }
    std::ranges::copy(label(std::span(crops.pixels).subspan(start)), std::back_inserter(crops.poses));
    progress.update(double(result.first.poses.size() + result.second.poses.size()), double(total));
  }
  return result;
}

}  // namespace followspot
