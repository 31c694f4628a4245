#include "training/perception.hpp"

#include <deque>
#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>
#include <set>
#include <sstream>

#include "base/progress.hpp"
#include "scene/frame_codec.hpp"

namespace followspot {

namespace fs = std::filesystem;

namespace {

cv::Mat read_image(const fs::path& path) {
  cv::Mat image = cv::imread(path, cv::IMREAD_COLOR_RGB);
  if (image.empty()) throw Error("{} is not an image that can be read", path.string());
  return image;
}

std::vector<Frame> read_cache(const fs::path& path) try {
  std::ifstream file(path, std::ios::binary);
  const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  std::vector<Frame> frames;
  for (std::span rest(bytes); !rest.empty();) frames.push_back(decode_frame(rest));
  return frames;
} catch (const Error&) {
  return {};  // it is made again
}

void write_cache(const fs::path& path, const std::vector<Frame>& frames) {
  create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  for (const Frame& frame : frames)
    std::ranges::copy(encode_frame(frame), std::ostreambuf_iterator<char>(file));
}

}  // namespace

std::vector<Frame> perceive(const Sequence& sequence, const FinderOptions& finder_options,
                            const SamplerOptions& sampler_options, const fs::path& cache) {
  PoseFinder finder(finder_options);
  SamplerOptions everyone = sampler_options;
  everyone.interval = Time(0);
  AppearanceSampler sampler(everyone);
  const fs::path cached =
      cache / std::format("{}, {}, {}{}.{}", sequence.name, finder.describe(), sampler.model_name(),
                          finder_options.shortcuts ? "" : ", exhaustive", frame_codec_version);
  std::vector<Frame> frames = cache.empty() ? std::vector<Frame>() : read_cache(cached);
  if (frames.size() == sequence.truth.size()) return frames;

  frames.clear();
  cv::VideoCapture video;
  if (sequence.images.empty()) video.open(sequence.video);
  Progress progress(sequence.name, "frames");
  for (const Frame& truth : sequence.truth) {
    cv::Mat image;
    if (!sequence.images.empty()) {
      image = read_image(sequence.images[frames.size()]);
    } else if (video.read(image)) {
      cv::cvtColor(image, image, cv::COLOR_BGR2RGB);
    } else {
      throw Error("{} ends at frame {}, before its labels do", sequence.video.string(), frames.size());
    }
    const View view = Picture::packed(image.data, image.cols, image.rows, ptrdiff_t(image.step));
    Frame& frame = frames.emplace_back(finder.find(view, {}, truth.stamp.time));
    frame.stamp = truth.stamp;
    sampler.sample(view, frame);
    for (Person& person : frame.people) person.heatmaps = nullptr;
    progress.update(double(frames.size()), double(sequence.truth.size()));
  }
  if (!cache.empty()) write_cache(cached, frames);
  return frames;
}

void keep_sampled_embeddings(std::vector<Frame>& frames) {
  Rota rota;
  for (Frame& frame : frames) {
    if (!frame.exhaustive)
      rota.thin(frame.people, to_seconds(frame.stamp.time), to_seconds(SamplerOptions{}.interval));
  }
}

PoseLabeller pose_labeller(const FinderOptions& options) {
  const PoseEstimator estimator(Catalogue(options.model_dir).find(Role::pose, options.pose),
                                Device::parse(options.device));
  return [estimator](std::span<uint8_t> pixels) {
    std::deque<View> views;
    std::vector<Person> people(pixels.size() / ReidCrops::bytes,
                               {.box = {0, 0, ReidCrops::width, ReidCrops::height}});
    Jobs jobs;
    for (Person& person : people) {
      uint8_t* crop = &pixels[views.size() * ReidCrops::bytes];
      estimator.add_jobs(jobs,
                         views.emplace_back(Picture::packed(crop, ReidCrops::width, ReidCrops::height,
                                                            3L * ReidCrops::width)),
                         {&person});
    }
    run_on_workers(jobs);
    std::vector<Pose> poses(people.size());
    std::ranges::transform(people, poses.begin(), [](const Person& person) { return *person.pose; });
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
