#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "elements/reconnect/connection.hpp"
#include "elements/reconnect/restamper.hpp"
#include "elements/reconnect/sound_track.hpp"
#include "support/element.hpp"

namespace followspot {

// Keeps a camera connected, on a thread of its own, and tells the element's bus when it goes and comes.
class Camera {
 public:
  // Throws if the address or the password file is unusable.
  explicit Camera(const Element& element);

  // Waits a moment for a frame, which is stamped in running time. May give null.
  Owned<GstSample> next();
  bool has_been_down() const { return has_been_down_; }
  // Null unless the settings ask for sound, and the camera has offered some.
  SoundTrack* sound() { return has_sound_ ? &sound_ : nullptr; }

 private:
  Address login() const;
  void keep_connected(const std::stop_token& stop);
  Outage connect(const std::stop_token& stop);
  void receive(Owned<GstSample> sample);
  void receive_sound(GstSample* sample);
  Owned<GstStructure> message(const char* name) const;

  const Element& element_;
  const CameraSettings settings_;
  const std::string shown_uri_;

  // These belong to the connection's thread while there is a connection, and otherwise to thread_.
  Restamper restamper_;
  bool up_ = false;
  std::optional<Time> first_arrival_;

  std::atomic<bool> has_been_down_ = false, has_sound_ = false;
  SoundTrack sound_;

  std::mutex mutex_;  // guards the next two; nothing is posted while it is held
  std::deque<Owned<GstSample>> frames_;
  std::optional<Time> shift_;  // from the connection's running time to ours, at the last frame
  std::condition_variable_any changed_;

  std::jthread thread_;  // last, so that it ends first
};

}  // namespace followspot
