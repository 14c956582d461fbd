// What EUnit's parse transform eunit_autoexport does, so that a test module needs no Erlang code to compile.
#pragma once

#include "jit/syntax/unit.h"

namespace clause::syntax {

// Whether EUnit calls a function of this name, so that it is exported.
bool is_eunit_entry(ast::NameArity name);

// test() -> eunit:test(?MODULE).
ast::Function make_eunit_runner(ast::Module& module, ast::Location location);

}  // namespace clause::syntax
