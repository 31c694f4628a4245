#pragma once

#include "core/embedding.hpp"
#include "followspot/picture.hpp"

namespace followspot {

// Histograms of the colours down the middle of someone's box: head, chest, hips and legs. It needs no
// network, and the dot product of two is their Bhattacharyya coefficient.
Embedding clothes_of(const View& view, const Box& box);

}  // namespace followspot
