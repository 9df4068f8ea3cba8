// Where a command's result goes: back into its source, to another location, or nowhere.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "render/json.hpp"

namespace savetool {

/// What goes to `place` for `after`, which was made from `before` in `source`. Another destination
/// gets the state that was seen, without the source's log and .bak.
save::Result<save::Bundle> to_write(const save::Slot& source, const save::Slot& place,
                                    bool in_place, const save::Bundle& before,
                                    const save::Document& after);
/// The closing line that says what became of a result.
void print_written(const Console& out, const std::optional<Written>& written, bool in_place);

class Writer {
 public:
  /// Settles every destination before anything is written.
  static save::Result<Writer> prepare(Context& context, const Destination& destination,
                                      const save::Store& store,
                                      const std::vector<save::Slot>& sources);

  /// `before` is what was read from `source`. Nothing comes back from a dry run.
  save::Result<std::optional<Written>> write(const save::Slot& source, const save::Bundle& before,
                                             const save::Bundle& after) const;

  save::Result<std::optional<Written>> write(const save::Slot& source, const save::Bundle& before,
                                             const save::Document& after) const;
  void print(const Console& out, const std::optional<Written>& written) const {
    print_written(out, written, in_place_);
  }

 private:
  const save::Slot& place_of(const save::Slot& source) const;

  bool in_place_ = false;
  bool overwrite_ = false;
  std::map<std::string, save::Slot> places_;  // By the source's location.
};

}  // namespace savetool
