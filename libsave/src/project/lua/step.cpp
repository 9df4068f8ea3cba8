// A script gives the same result in each run and has no other effect, so a run that meets one of
// two rare cases is simply done again in a costlier way:
//  - It runs out of memory, where Lua gives no place. It runs again with each line noted.
//  - It writes a float that the save spells in two ways, such as 2.5 and 2.50. It runs again with
//    those as exact numbers, and that result counts if only spellings differ from the first.
#include "project/lua/step.hpp"

#include <utility>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"
#include "os/memory.hpp"
#include "project/lua/bridge.hpp"
#include "project/lua/constants.hpp"
#include "project/lua/script.hpp"
#include "project/lua/sources.hpp"
#include "project/lua/writer.hpp"
#include "tree/edit/editor.hpp"
#include "tree/edit/reshape.hpp"
#include "tree/json/json_reader.hpp"

namespace save::lua {
namespace {

bool differ_in_spelling_alone(std::string first, std::string second) {
  const Result<Tree> a = read_json(std::move(first));
  const Result<Tree> b = read_json(std::move(second));
  bool alike = a && b && a->nodes.size() == b->nodes.size();
  if (alike) {
    a->read_all();
    b->read_all();
  }
  for (NodeId id = 0; alike && id < a->nodes.size(); ++id) {
    const Value x(&*a, id);
    const Value y(&*b, id);
    alike = x.kind() == y.kind() && x.node().next == y.node().next &&
            (!x.is_member() || x.name() == y.name()) &&
            (x.is_container() || x.json() == y.json() ||
             (x.is(Kind::Number) && !is_integer_text(x.json()) &&
              to_double(x.json()) == to_double(y.json())));
  }
  return alike;
}

struct Attempt {
  Result<std::vector<Splice>> splices = std::vector<Splice>();
  std::optional<Stop> stopped{};
  std::vector<std::string> printed{};
  Floats ambiguous{};
  std::string clash{};
  ScriptTrace trace{};
};

class LuaStep final : public Step {
 public:
  LuaStep(std::string file, std::string code, ConstantFields constants,
          std::optional<std::chrono::milliseconds> timeout)
      : file_(std::move(file)),
        code_(std::move(code)),
        constants_(std::move(constants)),
        timeout_(timeout) {}

  Result<ViewPtr> apply(const ViewPtr& input, StepCall& call) const override {
    const Tree& json = input->tree().as_json();
    Attempt made = attempt_with_retry(json.root(), {limits_for(json.text.size(), timeout_)});
    call.printed = std::move(made.printed);
    SAVE_TRY(splices, std::move(made.splices));
    if (splices.empty()) {
      return input;
    }
    const Result<ViewPtr> output = finish(input, std::move(splices), std::move(made.trace), call);
    return output ? output : fail(ErrorCode::Refused, "{}: {}", file_, output.error().message);
  }

 private:
  Attempt attempt(Value payload, const Sandbox::Options& options, const Floats& kept_exact) const {
    Bridge bridge(payload.tree(), kept_exact);
    Sandbox sandbox(file_, options);
    Attempt made;
    const Result<void> ran = sandbox.run([&](lua_State* state) {
      bridge.open(state);
      push_compiled(state, code_);
      lua_call(state, 0, 0);
      Item item{payload};
      bridge.push(item);
      if (lua_getglobal(state, "migrate") != LUA_TFUNCTION) {
        raise(state, "it defines no global function migrate(payload)");
      }
      lua_pushvalue(state, -2);
      lua_call(state, 1, 1);
      if (payload.is_container() && !lua_isnil(state, -1) && !lua_istable(state, -1) &&
          bridge.draft_at(-1) == nullptr) {
        raise(state,
              fmt::format(
                  "migrate must return the payload or nothing, but returned a value of type {}",
                  luaL_typename(state, -1)));
      }
      made.splices = write_value(state, lua_isnil(state, -1) ? -2 : -1, payload);
    });
    return {ran ? std::move(made.splices) : ran.error(),
            sandbox.stopped(),
            std::move(sandbox.printed),
            bridge.ambiguous(),
            bridge.clash(),
            std::move(bridge.trace())};
  }

  Attempt attempt_with_retry(Value payload, Sandbox::Options options) const {
    Attempt first = attempt(payload, options, {});
    if (first.stopped == Stop::Memory) {
      options.follows_lines = true;
      Attempt again = attempt(payload, options, {});
      return again.stopped == Stop::Memory ? std::move(again) : std::move(first);
    }
    if (!first.splices || first.ambiguous.empty()) {
      return first;
    }
    Attempt exact = attempt(payload, options, first.ambiguous);
    if (exact.splices && differ_in_spelling_alone(apply_splices(payload.json(), *first.splices),
                                                  apply_splices(payload.json(), *exact.splices))) {
      first.splices = std::move(exact.splices);
    } else if (!first.clash.empty()) {
      first.splices = fail(ErrorCode::Refused,
                           "{}: {} are the same number in Lua, so their digits would be mixed up; "
                           "move them with an op",
                           file_, first.clash);
    }
    return first;
  }

  // Applies the splices, and records where each value came from. The trace describes the JSON that
  // the script wrote. If the view stores that JSON in another form, its nodes may not line up with
  // the trace, so the JSON is parsed separately for the loss guard.
  Result<ViewPtr> finish(const ViewPtr& input, std::vector<Splice> splices, ScriptTrace trace,
                         StepCall& call) const {
    const Tree& tree = input->tree();
    // If the tree's text is the stored bytes themselves, splice them directly. This keeps fewer
    // copies of a large save in memory than the general path below.
    if (tree.rules->is_stored_text && input->stored().view().data() == tree.text.view().data()) {
      os::return_free_memory(tree.text.size());
      for (Splice& splice : splices) {
        splice.begin += tree.root().node().begin;
        splice.end += tree.root().node().begin;
      }
      Bytes next = apply_splices(tree.text.view(), std::exchange(splices, {}));
      SAVE_TRY(output, input->reread(std::move(next)));
      call.provenance = {tree, output->tree(), std::move(trace), constants_};
      return output;
    }
    std::string json = apply_splices(input->root().json(), splices);
    ViewPtr output;
    if (input->tree().rules->is_stored_text) {
      Editor editor(input);
      editor.add(
          {.type = Edit::Type::Patch, .target = input->root(), .splices = std::move(splices)});
      SAVE_TRY(patched, editor.finish());
      output = patched;
      if (output->root().json() == json) {
        call.provenance = {input->tree(), output->tree(), std::move(trace), constants_};
        return output;
      }
    }
    SAVE_TRY(goal, read_json(std::move(json)));
    call.result = std::make_unique<Tree>(std::move(goal));
    call.provenance = {input->tree(), *call.result, std::move(trace), constants_};
    ValueSources sources(input->tree(), call.provenance);
    Result<ViewPtr> reshaped = output ? output
                                      : reshape(input, call.result->root(),
                                                [&](Value value) { return sources.find(value); });
    SAVE_CHECK(sources.check());
    call.result->follow_rules_of(input->tree());
    return reshaped;
  }

  std::string file_;
  std::string code_;  // Compiled.
  ConstantFields constants_;
  std::optional<std::chrono::milliseconds> timeout_;
};

}  // namespace

Result<std::shared_ptr<const Step>> make_step(const std::string& file, std::string_view script,
                                              std::optional<std::chrono::milliseconds> timeout) {
  SAVE_TRY(code, compile(file, script));
  return std::shared_ptr<const Step>(std::make_shared<LuaStep>(
      file, std::move(code), constant_fields(without_bom(script)), timeout));
}

}  // namespace save::lua
