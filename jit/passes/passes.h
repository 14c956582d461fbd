// The optimiser's passes. Each leaves the graph tidy. pipeline.h runs them in order.
//
// Optimised code has no handlers and never raises into itself. An exception, a suspension or a
// failed guard leaves it through frames that describe the unoptimised functions, inlined ones too.
#pragma once

#include <functional>

#include "jit/ir/graph.h"
#include "jit/ir/procedure.h"
#include "rt/code/code_table.h"

namespace clause::passes {

// What the optimiser may ask about the functions that a graph calls.
struct Callees {
  // A procedure's unoptimised code, or null if it is not to be had now.
  std::function<const ir::Body*(ir::Procedure&)> body_of;
  // What a remote call will probably reach.
  std::function<Function*(Export&)> target_of = [](Export& remote) { return remote.target.load(); };
};

// Infers types, folds constants and tests, shares equal values, reads fields from the instructions
// that made the object, and turns builtins into machine operations.
void simplify(ir::Graph& graph);

// Inlines one more level of calls, and says whether it did.
bool inline_calls(ir::Graph& graph, const Callees& callees);

// Turns [H | self(T)] into a tail call that extends a list.
void open_lists(ir::Graph& graph);

// Turns a function's tail calls to itself into a loop. Runs once.
void form_loops(ir::Graph& graph);

// Passes small objects to a block as their fields, one level deep, and says whether it did.
bool split_parameters(ir::Graph& graph);

// Gives each guard the checkpoint that it returns to, and drops the checkpoints that an earlier one
// can stand in for. No pass may add a guard afterwards.
void assign_checkpoints(ir::Graph& graph);

// Drops the check that a real is finite where a later check of a result would catch it.
void merge_finite_checks(ir::Graph& graph);

// Moves the making of an object to the rarer blocks that need it.
void sink_objects(ir::Graph& graph);

// Marks the objects that only frames hold as virtual.
void virtualise_objects(ir::Graph& graph);

}  // namespace clause::passes
