// Where a command's result goes: back into its source, to another location, or nowhere.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "render/json.hpp"

namespace savetool {

class Writer {
 public:
  /// Settles every destination before anything is written.
  static save::Result<Writer> prepare(Context& context, const Destination& destination,
                                      const save::Store& store,
                                      const std::vector<save::Slot>& sources);

  /// `before` is what was read from `source`. Nothing comes back from a dry run.
  /// Another destination gets the state that was seen, without the source's log and .bak.
  save::Result<std::optional<Written>> write(const save::Slot& source, const save::Bundle& before,
                                             const save::Bundle& after) const;

  save::Result<std::optional<Written>> write(const save::Slot& source, const save::Bundle& before,
                                             const save::Document& after) const;
  /// Only with -o.
  const save::Slot& place_of(const save::Slot& source) const;
  /// The closing line that says what became of the result.
  void print(const Console& out, const std::optional<Written>& written) const;

 private:
  bool in_place_ = false;
  bool overwrite_ = false;
  std::map<std::string, save::Slot> places_;  // By the source's location.
};

}  // namespace savetool
