#pragma once

#include "identity/track_store.hpp"

// The gallery is the part of a store whose people are out of sight, and can get their id back by appearance.
namespace followspot::gallery {

inline constexpr int capacity = 256;

// Admits one of the store's records, unless its portrait shows too little. When the gallery is full, whoever
// has been gone longest makes room.
void admit(TrackStore& store, TrackRecord& record);

void forget_before(TrackStore& store, double time);

// The record of the person who the newcomer is beyond reasonable doubt, or null.
TrackRecord* recognise(TrackStore& store, const TrackRecord& newcomer);

}  // namespace followspot::gallery
