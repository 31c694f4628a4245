#pragma once

#include <cstring>
#include <utility>

#include "followspot/picture.hpp"
#include "image/lanes.hpp"

// Gets at a picture's samples in every packing, in loops that compile to vector instructions.
namespace followspot {

// The bits of memory that hold one sample.
template <class Word>
struct Field {
  uint8_t* address;
  int shift;
  Word mask;

  Word word() const {
    Word value;
    std::memcpy(&value, address, sizeof value);
    return value;
  }
  int code() const { return int((word() >> shift) & mask); }
  void set_code(int code) const {
    const auto value = Word((word() & ~(mask << shift)) | (Word(code) << shift));
    std::memcpy(address, &value, sizeof value);
  }

  void get(float* sample) const { *sample = float(code()); }
  // Rounds and clamps.
  void set(const float* sample) const {
    const float floored = *sample > 0 ? *sample : 0, top = float(mask);
    set_code(int((floored < top ? floored : top) + 0.5F));  // NOLINT(*-incorrect-roundings)
  }
};

// v210's samples run U Y V Y, three to a word. This is where a component's sample `at` comes in that order.
constexpr int v210_place(int component, int at) {
  return component == 0 ? 2 * at + 1 : 4 * at + 2 * (component - 1);
}

// Six samples of one of v210's components, from the start of a group of four words. The floats come and go as
// a whole vector, so there must be room for two more.
template <int component>
struct V210Fields {
  static constexpr int count = 6, words = component == 0 ? 4 : 8;

  uint8_t* address;

  void get(float* samples) const {
    [&]<int... at>(std::integer_sequence<int, at...>) {
      Words all;
      std::memcpy(&all, address, sizeof all);
      const Ints codes = __builtin_shufflevector(all, all, word_of(at)...) >> Ints{shift_of(at)...} & 1023;
      store(samples, __builtin_convertvector(codes, Floats));
    }(std::make_integer_sequence<int, lanes>());
  }

  void set(const float* samples) const {
    Floats values;
    load(values, samples);
    values = values > 0 ? values : 0;
    values = values < 1023 ? values : 1023;
    [&]<int... at, int... word>(std::integer_sequence<int, at...>, std::integer_sequence<int, word...>) {
      const Ints codes = __builtin_convertvector(values + 0.5F, Ints) << Ints{shift_of(at)...};
      const Words bits = __builtin_shufflevector(codes, codes, sample_in(word, false)...) |
                         __builtin_shufflevector(codes, codes, sample_in(word, true)...);
      const Words mask{mask_of(word)...};
      Words all;
      std::memcpy(&all, address, sizeof all);
      all = (all & ~mask) | (bits & mask);
      std::memcpy(address, &all, sizeof all);
    }(std::make_integer_sequence<int, lanes>(), std::make_integer_sequence<int, words>());
  }

 private:
  using HalfInts = int32_t __attribute__((vector_size(sizeof(Ints) / 2)));
  using Words = std::conditional_t<words == lanes, Ints, HalfInts>;

  static constexpr int word_of(int at) { return v210_place(component, at % count) / 3; }
  static constexpr int shift_of(int at) { return v210_place(component, at % count) % 3 * 10; }

  // A word holds up to two of the samples. This is the first or the last of them.
  static constexpr int sample_in(int word, bool last) {
    int found = 0;
    for (int i = 0; i < count; ++i) {
      if (const int at = last ? i : count - 1 - i; word_of(at) == word) found = at;
    }
    return found;
  }

  static constexpr int mask_of(int word) {
    int mask = 0;
    for (int at = 0; at < count; ++at) mask |= word_of(at) == word ? 1023 << shift_of(at) : 0;
    return mask;
  }
};

template <int component>
void for_each_v210_sample(uint8_t* row, int x, int count, auto visit) {
  using Fields = V210Fields<component>;
  constexpr int per_group = component == 0 ? 6 : 3;
  const auto visit_one = [&](int i) {
    const int place = v210_place(component, x + i);
    visit(i, Field<uint32_t>{row + place / 3 * 4, place % 3 * 10, 1023});
  };
  int i = 0;
  for (; i < count && (x + i) % per_group != 0; ++i) visit_one(i);
  for (uint8_t* at = row + (x + i) / per_group * 16; i + lanes <= count;
       i += Fields::count, at += 4 * Fields::words)
    visit(i, Fields{at});
  for (; i < count; ++i) visit_one(i);
}

// Calls visit(i, field) for `count` samples from (x, y), in any packing but v210.
void for_each_field(const Picture& picture, int index, int x, int y, int count, auto visit) {
  const Component& component = picture.components[index];
  uint8_t* const row = component.data + y * component.row_stride;
  const int shift = picture.shift, mask = (1 << picture.depth) - 1;
  const auto loop = [&]<class Word>(Word, auto stride, int begin, int end, auto shift, auto mask) {
    uint8_t* const start = row + x * stride;
#pragma omp simd
    for (int i = begin; i < end; ++i) visit(i, Field<Word>{start + i * stride, shift, Word(mask)});
  };
  // Taking a sample together with what lies between it and the next makes a row of plain words, which vectors
  // can load. Beyond the last sample there may be no memory.
  const auto strided = [&](auto word, auto shift, auto mask) {
    const int stride = component.sample_stride;
    const int padded = stride == 2 || stride == 4 ? std::max(count - (stride > int(sizeof word)), 0) : 0;
    if (stride == 2) loop(uint16_t{}, std::integral_constant<int, 2>{}, 0, padded, shift, mask);
    if (stride == 4) loop(uint32_t{}, std::integral_constant<int, 4>{}, 0, padded, shift, mask);
    loop(word, stride, padded, count, shift, mask);
  };

  constexpr std::integral_constant<int, 0> no_shift;
  constexpr std::integral_constant<int, 255> byte_mask;
  if (picture.packing == Packing::words) return strided(uint16_t{}, shift, mask);
  if (component.sample_stride > 1) return strided(uint8_t{}, no_shift, byte_mask);
  loop(uint8_t{}, std::integral_constant<int, 1>{}, 0, count, no_shift, byte_mask);
}

// The same in any packing. A field may then stand for the next few samples too.
void for_each_sample(const Picture& picture, int index, int x, int y, int count, auto visit) {
  if (picture.packing != Packing::v210) return for_each_field(picture, index, x, y, count, visit);
  uint8_t* const row = picture.components[index].data + y * picture.components[index].row_stride;
  if (index == 0) return for_each_v210_sample<0>(row, x, count, visit);
  if (index == 1) return for_each_v210_sample<1>(row, x, count, visit);
  for_each_v210_sample<2>(row, x, count, visit);
}

}  // namespace followspot
