// Shorthands for putting text through the front end.
#pragma once

#include <string>

#include "jit/syntax/front_end.h"

namespace clause::syntax::testing {

// Reads the text as the file m.erl, on a stack as large as the one that clause-jit gives the front end.
Result read_text(std::string_view text, const Options& options = {});
// The same with warnings, after the line -module(m).
Result read_forms(std::string_view forms);

// Such as "2:7 3:1w", where w marks a warning.
std::string places(const Result& result);
std::string rendered(const Result& result);

// Every function as source, or else the diagnostics.
std::string printed(const Result& result);
// How one expression prints, after these forms.
std::string printed_expression(std::string_view expression, std::string_view forms = "");

std::string repeated(std::string_view text, std::size_t count);

}  // namespace clause::syntax::testing
