// The commands: for each, its options and the function that runs it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "context.hpp"
#include "render/diff_outputs.hpp"

namespace savetool {

struct InspectOptions {
  std::vector<std::string> saves;
  std::optional<std::size_t> depth;
  bool sizes = false;
  bool flat = false;
  bool all = false;
  std::optional<std::string> path;
  std::optional<std::string> section;
};
Outcome run_inspect(Context& context, const InspectOptions& options);

/// For a command whose --section only selects the section that --where reads.
struct WhereOptions {
  std::optional<std::string> lua;
  std::optional<std::string> section;
};

struct ValidateOptions {
  std::vector<std::string> saves;
  WhereOptions where;
};
Outcome run_validate(Context& context, const ValidateOptions& options);

struct DiffOptions {
  std::vector<std::string> saves;  ///< Two saves, or with `git` the arguments that git passes.
  const DiffOutput* output = diff_outputs().data();
  bool all = false;
  bool stat = false;
  bool migrate = false;
  bool git = false;
  std::vector<std::string> keys;        ///< Each PATH=MEMBER[,MEMBER...].
  std::vector<std::string> tolerances;  ///< Each X or PATH=X.
  save::DiffOptions rules;
  bool redact = false;
  save::RedactOptions privacy;
  std::optional<std::string> file;  ///< For -o.
};
Outcome run_diff(Context& context, const DiffOptions& options);

struct FindOptions {
  std::vector<std::string> saves;
  std::optional<std::string> text;
  std::optional<std::string> where;
  save::FindOptions search;
};
Outcome run_find(Context& context, const FindOptions& options);

struct RedactOptions {
  std::string save;
  std::string output;
  save::RedactOptions privacy;
  bool all = false;
};
Outcome run_redact(Context& context, const RedactOptions& options);

struct LogOptions {
  save::Address address;
  std::vector<std::string> saves;
  bool all = false;
};
Outcome run_log(Context& context, const LogOptions& options);

/// Exactly one of these is given.
struct Destination {
  std::optional<std::string> output;
  bool in_place = false;
  bool dry_run = false;
};

struct MigrateOptions {
  std::string save;
  Destination destination;
  std::vector<std::string> targets;  ///< Each OWNER=VERSION.
  std::optional<std::string> report;
};
Outcome run_migrate(Context& context, const MigrateOptions& options);

struct ReplayOptions {
  std::vector<std::string> paths;
  std::optional<std::string> report;
  std::optional<std::string> junit;
  std::optional<std::string> annotations;  ///< "github" or "gitlab".
  bool strict = false;
  bool bless = false;
  bool shapes = false;
};
Outcome run_replay(Context& context, const ReplayOptions& options);

struct InitOptions {
  std::vector<std::string> saves;
  std::optional<std::string> output;
  std::optional<std::string> version_path;
};
Outcome run_init(Context& context, const InitOptions& options);

struct DraftOptions {
  std::string earlier;
  std::string later;
  std::optional<std::string> output;
  bool in_place = false;
  std::optional<std::string> version_path;
};
Outcome run_draft(Context& context, const DraftOptions& options);

struct ConvertOptions {
  std::string from;
  std::string to;
  bool move = false;
  bool unchecked = false;
  WhereOptions where;
};
Outcome run_convert_backend(Context& context, const ConvertOptions& options);

struct WipeOptions {
  std::string save;
  bool yes = false;
  bool all_local = false;
  std::vector<std::string> prefs;
};
Outcome run_wipe(Context& context, const WipeOptions& options);

struct GetOptions {
  std::string save;
  save::Address address;
  bool raw = false;
};
Outcome run_get(Context& context, const GetOptions& options);

struct SetOptions {
  std::string save;
  save::Address address;
  std::string value;
  Destination destination;
  std::optional<std::string> where;
};
Outcome run_set(Context& context, const SetOptions& options);

struct EditOptions {
  std::string save;
  std::optional<std::string> ops;
  std::optional<std::string> lua;
  std::optional<std::string> where;
  save::FixOptions fix;
  Destination destination;
  std::optional<std::string> report;
  bool resume = false;
};
Outcome run_edit(Context& context, const EditOptions& options);

struct CompactOptions {
  std::string save;
  Destination destination;
};
Outcome run_compact(Context& context, const CompactOptions& options);

struct RepairOptions {
  std::string save;
  Destination destination;
  bool salvage = false;
};
Outcome run_repair(Context& context, const RepairOptions& options);

struct RetireOptions {
  std::string save;
  std::vector<std::string> ids;
  bool undo = false;
};
Outcome run_retire(Context& context, const RetireOptions& options);

struct RestoreOptions {
  std::string save;
};
Outcome run_restore(Context& context, const RestoreOptions& options);

struct CompletionOptions {
  std::string shell;
};
Outcome run_completion(Context& context, const CompletionOptions& options);

struct BackendsOptions {};
Outcome run_backends(Context& context, const BackendsOptions& options);

}  // namespace savetool
