#include "save/repair.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/damage/nested.hpp"
#include "formats/model.hpp"
#include "formats/syntax/json/decimal_commas.hpp"
#include "formats/syntax/json/grammar.hpp"
#include "formats/wrappers/envelope.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

class Repairer {
 public:
  Repairer(const Bundle& bundle, const ReadOptions& options, bool salvages)
      : bundle_(bundle), options_(options), salvages_(salvages) {}

  Result<Repair> run() {
    Result<Document> document = Document::parse(bundle_, options_);
    if (!document && document.error().code == ErrorCode::Damaged) {
      Bundle repaired = bundle_;
      const std::optional<Bytes> bytes = repair_bytes(bundle_.data());
      repaired.parts[Bundle::kMain] = bytes.value_or(Bytes());
      const Result<Document> again = bytes ? Document::parse(repaired, options_) : document;
      if (!again) {
        return beyond_repair(document.error());
      }
      document = again;
    }
    SAVE_CHECK(document);
    SAVE_CHECK(check_each_file(document->model()));
    SAVE_TRY(intact, repair_strings(*document));
    return Repair{intact, std::move(notes_.fixes), std::move(notes_.gone),
                  std::move(notes_.doubts)};
  }

 private:
  Error beyond_repair(Error error) const {
    error.code = ErrorCode::Refused;
    if (salvages_) {
      std::erase_if(error.hints, [](const Hint& hint) {
        return hint.remedy == Remedy::Salvage || hint.remedy == Remedy::SalvageFirst;
      });
    }
    error.message +=
        salvages_ ? ". Nothing can be salvaged"
                  : ". Nothing was written, because any repair would lose data or have to guess";
    return error;
  }

  static Result<void> check_each_file(const Model& model) {
    for (std::size_t i = 0; model.sections_are_files && i < model.sections.size(); ++i) {
      if (const Result<Document> file = model.file(i);
          !file && file.error().code == ErrorCode::Damaged) {
        return model.locate(
            i, fail(ErrorCode::Refused,
                    "{}. Repair that file by its own path, after unpacking the save if it is a zip",
                    file.error().message));
      }
    }
    return {};
  }

  std::optional<Bytes> repair_bytes(const Bytes& stored) {
    const Result<Envelope> envelope = Envelope::open(stored, options_);
    if (!envelope) {
      return std::nullopt;
    }
    // A format that has no repair function can still have its wrappers repaired.
    const auto repair_content = envelope->syntax->repair;
    const std::optional<Bytes> text = repair_content == nullptr
                                          ? envelope->content
                                          : repair_content(envelope->content, salvages_, notes_);
    // A damaged wrapper may have lost its checksum or whole lines, so only a salvage accepts it.
    if (!text || (envelope->flaw >= UnwrappedLayer::Flaw::More && !salvages_)) {
      return std::nullopt;
    }
    if (envelope->flaw == UnwrappedLayer::Flaw::Tail) {
      notes_.fixes.push_back("removed the stray bytes (" + envelope->damage + ')');
    } else if (envelope->flaw == UnwrappedLayer::Flaw::More) {
      notes_.fixes.emplace_back("kept the first document");
      notes_.gone.push_back("the stray bytes (" + envelope->damage + ')');
    } else if (envelope->flaw == UnwrappedLayer::Flaw::Mismatch) {
      notes_.fixes.emplace_back("updated its lengths and checksums");
      notes_.doubts.push_back("the data may have been changed or damaged: " + envelope->damage);
    } else if (envelope->flaw == UnwrappedLayer::Flaw::Cut) {
      notes_.fixes.push_back("closed its " + listed(envelope->names()));
      notes_.doubts.emplace_back(
          "any checksum was in the part that was cut off, so the rest could not be verified");
    }
    const Result<Bytes> wrapped = envelope->wrap(*text);
    return wrapped ? std::optional(*wrapped) : std::nullopt;
  }

  // Repairs the payloads, and any other string of the root that holds JSON.
  Result<Document> repair_strings(const Document& document) {
    const Model& model = document.model();
    const Tree& tree = model.root->tree();
    std::vector<Edit> edits;
    for (const Value host : Subtree(tree.root(), Subtree::Numbers::Skip)) {
      const std::optional<Error> damage = damage_inside(host);
      if (!damage) {
        continue;
      }
      const auto place = std::ranges::find(model.places, host, &SectionPlace::payload);
      const std::string name =
          place != model.places.end()
              ? "section " +
                    model.sections[static_cast<std::size_t>(place - model.places.begin())].id
          : host.is_member() ? "the text of " + std::string(host.name())
                             : "a string";
      const std::string text = host.text();
      std::vector<Splice> points = fix_decimal_commas(text, " in " + name, notes_);
      if (!parses_as_json(apply_splices(text, points))) {
        SAVE_CHECK(remains(
            fail(ErrorCode::Damaged, "{}: {}: {}", document.name(), name, damage->message)));
        continue;
      }
      BodyOffsets in_body(host.body());
      for (Splice& point : points) {
        point.begin = 1 + in_body(point.begin);
        point.end = 1 + in_body(point.end);
      }
      edits.push_back({.type = Edit::Type::Patch, .target = host, .splices = std::move(points)});
    }
    if (const Finding* error = first_error(model.findings)) {
      SAVE_CHECK(remains(fail(ErrorCode::Damaged, "{}: {}", document.name(), error->message)));
    }
    if (edits.empty()) {
      return document;
    }
    SAVE_TRY(text, model.root->edited(std::move(edits)));
    return model.reread(std::move(text));
  }

  // Damage that remains fails the repair. After a salvage it is only reported.
  Result<void> remains(const Error& damage) {
    if (notes_.gone.empty()) {
      return beyond_repair(damage);
    }
    notes_.doubts.push_back("still damaged: " + damage.message);
    return {};
  }

  const Bundle& bundle_;
  const ReadOptions& options_;
  bool salvages_;
  RepairNotes notes_;
};

}  // namespace

Result<Repair> repair(const Bundle& bundle, const ReadOptions& options, bool salvage) {
  return Repairer(bundle, options, salvage).run();
}

}  // namespace save
