#pragma once

#include <torch/nn/module.h>

#include <functional>

#include "learning/schedule.hpp"

namespace followspot {

// Minimises `loss` with AdamW, a short warm-up and a cosine decay, and shows progress. Every half minute, and
// at the end, it saves a checkpoint beside the output. Run again with the same `description` and schedule, it
// goes on from there. `loss` gets the step, from which it should seed its samples.
void optimise(torch::nn::Module& module, const Schedule& schedule, const std::string& description,
              const std::function<at::Tensor(int step)>& loss);

// For when the output is safely written.
void remove_checkpoint(const Schedule& schedule);

}  // namespace followspot
