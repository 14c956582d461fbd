// The bodies of records: each writer is beside its reader.
#pragma once

#include "jit/backend/machine_code.h"
#include "jit/cache/record.h"

namespace clause::cache {

// graph_codec.cpp. A graph as lowering leaves it. What is read is the same for the same bytes, ids too.
void write_graph(RecordWriter& out, const ir::Graph& graph);
std::unique_ptr<ir::Graph> read_graph(RecordReader& in, ir::Procedure& procedure);

// Writes no body. Makes the record depend on the atoms of an optimised graph, which its code holds as plain
// numbers. It depends on each module that it inlined already, since a guard names a function of that.
void note_assumptions(RecordWriter& out, const ir::Graph& graph);

// layout_codec.cpp
void write_layout(RecordWriter& out, const ir::Layout& layout);
std::unique_ptr<ir::Layout> read_layout(RecordReader& in, ir::Procedure& procedure, Resume resume);
// What baseline code has seen. Reading adds it to what the layout has.
void write_profile(RecordWriter& out, const ir::Layout& layout);
void merge_profile(RecordReader& in, ir::Layout& layout);

// code_codec.cpp
void write_machine_code(RecordWriter& out, const backend::MachineCode& code);
backend::MachineCode read_machine_code(RecordReader& in);
void write_tables(RecordWriter& out, const backend::OptimisedCode& code);
void read_tables(RecordReader& in, backend::OptimisedCode& code);

}  // namespace clause::cache
