#pragma once

#include <array>
#include <optional>
#include <string>

#include "followspot/frame.hpp"

namespace followspot {

// Something that a person has done.
struct Event {
  enum class Type : uint8_t { enter, exit, dwell, cross, fall, rise };
  enum class Direction : uint8_t { in, out };

  static constexpr std::array type_names{"enter", "exit", "dwell", "cross", "fall", "rise"};
  static constexpr std::array direction_names{"in", "out"};

  Type type = Type::enter;
  std::string stream;
  Stamp stamp;  // of the frame in which it became certain

  // A dwell or an exit has the id of its enter, and a rise that of its fall, so that they can be paired.
  uint64_t id = 0;
  uint64_t new_id = 0;  // the person's id by now, if that is another
  std::string name;

  std::string zone;                    // or the line; empty for a fall or a rise
  std::optional<Direction> direction;  // of a crossing
  std::optional<double> seconds;       // inside the zone, or on the floor
  std::string key;                     // by which a receiver knows a repeat; empty unless the event is sent
};

inline const char* name_of(Event::Type type) { return Event::type_names[size_t(type)]; }
inline const char* name_of(Event::Direction direction) { return Event::direction_names[size_t(direction)]; }

}  // namespace followspot
