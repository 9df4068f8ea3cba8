#include "formats/formats.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/damage/diagnosis.hpp"
#include "formats/damage/encoding.hpp"
#include "formats/games/bksavegame/bksavegame.hpp"
#include "formats/games/cocoflow/cocoflow.hpp"
#include "formats/games/wyrd/merge.hpp"
#include "formats/games/wyrd/world.hpp"
#include "formats/games/zoa/zoa.hpp"
#include "formats/plain.hpp"
#include "formats/syntax/prefs/file.hpp"
#include "formats/syntax/xml/xml_view.hpp"
#include "formats/wrappers/envelope.hpp"
#include "tree/json/dialect_view.hpp"

namespace save {
namespace {

using ModelPtr = std::unique_ptr<Model>;

enum class Syntax : std::uint8_t { Json, Xml, Prefs, Binary };

// A slot, and its save as far as it can be parsed before the format is known.
struct Input {
  const Bundle& bundle;
  const Bytes& bytes;
  const ReadOptions& options;
  const LayoutFinder& find_layout;
  ViewPtr json{};
  std::shared_ptr<const XmlView> xml{};
};

struct Format {
  std::string_view id;
  Syntax syntax;
  bool (*recognises)(const Input&);
  Result<ModelPtr> (*read)(const Input&);
};

bool is_easy_save(Value root) {
  return root.is(Kind::Object) && !root.empty() &&
         std::ranges::all_of(root.children(),
                             [](Value entry) { return static_cast<bool>(entry.member("__type")); });
}

constexpr auto kAny = [](const Input&) { return true; };

// Of those with the save's syntax, the first that recognises it reads it.
constexpr std::array kFormats{
    Format{"zoa", Syntax::Json, [](const Input& in) { return is_zoa(in.json->root()); },
           [](const Input& in) { return read_zoa(in.json); }},
    Format{"cocoflow", Syntax::Json, [](const Input& in) { return is_cocoflow(in.json->root()); },
           [](const Input& in) { return read_cocoflow(in.json); }},
    Format{"es3", Syntax::Json, [](const Input& in) { return is_easy_save(in.json->root()); },
           [](const Input& in) { return read_plain(in.json); }},
    Format{"json", Syntax::Json, kAny, [](const Input& in) { return read_plain(in.json); }},
    Format{"bksavegame", Syntax::Xml,
           [](const Input& in) { return in.xml->element().name == "bksavegame"; },
           [](const Input& in) { return read_bksavegame(in.xml); }},
    Format{"xml", Syntax::Xml, kAny, [](const Input& in) { return read_plain(in.xml); }},
    Format{"prefs", Syntax::Prefs, kAny, [](const Input& in) { return read_prefs(in.bytes); }},
    Format{"wyrd", Syntax::Binary, kAny,
           [](const Input& in) { return wyrd::read_world(in.bundle, in.options, in.find_layout); }},
};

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
         .message = fmt::format("two sections have the id {} (numbers {} and {} of {}), and "
                                "nothing says which one counts",
                                id, first->second + 1, i + 1, model.sections.size())});
  }
}

// `format` is null unless the user named one.
Result<void> parse_syntax(Syntax syntax, const Format* format, Input& input) {
  if (syntax == Syntax::Json) {
    SAVE_TRY(view, read_any_json(input.bytes, zoa_section_around));
    input.json = view;
  } else if (syntax == Syntax::Xml) {
    const bool plain = format != nullptr && format->id == "xml";
    SAVE_TRY(view, XmlView::read(input.bytes, plain ? nullptr : is_bksavegame_object));
    input.xml = view;
  }
  return {};
}

// Other programs' XML can start like a prefs file. If the keys and values do not account for all of
// it, it is read as XML, which hides nothing.
Syntax syntax_of(const Bundle& bundle, const Bytes& bytes) {
  if (wyrd::is_wyrd(bundle)) {
    return Syntax::Binary;
  }
  const bool xml = is_xml(bytes.view());
  if (!prefs::flavour_of(bytes.view())) {
    return xml ? Syntax::Xml : Syntax::Json;
  }
  if (!xml) {
    return Syntax::Prefs;
  }
  const Result<prefs::FilePtr> file = prefs::File::read(bytes);
  return file && !(*file)->unread.empty() && read_xml(bytes.view()) ? Syntax::Xml : Syntax::Prefs;
}

// `format` is null to tell it from the content.
Result<ModelPtr> read_save(const Bundle& bundle, const Bytes& stored, const Format* format,
                           const ReadOptions& options, const LayoutFinder& find_layout) {
  SAVE_TRY(envelope, Envelope::open(stored, options));
  const Bytes& bytes = envelope.text;
  if (envelope.flaw != UnwrappedLayer::Flaw::None) {
    return diagnose_wrapper(envelope, stored.size());
  }
  if (!envelope.layers.empty() && wyrd::is_wyrd(bytes)) {
    return fail(ErrorCode::Usage, "it is a Wyrd.Ecs file in {}; unpack it first",
                listed(envelope.names()));
  }
  const Syntax syntax = format != nullptr ? format->syntax : syntax_of(bundle, bytes);
  Input input{bundle, bytes, options, find_layout};
  if (const Result<void> parsed = parse_syntax(syntax, format, input); !parsed) {
    return diagnose(envelope, stored.size(), parsed.error());
  }
  if (format == nullptr) {
    format = std::ranges::find_if(kFormats, [&](const Format& each) {
      return each.syntax == syntax && each.recognises(input);
    });
  }
  if (options.tick && syntax != Syntax::Binary) {
    return fail(ErrorCode::Usage, "it is a {} save, which has no ticks to choose from", format->id);
  }
  SAVE_TRY(model, format->read(input));
  model->format = format->id;
  model->options = options;
  model->bundle = bundle;
  if (!model->world) {
    model->bytes = bytes;
  }
  model->wrapped = model->world ? model->bytes : stored;
  model->wrappers = envelope.names();
  if (input.json || input.xml) {
    std::ranges::move(check_encoding(bytes.view(), model->wrappers),
                      std::back_inserter(model->findings));
  }
  if (!envelope.layers.empty()) {
    model->wrap = [envelope](Bytes text) { return envelope.wrap(std::move(text)); };
  }
  if (input.xml) {
    model->root_name = input.xml->element().name;
  }
  find_duplicates(*model);
  return std::move(model);
}

// The game reads a backup only where the save is missing, so one beside a damaged save is only
// named.
Error with_pointer_to_backup(Error error, const Bundle& bundle, const ReadOptions& options,
                             const LayoutFinder& find_layout) {
  const Bytes* backup = bundle.find(Bundle::kGameBackup);
  if (error.code == ErrorCode::Damaged && backup != nullptr &&
      bundle.find(Bundle::kMain) != nullptr) {
    error.message += read_save(*backup, *backup, nullptr, options, find_layout)
                         ? ". The .bak beside it is sound; copy that over it to go back"
                         : ". The .bak beside it cannot be read either";
  }
  return error;
}

}  // namespace

Result<std::unique_ptr<Model>> read_model(const Bundle& bundle, const ReadOptions& options,
                                          const LayoutFinder& find_layout) {
  const auto* format = std::ranges::find(kFormats, options.format, &Format::id);
  if (!options.format.empty() && format == kFormats.end()) {
    std::vector<std::string> ids(kFormats.size());
    std::ranges::transform(kFormats, ids.begin(), &Format::id);
    return fail(ErrorCode::Usage, "unknown format {}; the formats are {}", options.format,
                listed(ids));
  }
  const Bytes* backup = bundle.find(Bundle::kGameBackup);
  const bool stands_in =
      backup != nullptr && bundle.find(Bundle::kMain) == nullptr && !bundle.has_log();
  Result<ModelPtr> model =
      read_save(bundle, stands_in ? *backup : bundle.data(),
                options.format.empty() ? nullptr : format, options, find_layout);
  if (!model) {
    return within(options.name + (stands_in ? ": it is missing, and its .bak" : ""),
                  with_pointer_to_backup(model.error(), bundle, options, find_layout));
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
                        "a write to its files was interrupted; this is the state that it was to "
                        "leave, and the next write finishes it"});
  }
  return model;
}

}  // namespace save
