// The options that several commands take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "save/bytes.hpp"
#include "save/sweep.hpp"

namespace savetool {

struct CommonOptions {
  std::optional<std::string> project;
  bool json = false;
  std::string format;
  std::optional<std::int32_t> tick;
  bool overwrite = false;
  bool allow_exec = false;
  std::optional<std::string> password_file;
  std::vector<std::string> match;
  std::optional<std::string> slots;  ///< A file that lists their names.
  std::size_t max_size = save::kDefaultMaxSize;
  std::optional<std::size_t> jobs;
  std::optional<save::Shard> shard;
  std::optional<std::string> run;
  bool quiet = false;
  std::string color = "auto";
};

}  // namespace savetool
