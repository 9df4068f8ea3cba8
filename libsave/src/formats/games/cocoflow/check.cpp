#include "formats/games/cocoflow/check.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/games/cocoflow/records.hpp"
#include "formats/games/cocoflow/state_graph.hpp"

namespace save::cocoflow {
namespace {

// The fields that the game has, in lower case and between spaces.
constexpr std::string_view kRootFields = " schemaversion metadata contextsection containersection ";
constexpr std::string_view kContextFields =
    " stableentityid contexttype ownerid entitytypeid prefabkey lifecyclestate semanticstateid "
    "actionstateid lasteventsequence stringfacts intfacts floatfacts boolfacts vector3facts "
    "quaternionfacts stategraphcontextpayload ";
constexpr std::string_view kContainerFields =
    " containerid definitionid templateid containertype ownerid authorityid scope schemaversion "
    "revision materialized tags entries ";

std::size_t depth_of(Value value) {
  std::size_t deepest = 0;
  for (const Value child : value) {
    deepest = std::max(deepest, depth_of(child));
  }
  return deepest + (value.is_container() ? 1 : 0);
}

class Checker {
 public:
  explicit Checker(Value root) : positions_(root.tree().text.view()) {}

  std::vector<Finding> run(Value root) {
    if (field(root, "contextSection") || field(root, "containerSection")) {
      check_fields(root, kRootFields, "");
    }
    for (const char* name : {"metadata", "contextSection", "containerSection"}) {
      if (const Value part = field(root, name); !is_absent(part) && !part.is(Kind::Object)) {
        refuse(part, "", fmt::format("\"{}\" is not an object", name));
      }
    }
    for (const Value record : records_in(context_records(root))) {
      check_context(record);
    }
    if (has_typed_containers(root)) {
      check_typed(field(root, "containerSection"));
    } else {
      check_gameplay(records_in(container_records(root)));
    }
    return std::move(found_);
  }

 private:
  void add(Value at, const char* code, Severity severity, const std::string& section,
           const std::string& message) {
    const Position position = positions_.at(at.node().begin);
    found_.push_back({.code = code,
                      .severity = severity,
                      .section = section,
                      .message = to_string(position) + ": " + message,
                      .position = position});
  }

  void refuse(Value at, const std::string& section, const std::string& why) {
    add(at, "load-failure", Severity::Error, section, why + ", so the game's load fails");
  }

  std::vector<Value> records_in(Value list) {
    if (!is_absent(list) && !list.is(Kind::Array)) {
      refuse(list, "", "\"records\" is not a list");
    }
    return list.is(Kind::Array) ? list.children() : std::vector<Value>{};
  }

  void check_fields(Value object, std::string_view known, const std::string& section) {
    std::set<std::string> seen;
    for (const Value member : object) {
      if (!seen.insert(lowercase(member.name())).second) {
        add(member, "dropped-data", Severity::Error, section,
            fmt::format("the game treats \"{}\" as the same field as an earlier one",
                        member.name()));
      }
      if (known.find(' ' + lowercase(member.name()) + ' ') == std::string_view::npos) {
        add(member, "dropped-data", Severity::Warning, section,
            fmt::format("the game has no field \"{}\", and drops it", member.name()));
      }
    }
  }

  void check_context(Value record) {
    const std::string id = context_id(record);
    if (record.is(Kind::Null)) {
      add(record, "dropped-data", Severity::Warning, "",
          "a context record is null, and the game skips it");
    } else if (!record.is(Kind::Object)) {
      refuse(record, "", "a context record is not an object");
    } else if (id.empty()) {
      add(record, "dropped-data", Severity::Error, "",
          "a context record has an empty stableEntityId, and the game skips it");
    } else {
      check_fields(record, kContextFields, id);
      check_state_graph(record, id);
    }
  }

  void check_state_graph(Value record, const std::string& id) {
    const Value payload = field(record, "stateGraphContextPayload");
    const bool has_payload = !is_absent(payload) && payload.json() != "\"\"";
    if ((text_of(field(record, "contextType")) == kStateGraphType) != has_payload) {
      refuse(has_payload ? payload : record, id,
             has_payload ? fmt::format("it has a StateGraph payload, but its contextType is not {}",
                                       kStateGraphType)
                         : "it is a StateGraph record with no payload");
      return;
    }
    if (!has_payload) {
      return;
    }
    if (!payload.is(Kind::String)) {
      refuse(payload, id, "its StateGraph payload is not base64 text");
    } else if (const Result<ViewPtr> frame = read_state_graph(payload); !frame) {
      refuse(payload, id, frame.error().message);
    } else if (const std::string_view delta = (*frame)->root().member("deltaTime").json();
               !is_digit(delta[0]) || delta == "0.0") {
      refuse(payload, id,
             fmt::format("its StateGraph deltaTime is {}, and must be finite and above 0", delta));
    }
  }

  void check_typed(Value section) {
    constexpr std::size_t kMostNesting = 64;
    if (const Value format = section.member("formatVersion"); format.json() != "1") {
      refuse(
          format, "",
          fmt::format("the containers' formatVersion is {}, and only 1 is known", format.json()));
    }
    const Value records = section.member("records");
    if (!records.is(Kind::Array)) {
      refuse(section, "", "the containers' \"records\" is not a list");
      return;
    }
    for (const Value record : records) {
      const std::string id = container_id(record, true);
      if (!record.member("typeId").is(Kind::String) || !record.member("id").is(Kind::String) ||
          !record.member("data").is(Kind::Object)) {
        refuse(record, id,
               R"(a container needs the texts "typeId" and "id", and the object "data")");
      } else if (id.empty()) {
        refuse(record, id, "a container has a blank id or typeId");
      } else if (depth_of(record.member("data")) > kMostNesting) {
        refuse(record, id, fmt::format("its data is nested deeper than {}", kMostNesting));
      }
    }
  }

  void check_gameplay(const std::vector<Value>& records) {
    for (const Value record : records) {
      if (!field(record, "containerId").is(Kind::String)) {
        refuse(record, "", "a container has no containerId, and the section has no formatVersion");
      } else if (const std::string id = container_id(record, false); id.empty()) {
        add(record, "dropped-data", Severity::Error, "",
            "a container has an empty containerId, so nothing can find it");
      } else {
        check_fields(record, kContainerFields, id);
      }
    }
    if (!records.empty()) {
      found_.push_back({"gameplay-containers",
                        Severity::Info,
                        {},
                        {},
                        "its containers are in the gameplay form, which a build with typed "
                        "containers throws away"});
    }
  }

  Positions positions_;
  std::vector<Finding> found_;
};

}  // namespace

std::vector<Finding> check_document(Value root) {
  return Checker(root).run(root);
}

}  // namespace save::cocoflow
