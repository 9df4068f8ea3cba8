// Random ids, from the system's entropy: two runs of a game must not hand out the same ones.
#include <fmt/core.h>

#include <random>

#include "save/codecs.hpp"
#include "save/values.hpp"

namespace save {
namespace {

std::uint64_t random_bits() {
  thread_local std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

}  // namespace

std::string new_stable_id() {
  return fmt::format("{:016x}{:016x}", random_bits(), random_bits());
}

std::string new_runtime_id() {
  return fmt::format("RT_{:012x}", random_bits() >> 16U);
}

wyrd::EntityId wyrd::new_entity_id() {
  return {random_bits() >> 1U, random_bits() >> 1U};
}

}  // namespace save
