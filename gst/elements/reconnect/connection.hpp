#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "core/time.hpp"
#include "support/address.hpp"
#include "support/owned.hpp"

namespace followspot {

// The values of GstRTSPLowerTrans.
enum class Transport { udp = 1, multicast = 2, tcp = 4 };

struct CameraSettings {
  std::string uri, password_file;
  Transport transport = Transport::tcp;
  Time latency = std::chrono::milliseconds(200);
  Time timeout = std::chrono::seconds(3);
};

// Why a camera gives no video. The reason holds no password.
struct Outage {
  GstResourceError code = GST_RESOURCE_ERROR_READ;
  std::string reason;
};

// One attempt to receive and decode a camera's video. It is a pipeline of its own, so that its errors, its
// end and its password never reach the application's.
class Connection {
 public:
  // Is called on the decoder's thread, until the connection is destroyed.
  using Receiver = std::function<GstFlowReturn(Owned<GstSample>)>;

  Connection(const CameraSettings& settings, Address address, Receiver receive);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // Waits a moment. Gives a result once the connection is of no more use.
  std::optional<Outage> poll();

 private:
  using Clock = std::chrono::steady_clock;

  static void set_up_source(Connection* self, GstElement* source);
  static void watch_packets(Connection* self, GstPad* pad);
  static GstFlowReturn take_sample(Connection* self, GstElement* sink);
  void hear() { last_heard_ = Clock::now(); }
  Outage explain(GstMessage* error) const;

  CameraSettings settings_;
  Address address_;
  Receiver receive_;
  const Clock::time_point start_ = Clock::now();
  bool joined_ = false;  // a whole picture has come; belongs to the decoder's thread
  std::atomic<Clock::time_point> last_heard_;
  Owned<GstElement> pipeline_;
};

}  // namespace followspot
