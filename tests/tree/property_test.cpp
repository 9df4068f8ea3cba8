// The three laws, and agreement with nlohmann_json where it can read the text.
#include <rapidcheck.h>

#include <nlohmann/json.hpp>

#include "support/random_json.hpp"
#include "support/saves.hpp"

namespace {

using Json = nlohmann::json;

// A plain save, or the same JSON as a ZOA payload, and one value in it.
struct Case {
  std::string text;
  Spot spot;
  save::Address address;
};

Case random_case() {
  const Sample sample = random_json(Dialect::Game);
  const std::size_t chosen = pick_below(sample.spots.size());
  const bool plain = pick_below(2) == 0;
  const Sample body = plain ? sample : randomly_quoted(sample);
  const std::string head =
      std::string(pick_below(2) == 0 ? "" : "\xEF\xBB\xBF") +
      (plain ? ""
             : R"({"version":2,"packageSections":[{"packageId":"p","schemaVersion":1,"payload":)");
  Spot spot = body.spots[chosen];
  spot.begin += head.size();
  spot.end += head.size();
  return {head + body.text + (plain ? "" : "}]}"),
          spot,
          {spot.path, plain ? std::nullopt : std::optional<std::string>("p")}};
}

// A sample with a stray byte may pass for one in a code page, which takes no UTF-8.
std::string text_after(const std::string& text, const save::Address& at, const std::string& json) {
  const auto edited = document(text).set(at, json);
  RC_PRE(error_of(edited).find("8-bit code page") == std::string::npos);
  return text_of(must(edited).document);
}

// The sample with one value replaced, or another sample altogether.
std::string varied(const Sample& sample, Dialect dialect) {
  const Spot& spot = sample.spots[pick_below(sample.spots.size())];
  return text_after(sample.text, {spot.path}, random_json(dialect).text);
}

Json rebuilt(const save::Document& saved, const std::string& path) {
  const save::FoundValue value = must(saved.get({path})).at(0);
  if (value.json[0] == '"') {
    return value.raw;
  }
  Json out = Json::parse(value.json);
  if (out.is_array()) {
    out.clear();
    for (const save::FoundValue& item : must(saved.get({path + "[*]"}))) {
      out.push_back(rebuilt(saved, item.path));
    }
  } else if (out.is_object()) {
    RC_ASSERT(must(saved.get({path.empty() ? "*" : path + ".*"})).size() == out.size());
    for (const auto& member : out.items()) {
      member.value() = rebuilt(saved, path + '[' + Json(member.key()).dump() + ']');
    }
  }
  return out;
}

}  // namespace

TEST_CASE("law: untouched means the same bytes") {
  CHECK(rc::check([] {
    const Case given = random_case();
    const save::Document saved = document(given.text);
    RC_ASSERT(must(saved.get(given.address)).at(0).json == given.spot.json);
    RC_ASSERT(text_of(must(saved.set(given.address, given.spot.json)).document) == given.text);
    RC_ASSERT(text_of(must(save::migrate(saved, {})).document.value()) == given.text);
  }));
}

TEST_CASE("law: an edit changes only its own span") {
  CHECK(rc::check([] {
    const Case given = random_case();
    RC_ASSERT(text_of(must(document(given.text).set(given.address, "4242")).document) ==
              given.text.substr(0, given.spot.begin) + "4242" + given.text.substr(given.spot.end));
  }));
}

TEST_CASE("law: what was written reads back equal") {
  CHECK(rc::check([] {
    const Case given = random_case();
    const std::string value = random_json(Dialect::Game).spots.back().json;
    const std::string written = text_after(given.text, given.address, value);
    RC_ASSERT(must(document(written).get(given.address)).at(0).json == value);
  }));
}

TEST_CASE("the reader sees the same data as nlohmann_json") {
  CHECK(rc::check([] {
    const std::string text = random_json(Dialect::Strict).text;
    RC_ASSERT(rebuilt(document(text), "").dump() == Json::parse(text).dump());
  }));
}

TEST_CASE("a mangled text passes as strict JSON exactly when nlohmann_json does") {
  CHECK(rc::check([] {
    const std::string text = Json::parse(random_json(Dialect::Strict).text).dump(-1, ' ', true);
    constexpr std::string_view kBytes = "{}[],:\"\\ \n0-+.eEtu/";
    for (int round = 0; round < 20; ++round) {
      std::string mangled = text;
      mangled.replace(pick_below(text.size()), pick_below(2), pick_below(2),
                      kBytes[pick_below(kBytes.size())]);
      bool accepted = true;
      try {
        accepted = !Json::parse(mangled).is_discarded();
      } catch (const Json::exception& refusal) {
        // The grammar allows huge exponents and lone surrogates, and so do we.
        const std::string_view why = refusal.what();
        if (why.find("overflow") != std::string::npos ||
            why.find("surrogate") != std::string::npos) {
          continue;
        }
        accepted = false;
      }
      const auto read = save::Document::parse(mangled);
      RC_ASSERT((read && codes_of(*read).find("not-strict-json") == std::string::npos) == accepted);
    }
  }));
}

TEST_CASE("a diff is empty exactly when nlohmann_json sees the same data") {
  CHECK(rc::check([] {
    const Sample a = random_json(Dialect::Strict);
    // Both sides get their numbers respelled alike, and then differ in layout and member order.
    const std::string first = nlohmann::ordered_json::parse(a.text).dump(-1, ' ', true);
    const Json second = Json::parse(pick_below(3) == 0 ? a.text : varied(a, Dialect::Strict));
    RC_ASSERT(must(save::diff(document(first), document(second.dump(2)))).has_changes() ==
              (Json::parse(first).dump() != second.dump()));
  }));
}

TEST_CASE("nlohmann_json turns A into B with our patch") {
  CHECK(rc::check([] {
    const Sample a = random_json(Dialect::Strict);
    const std::string b = varied(a, Dialect::Strict);
    const Json patch = Json::parse(must(save::json_patch(document(a.text), document(b))));
    RC_ASSERT(Json::parse(a.text).patch(patch).dump() == Json::parse(b).dump());
  }));
}

TEST_CASE("lists of objects that move about differ exactly when they are not equal") {
  CHECK(rc::check([] {
    const auto lists = [] {
      Json both{{"a", Json::array()}, {"b", Json::array()}};
      for (std::size_t count = pick_below(5); count > 0; --count) {
        both[pick_below(2) == 0 ? "a" : "b"].push_back(
            {{"id", pick_below(3)}, {"n", pick_below(2)}, {"t", "x"}});
      }
      return both;
    };
    const Json a = lists();
    const Json b = lists();
    const save::Document first = document(a.dump());
    const save::Document second = document(b.dump(1));
    const save::SaveDiffReport report = must(save::diff(first, second));
    RC_ASSERT(report.has_changes() == (a != b));
    RC_ASSERT(a.patch(Json::parse(must(save::json_patch(first, second)))) == b);
    for (const save::Change& change : report.entries.at(0).changes) {
      RC_ASSERT(
          static_cast<bool>((change.operation == save::SaveDiffOperation::Removed ? first : second)
                                .get({change.path})));
      RC_ASSERT(static_cast<bool>(first.get({change.moved_from.value_or("")})));
    }
  }));
}

TEST_CASE("every path in a diff leads to the value that the diff shows") {
  CHECK(rc::check([] {
    const Sample sample = random_json(Dialect::Game);
    const save::Document a = document(sample.text);
    const save::Document b = document(varied(sample, Dialect::Game));
    const save::SaveDiffReport report = must(save::diff(a, b));
    for (const save::Change& change : report.entries.at(0).changes) {
      const bool removed = change.operation == save::SaveDiffOperation::Removed;
      const auto found = must((removed ? a : b).get({change.path}));
      RC_ASSERT(found.size() == 1U);
      RC_ASSERT(found[0].json ==
                (removed ? change.old_value : change.new_value).value_or(found[0].json));
    }
  }));
}

TEST_CASE("the changes to a list account for all of it") {
  CHECK(rc::check([] {
    const auto digits = rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 4));
    std::vector<int> a = *digits;
    const std::vector<int> b = *digits;
    const auto report = must(save::diff(document(Json(a).dump()), document(Json(b).dump())));
    std::ptrdiff_t removed = 0;
    for (const save::Change& change : report.entries.at(0).changes) {
      const std::ptrdiff_t index = std::stoi(change.path.substr(1));
      if (!change.new_value) {
        a.erase(a.begin() + index - removed++);
      } else if (!change.old_value) {
        a.insert(a.begin() + index, std::stoi(*change.new_value));
      } else {
        a.at(static_cast<std::size_t>(index)) = std::stoi(*change.new_value);
      }
    }
    RC_ASSERT(a == b);
  }));
}

TEST_CASE("a JSON Patch from nlohmann_json is a step with the same result") {
  CHECK(rc::check([] {
    const Sample a = random_json(Dialect::Strict);
    const Json before = Json::parse(a.text);
    const Json patch = Json::diff(before, Json::parse(varied(a, Dialect::Strict)));
    const auto steps =
        project(R"({"packages":{"p":{"version":2,"steps":[{"from":1,"to":2,"drops":["**"],"ops":)" +
                patch.dump() + "}]}}}");
    const std::string text =
        R"({"version":2,"packageSections":[{"packageId":"p","schemaVersion":1,"payload":)" +
        randomly_quoted(a).text + "}]}";
    const save::Document after = must(save::migrate(document(text), steps)).document.value();
    RC_ASSERT(Json::parse(after.payload(after.sections()[0]).view()).dump() ==
              before.patch(patch).dump());
  }));
}
