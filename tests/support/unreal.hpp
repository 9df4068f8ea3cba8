// Writes Unreal saves for tests, with no help from libsave.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/format_samples.hpp"

namespace unreal {

std::string number(std::uint64_t value, std::size_t size = 4);
/// An 8-bit string with its count.
std::string text(const std::string& characters);
/// Properties and the name None.
std::string ended(const std::string& properties);

/// A property as Unreal 4.27 writes it. `details` follow its size and index.
std::string old_tag(const std::string& name, const std::string& type, const std::string& value,
                    const std::string& details = "", std::uint32_t index = 0);
std::string old_int(const std::string& name, std::uint32_t value);
std::string old_struct(const std::string& name, const std::string& type, const std::string& value);
std::string old_structs(const std::string& name, const std::string& type, std::size_t count,
                        const std::string& items);
std::string old_save(const std::string& properties);

/// A node of a type as Unreal 5.4 writes it.
std::string type(const std::string& name, const std::vector<std::string>& parts = {});
std::string new_tag(const std::string& name, const std::string& type_tree, const std::string& value,
                    std::uint8_t flags = 0);
/// With `own_header`, the game puts that and a count of the remaining bytes after the class name.
std::string new_save(const std::string& properties, const std::string& own_header = "");

std::vector<FormatSample> samples();
WrapperSample palworld_sample();
WrapperSample chunks_sample();

}  // namespace unreal
