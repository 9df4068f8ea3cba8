// All of libsave.
#pragma once

#include "save/backend.hpp"
#include "save/bundle.hpp"
#include "save/bytes.hpp"
#include "save/diff.hpp"
#include "save/document.hpp"
#include "save/finding.hpp"
#include "save/migrate.hpp"
#include "save/project.hpp"
#include "save/replay.hpp"
#include "save/result.hpp"
#include "save/retired.hpp"
#include "save/store.hpp"
#include "save/text.hpp"
#include "save/validate.hpp"
#include "save/version.hpp"
#include "save/wyrd.hpp"
