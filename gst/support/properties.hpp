#pragma once

#include <gst/gst.h>

#include <any>
#include <functional>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "core/time.hpp"

namespace followspot {

// A GObject property that is bound to a field of an element's settings.
struct Property {
  std::function<GParamSpec*(GParamFlags)> describe;
  std::function<void(std::any& settings, const GValue*)> set;
  std::function<void(const std::any& settings, GValue*)> get;
  bool live = false;
  std::function<void(const std::any& settings)> check;  // may be empty
};

struct PropertyTable {
  std::any defaults;
  std::vector<Property> entries;
};

// Builds the table for a Settings structure, whose field initialisers are the defaults:
//
//   Properties<Settings>().add("alpha", "Weight of appearance", &Settings::alpha, 0, 1).live()
template <class Settings>
class Properties : public PropertyTable {
 public:
  template <class T>
  using Field = T Settings::*;

  explicit Properties(Settings initial = {}) { defaults = std::move(initial); }

  // Lets the last property change while the element runs. A value for which `check` throws is then refused
  // with a warning, since a slip of the keyboard must not end a stream.
  Properties& live(void (*check)(const Settings&) = nullptr) {
    entries.back().live = true;
    if (check)
      entries.back().check = [=](const std::any& all) { check(std::any_cast<const Settings&>(all)); };
    return *this;
  }

  Properties& add(const char* name, const char* text, Field<bool> field) {
    return bind(field, g_value_get_boolean, g_value_set_boolean, [=](bool initial, GParamFlags flags) {
      return g_param_spec_boolean(name, name, text, initial, flags);
    });
  }

  Properties& add(const char* name, const char* text, Field<int> field, int low, int high) {
    return bind(field, g_value_get_int, g_value_set_int, [=](int initial, GParamFlags flags) {
      return g_param_spec_int(name, name, text, low, high, initial, flags);
    });
  }

  // Also for ARGB colours.
  Properties& add(const char* name, const char* text, Field<unsigned> field, unsigned low = 0,
                  unsigned high = G_MAXUINT) {
    return bind(field, g_value_get_uint, g_value_set_uint, [=](unsigned initial, GParamFlags flags) {
      return g_param_spec_uint(name, name, text, low, high, initial, flags);
    });
  }

  Properties& add(const char* name, const char* text, Field<float> field, float low, float high) {
    return bind(field, g_value_get_float, g_value_set_float, [=](float initial, GParamFlags flags) {
      return g_param_spec_float(name, name, text, low, high, initial, flags);
    });
  }

  // In nanoseconds.
  Properties& add(const char* name, const char* text, Field<Time> field, Time low, Time high) {
    return bind(
        field, g_value_get_uint64, [](GValue* value, Time time) { g_value_set_uint64(value, time.count()); },
        [=](Time initial, GParamFlags flags) {
          return g_param_spec_uint64(name, name, text, low.count(), high.count(), initial.count(), flags);
        });
  }

  // An empty string is NULL.
  Properties& add(const char* name, const char* text, Field<std::string> field) {
    return bind(
        field, [](const GValue* value) { return g_value_get_string(value) ? g_value_get_string(value) : ""; },
        [](GValue* value, const std::string& string) { g_value_set_string(value, or_null(string)); },
        [=](const std::string& initial, GParamFlags flags) {
          return g_param_spec_string(name, name, text, or_null(initial), flags);
        });
  }

  // `values` must last for ever, and end with an empty entry.
  template <class Enum, class Owner>
  Properties& add(const char* name, const char* text, Enum Owner::* field, const char* type_name,
                  const GEnumValue* values) {
    return bind(
        Field<Enum>(field), g_value_get_enum,
        [](GValue* value, Enum choice) { g_value_set_enum(value, int(choice)); },
        [=](Enum initial, GParamFlags flags) {
          return g_param_spec_enum(name, name, text, g_enum_register_static(type_name, values), int(initial),
                                   flags);
        });
  }

 private:
  template <class T>
  Properties& bind(Field<T> field, auto read, auto write, auto describe) {
    entries.push_back({
        [=, initial = std::any_cast<Settings&>(defaults).*field](GParamFlags flags) {
          return describe(initial, flags);
        },
        [=](std::any& settings, const GValue* value) {
          std::any_cast<Settings&>(settings).*field = T(read(value));
        },
        [=](const std::any& settings, GValue* value) {
          write(value, std::any_cast<const Settings&>(settings).*field);
        },
    });
    return *this;
  }
};

}  // namespace followspot
