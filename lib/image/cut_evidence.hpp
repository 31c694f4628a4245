#pragma once

#include <opencv2/core.hpp>

// Compares thumbnails' textures cell by cell. Each cell has one vote, so that neither a caption that stays
// nor a person who moves decides for the whole picture. The textures must be of one size, and aligned.
namespace followspot {

// The cells' mean correlation.
float cell_likeness(const cv::Mat& first, const cv::Mat& last);

// How much of the first picture is still there in the last, in place or nearly so.
double share_kept(const cv::Mat& first, const cv::Mat& last);

enum class Transition { none, dissolve, fade, wipe };

// How an editor made the middle picture out of two different ones, if at all. When
// a picture changes through motion, the middle one shows things where neither of the others has them.
Transition find_transition(const cv::Mat& first, const cv::Mat& middle, const cv::Mat& last);

}  // namespace followspot
