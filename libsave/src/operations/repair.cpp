#include "save/repair.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/damage/nested.hpp"
#include "formats/damage/salvage.hpp"
#include "formats/damage/text_fixes.hpp"
#include "formats/games/wyrd/frames.hpp"
#include "formats/model.hpp"
#include "formats/syntax/xml/xml_reader.hpp"
#include "formats/wrappers/envelope.hpp"
#include "tree/json/json_tokens.hpp"

namespace save {
namespace {

// In a list, or among Odin's members with no name.
bool has_adjacent_numbers(std::string_view json) {
  for (Token token = next_token(json, 0); token.type != Token::Type::End;
       token = next_token(json, token.end())) {
    const Token first = token.is('[') || token.is(',') ? next_token(json, token.end()) : Token();
    if (first.type == Token::Type::Word && is_digit(first.text.back()) &&
        json.substr(first.end()).starts_with(',') && first.end() + 1 < json.size() &&
        is_digit(json[first.end() + 1])) {
      return true;
    }
  }
  return false;
}

class Mender {
 public:
  Mender(const Bundle& bundle, const ReadOptions& options, bool salvages)
      : bundle_(bundle), options_(options), salvages_(salvages) {}

  Result<Repair> run() {
    Result<Document> document = Document::parse(bundle_, options_);
    if (!document && document.error().code == ErrorCode::Damaged) {
      Bundle mended = bundle_;
      const std::optional<Bytes> bytes = mend(bundle_.data());
      mended.parts[Bundle::kMain] = bytes.value_or(Bytes());
      const Result<Document> again = bytes ? Document::parse(mended, options_) : document;
      if (!again) {
        return beyond_repair(document.error());
      }
      document = again;
    }
    SAVE_CHECK(document);
    SAVE_TRY(sound, mend_strings(*document));
    return Repair{sound, std::move(fixes_), std::move(gone_), std::move(doubts_)};
  }

 private:
  Error beyond_repair(Error error) const {
    error.code = ErrorCode::Refused;
    if (const std::size_t advice = error.message.rfind(". repair --salvage keeps what is whole");
        salvages_ && advice != std::string::npos) {
      error.message.replace(advice,
                            std::string_view(". repair --salvage keeps what is whole").size(), "");
    }
    error.message += salvages_
                         ? ". Nothing can be salvaged"
                         : ". Nothing was written, as every fix would lose or guess something";
    return error;
  }

  std::optional<Bytes> mend(const Bytes& stored) {
    if (wyrd::is_checkpoint(stored.view())) {
      return salvages_ ? salvage_checkpoint(stored) : std::nullopt;
    }
    const Result<Envelope> envelope = Envelope::open(stored, options_);
    if (!envelope) {
      return std::nullopt;
    }
    const std::optional<std::string> text = mend_text(std::string(envelope->text.view()));
    // A cut in a wrapper may have taken its checksum, or whole lines.
    if (!text || (envelope->flaw >= UnwrappedLayer::Flaw::More && !salvages_)) {
      return std::nullopt;
    }
    if (envelope->flaw == UnwrappedLayer::Flaw::Tail) {
      fixes_.push_back("removed the stray bytes (" + envelope->damage + ')');
    } else if (envelope->flaw == UnwrappedLayer::Flaw::More) {
      fixes_.emplace_back("kept the first document");
      gone_.push_back("the stray bytes (" + envelope->damage + ')');
    } else if (envelope->flaw == UnwrappedLayer::Flaw::Cut) {
      fixes_.push_back("closed its " + listed(envelope->names()));
      doubts_.emplace_back("any checksum went with the cut, so what is left is unchecked");
    }
    const Result<Bytes> wrapped = envelope->wrap(*text);
    return wrapped ? std::optional(*wrapped) : std::nullopt;
  }

  std::optional<std::string> mend_text(std::string text) {
    if (const std::size_t zeros = zero_tail(text); zeros < text.size()) {
      fixes_.push_back(
          fmt::format("removed {} at offset {}", counted(text.size() - zeros, "zero byte"), zeros));
      text.resize(zeros);
    }
    if (!parses(text) && !is_xml(text)) {
      text = apply_splices(text, note_commas(text, ""));
    }
    if (parses(text)) {
      return text;
    }
    const std::optional<Tail> tail = find_tail(text);
    if (tail && !tail->doubt.empty() && salvages_) {
      fixes_.emplace_back("kept the first document");
      gone_.push_back(fmt::format("{} from offset {}: {}",
                                  counted(text.size() - tail->begin, "byte"), tail->begin,
                                  shortened(text.substr(tail->begin), 120)));
      return text.substr(0, tail->begin);
    }
    if (tail && tail->doubt.empty()) {
      fixes_.push_back(fmt::format("removed {} at offset {}: {}",
                                   counted(text.size() - tail->begin, "stray byte"), tail->begin,
                                   shortened(text.substr(tail->begin), 60)));
      return text.substr(0, tail->begin);
    }
    std::optional<Salvage> kept = salvages_ ? salvage(text) : std::nullopt;
    if (!kept) {
      return std::nullopt;
    }
    fixes_.push_back(kept->last_list.empty()
                         ? "kept the whole members of the top level"
                         : fmt::format("kept all up to the first {} of {}",
                                       counted(kept->items, "item"), kept->last_list));
    if (std::string_view part = trimmed(std::string_view(text).substr(kept->kept));
        !part.empty() && part != ",") {
      part = trimmed(part.substr(part[0] == ',' ? 1 : 0));
      gone_.push_back(fmt::format("{} from offset {}: {}",
                                  counted(text.size() - kept->kept, "byte"), kept->kept,
                                  shortened(part, 120)));
    }
    gone_.emplace_back("whatever came after the cut");
    return std::move(kept->text);
  }

  std::vector<Splice> note_commas(std::string_view json, std::string_view where) {
    NumberCommas commas = number_commas(json);
    if (!commas.are_decimal) {
      return {};
    }
    fixes_.push_back(
        fmt::format("made points of {}{}", counted(commas.points.size(), "decimal comma"), where));
    if (has_adjacent_numbers(json)) {
      doubts_.push_back(
          fmt::format("a decimal comma in a list of numbers{} cannot be told from the comma "
                      "between two; check those by hand",
                      where));
    }
    return std::move(commas.points);
  }

  std::optional<Bytes> salvage_checkpoint(const Bytes& stored) {
    std::size_t records = 0;
    std::size_t end = 0;
    const auto count = [&](const wyrd::Record& /*record*/, std::string_view frame) {
      ++records;
      end = static_cast<std::size_t>(frame.end() - stored.view().begin());
    };
    if (wyrd::walk_checkpoint(stored.view(), count) || records == 0) {
      return std::nullopt;
    }
    fixes_.push_back("kept the first " + counted(records, "record"));
    gone_.push_back(fmt::format("{} from offset {}, and whatever came after them",
                                counted(stored.size() - end, "byte"), end));
    doubts_.emplace_back("an entity may now lack some of its records");
    return stored.share(stored.view().substr(0, end));
  }

  // Payloads, and any other string of the root that holds JSON.
  Result<Document> mend_strings(const Document& document) {
    const Model& model = document.model();
    const Tree& tree = model.root->tree();
    std::vector<Edit> edits;
    for (NodeId id = 0; id < tree.nodes.size(); ++id) {
      const Value host(&tree, id);
      const std::optional<Error> damage = damage_inside(host);
      if (!damage) {
        continue;
      }
      const auto place = std::ranges::find(model.places, host, &SectionPlace::payload);
      const std::string name =
          place != model.places.end()
              ? "section " +
                    model.sections[static_cast<std::size_t>(place - model.places.begin())].id
          : host.node().name_end != 0 ? "the text of " + std::string(host.name())
                                      : "a string";
      const std::string text = host.text();
      std::vector<Splice> points = note_commas(text, " in " + name);
      if (!parses(apply_splices(text, points))) {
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
    SAVE_TRY(text, model.root->edited(edits));
    return model.reread(std::move(text));
  }

  // It fails the repair, unless a salvage has something else to show.
  Result<void> remains(const Error& damage) {
    if (gone_.empty()) {
      return beyond_repair(damage);
    }
    doubts_.push_back("still damaged: " + damage.message);
    return {};
  }

  const Bundle& bundle_;
  const ReadOptions& options_;
  bool salvages_;
  std::vector<std::string> fixes_;
  std::vector<std::string> gone_;
  std::vector<std::string> doubts_;
};

}  // namespace

Result<Repair> repair(const Bundle& bundle, const ReadOptions& options, bool salvage) {
  return Mender(bundle, options, salvage).run();
}

}  // namespace save
