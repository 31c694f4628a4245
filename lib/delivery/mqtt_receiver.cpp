#include "delivery/mqtt_receiver.hpp"

#include "delivery/mqtt_connection.hpp"
#include "delivery/mqtt_topics.hpp"
#include "io/json.hpp"

namespace followspot {
namespace {

class MqttReceiver : public Receiver {
 public:
  explicit MqttReceiver(Endpoint broker)
      : broker_(std::move(broker)),
        identity_("mqtt-" + digest_of(broker_.shown + MqttTopics(broker_, "").events())) {
    if (broker_.user.empty() && !broker_.secret_file.empty())
      throw Error("the broker's password needs a user, as in mqtt://user@host");
  }

  std::string identity() const override { return identity_; }

  void send(const std::string& json, const std::stop_token& stop) override {
    keep_alive();
    auto connection = std::move(connection_);  // dropped if anything fails
    if (!connection) connection = std::make_unique<MqttConnection>(broker_, "", std::nullopt, stop);
    connection->publish({MqttTopics(broker_, text_or_empty(Json::parse(json), "stream")).events(), json},
                        stop);
    connection_ = std::move(connection);
  }

  // A connection that breaks between two events is no problem yet.
  void keep_alive() override {
    try {
      if (connection_) connection_->keep_alive();
    } catch (const Error&) {
      connection_.reset();
    }
  }

  void close() override {
    if (connection_) connection_->disconnect();
    connection_.reset();
  }

 private:
  const Endpoint broker_;
  const std::string identity_;
  std::unique_ptr<MqttConnection> connection_;
};

}  // namespace

std::unique_ptr<Receiver> mqtt_receiver(Endpoint broker) {
  return std::make_unique<MqttReceiver>(std::move(broker));
}

}  // namespace followspot
