#include "core/frame_codec.hpp"

#include <cstring>

#include "core/error.hpp"

namespace followspot {
namespace {

template <class T, class Kind>
concept Is = std::same_as<std::remove_const_t<T>, Kind>;

// Each structure lists its fields once, for both directions.
void fields(auto& coder, Is<Heatmaps> auto& h) { coder(h.width, h.height, h.values); }
void fields(auto& coder, Is<JointLayout::NamedLimbs::value_type> auto& l) { coder(l.first, l.second); }
void fields(auto& coder, Is<Stamp> auto& s) { coder(s.number, s.time, s.utc, s.timecode); }
void detection_fields(auto& coder, auto& d) {
  coder(d.box, d.score, d.pose, d.heatmaps, d.frame_from_heatmap, d.embedding, d.tracklet);
}
void fields(auto& coder, Is<Detection> auto& d) { detection_fields(coder, d); }
void fields(auto& coder, Is<Person> auto& p) {
  detection_fields(coder, p);
  coder(p.id, p.picked, p.name, p.doubtful, p.subtitle, p.colour, p.track, p.predicted);
}
void fields(auto& coder, Is<Frame> auto& f) {
  coder(f.stream, f.stamp, f.width, f.height, f.viewport, f.state, f.cut, f.now_from_before, f.exhaustive,
        f.layout, f.embedding_model, f.run, f.people, f.discarded);
}

template <class T>
concept Nullable = requires(T value) { *value; };
template <class T>
concept Sequence = requires(T value) { value.resize(0); };
template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

struct Encoder {
  std::vector<uint8_t> bytes;

  void operator()(const auto&... values) { (put(values), ...); }

  void put(const JointLayout& layout) { (*this)(layout.extra_joints(), layout.extra_limb_names()); }

  template <class T>
  void put(const T& value) {
    if constexpr (Nullable<T>) {
      put(bool(value));
      if (value) put(*value);
    } else if constexpr (Sequence<T>) {
      put(uint32_t(value.size()));
      for (const auto& item : value) put(item);
    } else if constexpr (Plain<T>) {
      bytes.resize(bytes.size() + sizeof value);
      std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
    } else {
      fields(*this, value);
    }
  }
};

struct Decoder {
  std::span<const uint8_t>& bytes;

  void operator()(auto&... values) { (get(values), ...); }

  template <class T>
  T take() {
    T value{};
    get(value);
    return value;
  }

  void get(bool& value) { value = take<uint8_t>() != 0; }

  void get(Pose& pose) {
    const auto joints = take<std::vector<Joint>>();
    pose.resize(int(joints.size()));
    std::ranges::copy(joints, pose.begin());
  }

  void get(JointLayout& layout) {
    auto joints = take<std::vector<std::string>>();
    const auto limbs = take<JointLayout::NamedLimbs>();
    if (!joints.empty()) layout = {std::move(joints), limbs};
  }

  template <class T>
  void get(std::optional<T>& value) {
    if (take<bool>()) value = take<T>();
  }

  template <class T>
  void get(std::shared_ptr<const T>& value) {
    if (take<bool>()) value = std::make_shared<T>(take<T>());
  }

  template <class T>
  void get(T& value) {
    if constexpr (Sequence<T>) {
      // Grows item by item, so that a false count runs out of bytes before it runs out of memory.
      for (auto count = take<uint32_t>(); count > 0; --count) value.push_back(take<typename T::value_type>());
    } else if constexpr (Plain<T>) {
      if (bytes.size() < sizeof value) throw Error("the pose metadata is cut short");
      std::memcpy(&value, bytes.data(), sizeof value);
      bytes = bytes.subspan(sizeof value);
    } else {
      fields(*this, value);
    }
  }
};

}  // namespace

std::vector<uint8_t> encode_frame(const Frame& frame) {
  Encoder encoder;
  encoder(frame);
  return std::move(encoder.bytes);
}

Frame decode_frame(std::span<const uint8_t>& bytes) {
  auto frame = Decoder{bytes}.take<Frame>();
  validate(frame);
  return frame;
}

}  // namespace followspot
