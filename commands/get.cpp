#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "render/json.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

// A pipe gets the exact bytes. A terminal keeps line ends and tabs, and nothing else that acts.
void print_value(std::string_view value) {
  while (output_is_terminal() && !value.empty()) {
    const std::size_t end = std::min(value.find_first_of("\n\t"), value.size());
    const bool crlf = end > 0 && value.substr(end - 1).starts_with("\r\n");
    std::cout << save::printable(value.substr(0, crlf ? end - 1 : end)) << value.substr(end, 1);
    value.remove_prefix(std::min(end + 1, value.size()));
  }
  std::cout << value << '\n';
}

}  // namespace

Outcome run_get(Context& context, const GetOptions& options) {
  SAVE_TRY(store, context.open(options.save));
  SAVE_TRY(slots, context.select(store));
  return context.for_each(slots, [&](const save::Slot& slot) -> Outcome {
    SAVE_TRY(bundle, slot.read());
    SAVE_TRY(document, context.parse(slot, bundle));
    SAVE_TRY(values, document.get(options.address));
    if (context.options().json) {
      context.report([&] { return get_json(slot.location(), values); });
      return Exit::Done;
    }
    for (const save::FoundValue& value : values) {
      if (!store.names_one_slot()) {
        std::cout << save::printable(slot.id().name) << '\t';
      }
      print_value(options.raw ? value.raw : value.json);
    }
    return Exit::Done;
  });
}

}  // namespace savetool
