// All of libsave.
#pragma once

#include "save/runtime.hpp"
#include "save/tools.hpp"
