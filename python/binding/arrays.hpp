#pragma once

#include "binding.hpp"
#include "core/frame.hpp"

namespace followspot {

// Hands the values to NumPy, without a copy.
template <class T>
nb::object to_array(std::vector<T> values, std::initializer_list<size_t> shape,
                    nb::dlpack::dtype type = nb::dtype<T>()) {
  auto* kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  kept->reserve(1);  // even an empty array needs an address
  return nb::cast(nb::ndarray<nb::numpy>(kept->data(), shape, owner, {}, type));
}

// People as columns, with a row for each. Only fields() needs the GIL.
class PeopleColumns {
 public:
  // Adds the frame's people. Throws if their joints are not those of earlier rows.
  void add(const Frame& frame);
  size_t size() const { return ids_.size(); }
  // The fields of followspot.People.
  nb::dict fields() &&;

 private:
  JointLayout layout_;
  std::vector<int64_t> ids_;
  std::vector<float> boxes_, scores_, keypoints_;
  std::vector<uint8_t> predicted_;
  std::vector<std::string> names_;
};

// Leaves out those whom a tracker has not yet given an id.
void drop_unconfirmed(Frame& frame);

// The fields of followspot.Frame, but for its extras.
nb::dict fields_of(const Frame& frame);

}  // namespace followspot
