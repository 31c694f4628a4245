#pragma once

#include <filesystem>
#include <opencv2/imgcodecs.hpp>

#include "core/error.hpp"

namespace followspot {

// As 8-bit RGB.
inline cv::Mat read_image(const std::filesystem::path& path) {
  cv::Mat image = cv::imread(path, cv::IMREAD_COLOR_RGB);
  if (image.empty()) throw Error("{} is not an image that can be read", path.string());
  return image;
}

}  // namespace followspot
