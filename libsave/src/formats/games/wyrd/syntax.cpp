#include "formats/games/wyrd/syntax.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/games/wyrd/frames.hpp"
#include "formats/games/wyrd/world.hpp"

namespace save::wyrd {
namespace {

Confidence bid_on_frames(std::string_view bytes) {
  return is_checkpoint(bytes) || is_segment(bytes) ? Confidence::Certain : Confidence::No;
}

FileTraits checkpoint_traits(std::string_view /*file_name*/, std::string_view head) {
  return {.is_save = is_checkpoint(head), .has_log = is_checkpoint(head)};
}

Result<ModelPtr> read_slot(const SaveInput& input) {
  if (!input.wrappers.empty()) {
    return fail(ErrorCode::Usage, "it is a Wyrd.Ecs file in {}; unpack it first",
                listed(input.wrappers));
  }
  if (input.bytes != input.bundle.data()) {
    return fail(ErrorCode::Damaged, "it is a Wyrd.Ecs file, and that game reads no .bak");
  }
  return read_world(input.bundle, input.options);
}

// Keeps the records before the first damaged one.
std::optional<Bytes> salvage_checkpoint(const Bytes& stored, bool salvage, RepairNotes& notes) {
  std::size_t records = 0;
  std::size_t end = 0;
  const auto count = [&](const Record& /*record*/, std::string_view frame) {
    ++records;
    end = static_cast<std::size_t>(frame.end() - stored.view().begin());
  };
  if (!salvage || walk_checkpoint(stored.view(), count) || records == 0) {
    return std::nullopt;
  }
  notes.fixes.push_back("kept the first " + counted(records, "record"));
  notes.gone.push_back(fmt::format("{} from offset {}, and whatever came after them",
                                   counted(stored.size() - end, "byte"), end));
  notes.doubts.emplace_back("an entity may now lack some of its records");
  return stored.share(stored.view().substr(0, end));
}

}  // namespace

constinit const Syntax kSyntax{.format = {.id = "wyrd",
                                          .traits = checkpoint_traits,
                                          .is_primary = true,
                                          .is_surely_a_save = true,
                                          .has_sections = true,
                                          .read = read_slot},
                               .bid = bid_on_frames,
                               .has_log = true,
                               .repair = salvage_checkpoint};

}  // namespace save::wyrd
