#include "delivery/delivery.hpp"

#include <ranges>

#include "core/error.hpp"
#include "core/owned.hpp"
#include "core/shared_instance.hpp"
#include "core/text.hpp"
#include "delivery/event_queue.hpp"
#include "delivery/mqtt_receiver.hpp"
#include "delivery/mqtt_status.hpp"
#include "delivery/webhook.hpp"
#include "io/event_file.hpp"
#include "io/line_reader.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;

constexpr const char* outbox_version = "v1";

std::string webhook_url(const std::string& given) {
  std::error_code ignored;
  return fs::is_regular_file(given, ignored) ? std::string(trimmed(first_line(given))) : given;
}

std::shared_ptr<EventQueue> queue_to(std::unique_ptr<Receiver> receiver, const std::string& outbox) {
  const fs::path root =
      outbox.empty() ? fs::path(g_get_user_state_dir()) / "followspot/outbox" : fs::path(outbox);
  const fs::path folder = root / outbox_version / receiver->identity();
  return shared_instance<EventQueue>(
      folder, [&] { return std::make_unique<EventQueue>(std::move(receiver), folder); });
}

}  // namespace

Delivery::Delivery(const DeliveryOptions& options) {
  if (!options.webhook.empty()) {
    const Endpoint endpoint(webhook_url(options.webhook), "http", options.webhook_token_file,
                            options.ca_file);
    queues_.push_back(queue_to(webhook_receiver(endpoint), options.outbox));
  }
  if (!options.mqtt.empty()) {
    broker_.emplace(options.mqtt, "mqtt", options.mqtt_password_file, options.ca_file);
    queues_.push_back(queue_to(mqtt_receiver(*broker_), options.outbox));
  }
}

Delivery::~Delivery() = default;

void Delivery::send(Event& event) {
  if (queues_.empty()) return;
  event.key = adopt(g_uuid_string_random()).get();
  for (const auto& queue : queues_) queue->push(event_json(event));
}

void Delivery::set_status(const std::string& stream, bool online, const Counts& counts) {
  if (!broker_) return;
  std::shared_ptr<MqttStatus>& status = statuses_[stream];
  // Two connections for one name would keep throwing each other off the broker.
  if (!status) {
    status = shared_instance<MqttStatus>(broker_->shown + MqttTopics(*broker_, stream).state(), [&] {
      return std::make_unique<MqttStatus>(*broker_, stream, online, counts);
    });
  }
  status->set(online, counts);
}

void Delivery::flush(Time patience) {
  const Deadline deadline = std::chrono::steady_clock::now() + patience;
  for (const auto& queue : queues_) queue->flush(deadline);
  for (const auto& status : statuses_ | std::views::values) status->flush(deadline);
}

int64_t Delivery::waiting() const {
  int64_t count = 0;
  for (const auto& queue : queues_) count += int64_t(queue->waiting());
  return count;
}

std::vector<std::string> Delivery::take_problems() {
  std::vector<std::string> problems;
  const auto add = [&](std::string problem) {
    if (!problem.empty() && std::ranges::count(problems, problem) == 0)
      problems.push_back(std::move(problem));
  };
  for (const auto& status : statuses_ | std::views::values) add(status->take_problem());
  for (const auto& queue : queues_) std::ranges::for_each(queue->take_problems(), add);
  return problems;
}

}  // namespace followspot
