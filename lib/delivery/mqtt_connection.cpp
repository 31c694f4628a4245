#include "delivery/mqtt_connection.hpp"

#include <mosquitto.h>
#include <poll.h>

#include <future>

#include "core/error.hpp"
#include "core/owned.hpp"
#include "core/text.hpp"

namespace followspot {
namespace {

using namespace std::chrono_literals;

constexpr int plain_port = 1883, tls_port = 8883;
constexpr int keep_alive_seconds = 20;
constexpr int at_least_once = 1;
constexpr auto patience = 15s;
constexpr std::chrono::milliseconds turn = 50ms;  // between two looks at the stop token

// Must be called at once, since errno may hold the reason.
std::string reason_of(int result) {
  return result == MOSQ_ERR_ERRNO ? g_strerror(errno) : std::string(trimmed(mosquitto_strerror(result), "."));
}

}  // namespace

// libmosquitto's client, and what its callbacks have heard.
struct MqttConnection::Client {
  explicit Client(const std::string& id) {
    [[maybe_unused]] static const int started = mosquitto_lib_init();
    handle.reset(mosquitto_new(or_null(id), /*clean_session=*/true, this));
    if (!handle) throw Error("libmosquitto does not start");
    mosquitto_connect_callback_set(handle.get(),
                                   [](mosquitto*, void* self, int code) { of(self).answer = code; });
    mosquitto_publish_callback_set(handle.get(),
                                   [](mosquitto*, void* self, int id) { of(self).confirmed = id; });
    mosquitto_log_callback_set(handle.get(), [](mosquitto*, void* self, int level, const char* text) {
      if (level == MOSQ_LOG_ERR && of(self).logged_error.empty()) of(self).logged_error = text;
    });
  }

  static Client& of(void* self) { return *static_cast<Client*>(self); }

  std::optional<int> answer;  // to the login; 0 accepts it
  int confirmed = 0;          // the latest message's id
  std::string logged_error;   // only the log tells what is wrong with a certificate
  std::unique_ptr<mosquitto, ReleaseWith<mosquitto_destroy>> handle;
};

MqttConnection::MqttConnection(const Endpoint& broker, const std::string& client_id,
                               const std::optional<MqttMessage>& will, const std::stop_token& stop)
    : shown_(broker.shown), client_(std::make_shared<Client>(client_id)) {
  configure(broker, will);
  open_socket(broker, stop);
  exchange_until([&] { return client_->answer == 0; }, stop);
}

void MqttConnection::configure(const Endpoint& broker, const std::optional<MqttMessage>& will) const {
  mosquitto* handle = client_->handle.get();
  check(mosquitto_int_option(handle, MOSQ_OPT_TCP_NODELAY, 1));
  if (!broker.user.empty()) {
    const std::string password = broker.secret_file.empty() ? broker.password : broker.secret();
    check(mosquitto_username_pw_set(handle, broker.user.c_str(), or_null(password)));
  }
  if (broker.tls) {
    check(broker.ca_file.empty()
              ? mosquitto_int_option(handle, MOSQ_OPT_TLS_USE_OS_CERTS, 1)
              : mosquitto_tls_set(handle, broker.ca_file.c_str(), nullptr, nullptr, nullptr, nullptr));
  }
  if (will) {
    check(mosquitto_will_set(handle, will->topic.c_str(), int(will->payload.size()), will->payload.data(),
                             at_least_once, will->retained));
  }
}

// Nothing interrupts mosquitto_connect(), and mosquitto_connect_async() tries only a host's first address and
// still waits for the name server. So the first runs on a thread that can be left behind.
void MqttConnection::open_socket(const Endpoint& broker, const std::stop_token& stop) const {
  const int port = broker.port >= 0 ? broker.port : broker.tls ? tls_port : plain_port;
  std::packaged_task<std::string()> connect([client = client_, host = broker.host, port] {
    const int result = mosquitto_connect(client->handle.get(), host.c_str(), port, keep_alive_seconds);
    if (result == MOSQ_ERR_SUCCESS) return std::string();
    return client->logged_error.empty() ? reason_of(result) : client->logged_error;
  });
  std::future<std::string> failure = connect.get_future();
  std::thread(std::move(connect)).detach();
  for (auto waited = 0ms; failure.wait_for(turn) != std::future_status::ready; waited += turn) {
    if (stop.stop_requested() || waited > patience) fail("it does not answer");
  }
  if (const std::string reason = failure.get(); !reason.empty()) fail(reason);
}

void MqttConnection::publish(const MqttMessage& message, const std::stop_token& stop) {
  int id = 0;
  check(mosquitto_publish(client_->handle.get(), &id, message.topic.c_str(), int(message.payload.size()),
                          message.payload.data(), at_least_once, message.retained));
  exchange_until([&] { return client_->confirmed == id; }, stop);
}

// Unlike mosquitto_loop(), this works in a process with over a thousand open files.
void MqttConnection::exchange_until(const std::function<bool()>& is_done, const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!is_done()) {
    if (stop.stop_requested() || std::chrono::steady_clock::now() > deadline) fail("it does not answer");
    pollfd socket{mosquitto_socket(client_->handle.get()), POLLIN};
    poll(&socket, 1, int(turn.count()));
    keep_alive();
  }
}

void MqttConnection::keep_alive() {
  check(mosquitto_loop_read(client_->handle.get(), 1));
  check(mosquitto_loop_write(client_->handle.get(), 1));
  check(mosquitto_loop_misc(client_->handle.get()));
}

void MqttConnection::disconnect() { mosquitto_disconnect(client_->handle.get()); }

void MqttConnection::check(int result) const {
  if (result == MOSQ_ERR_SUCCESS) return;
  if (client_->answer > 0) fail(trimmed(mosquitto_connack_string(*client_->answer), "."));
  fail(client_->logged_error.empty() ? reason_of(result) : client_->logged_error);
}

void MqttConnection::fail(std::string_view reason) const {
  throw Error("cannot send to the broker at {}: {}", shown_, reason);
}

}  // namespace followspot
