#include "formats/formats.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/damage/diagnosis.hpp"
#include "formats/plain.hpp"
#include "formats/table.hpp"
#include "formats/wrappers/envelope.hpp"

namespace save {
namespace {

const Format& surest_format(const SaveInput& input) {
  const Format* surest = &input.syntax.format;
  Confidence best = Confidence::No;
  for (const SaveLayout* layout : all_layouts()) {
    const Confidence bid = layout->syntax == &input.syntax ? layout->bid(input) : Confidence::No;
    if (bid > best) {
      best = bid;
      surest = &layout->format;
    }
  }
  return *surest;
}

// A slot that has only a log has no bytes to bid on.
const Syntax& syntax_for(const Bundle& bundle, const Envelope& envelope) {
  if (bundle.find(Bundle::kMain) == nullptr && bundle.has_log()) {
    for (const KnownFormat& known : all_formats()) {
      if (known.syntax->has_log) {
        return *known.syntax;
      }
    }
  }
  return *envelope.syntax;
}

Result<ModelPtr> read_save(const Bundle& bundle, const Bytes& stored, const ReadOptions& options,
                           const ViewPtr& parsed = nullptr) {
  SAVE_TRY(envelope, Envelope::open(stored, options));
  if (envelope.flaw != UnwrappedLayer::Flaw::None) {
    return diagnose_wrapper(envelope, stored.size());
  }
  const KnownFormat* named = find_format(options.format);
  const Syntax& syntax = named != nullptr ? *named->syntax : syntax_for(bundle, envelope);
  envelope.confidence = envelope.syntax == &syntax ? envelope.confidence : Confidence::Certain;
  envelope.syntax = &syntax;
  const std::vector<std::string> wrappers = envelope.names();
  const SaveInput input{syntax, envelope.content, bundle, wrappers, options};
  if (parsed && parsed->stored() == envelope.content) {
    input.parsed = parsed;
  }
  const Format& format = named != nullptr ? *named->format : surest_format(input);
  Result<ModelPtr> read = format.read != nullptr ? format.read(input) : read_plain(input);
  if (!read) {
    return diagnose(envelope, stored.size(), read.error());
  }
  if (options.tick && !syntax.has_log) {
    return fail(ErrorCode::Usage, "its format is {}, which has no ticks to choose from", format.id);
  }
  Model& model = **read;
  model.format = format.id;
  model.options = options;
  model.bundle = bundle;
  model.wrappers = wrappers;
  // For a save with a log, the reader has already set the bytes, by merging the log into the
  // checkpoint.
  model.bytes = syntax.has_log ? model.bytes : envelope.content;
  model.wrapped = syntax.has_log ? model.bytes : stored;
  for (const Layer& layer : envelope.layers) {
    model.wrapper_data += layer.user_data;
  }
  if (!envelope.layers.empty()) {
    model.wrap = [envelope](Bytes content) { return envelope.wrap(std::move(content)); };
  }
  if (syntax.check_encoding != nullptr) {
    std::ranges::move(syntax.check_encoding(model.bytes.view(), wrappers),
                      std::back_inserter(model.findings));
  }
  if (envelope.lacks_declared) {
    model.findings.push_back({.code = "wrappers-missing",
                              .severity = Severity::Warning,
                              .message = "it lacks the wrappers that the project declares, so it "
                                         "is read and written without them"});
  }
  // find_duplicates() would build every section of a world, which is slow. The world's reader calls
  // it itself, and only if ids may clash.
  if (!model.sections_are_records) {
    find_duplicates(model);
  }
  return read;
}

// The game reads its .bak only if the save is missing. If the save is damaged, the error says
// whether the .bak is intact.
Error with_pointer_to_backup(Error error, const Bundle& bundle, ReadOptions options) {
  options.format.clear();
  const Bytes* backup = bundle.find(Bundle::kGameBackup);
  if (error.code == ErrorCode::Damaged && backup != nullptr &&
      bundle.find(Bundle::kMain) != nullptr) {
    error.message += read_save(*backup, *backup, options)
                         ? ". The .bak beside it is intact; to go back to it, copy it over the save"
                         : ". The .bak beside it cannot be read either";
  }
  return error;
}

}  // namespace

void find_duplicates(Model& model) {
  std::unordered_map<std::string_view, std::size_t> seen;
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    const std::string& id = model.sections[i].id;
    const auto [first, fresh] = seen.emplace(id, i);
    if (fresh) {
      continue;
    }
    model.findings.push_back(
        {.code = std::string(kDuplicateSection),
         .severity = Severity::Error,
         .section = id,
         .message = fmt::format("two sections have the id {} (numbers {} and {} of {}), so it is "
                                "not clear which one the game reads",
                                id, first->second + 1, i + 1, model.sections.size())});
  }
}

const Result<ViewPtr>& SaveInput::view() const {
  const auto find_section = [this](std::span<const Value> open) {
    std::string id;
    for (const SaveLayout* layout : all_layouts()) {
      if (id.empty() && layout->syntax == &syntax && layout->section_around != nullptr) {
        id = layout->section_around(open);
      }
    }
    return id;
  };
  if (!parsed) {
    parsed = syntax.parse(bytes, find_section);
  }
  return *parsed;
}

Result<std::unique_ptr<Model>> read_model(const Bundle& bundle, const ReadOptions& options,
                                          const ViewPtr& parsed) {
  if (!options.format.empty() && find_format(options.format) == nullptr) {
    std::vector<std::string> ids;
    for (const KnownFormat& known : all_formats()) {
      ids.emplace_back(known.format->id);
    }
    return fail(ErrorCode::Usage, "unknown format {}; the formats are {}", options.format,
                listed(ids));
  }
  const Bytes* backup = bundle.find(Bundle::kGameBackup);
  const bool stands_in =
      backup != nullptr && bundle.find(Bundle::kMain) == nullptr && !bundle.has_log();
  Result<ModelPtr> model = read_save(bundle, stands_in ? *backup : bundle.data(), options, parsed);
  if (!model) {
    return within(options.name + (stands_in ? ": it is missing, and its .bak" : ""),
                  with_pointer_to_backup(model.error(), bundle, options));
  }
  std::vector<Finding>& findings = (*model)->findings;
  if (stands_in) {
    findings.push_back({"read-from-backup",
                        Severity::Warning,
                        {},
                        {},
                        "the save is missing, so its .bak was read, as the game would"});
  }
  if (bundle.interrupted) {
    findings.push_back({"interrupted-write",
                        Severity::Warning,
                        {},
                        {},
                        "a write to its files was interrupted; this is the state that the write "
                        "would have left, and the next write will finish it"});
  }
  return model;
}

}  // namespace save
