// Clause's interface for a host program, in C99 or C++. Link with -lclause.
//
// Versions: what a name that ends in _v1 takes and does never changes, nor do the numbers and the
//           structs here, except that CLAUSE_Options may grow at its end.
// Text:     is UTF-8. It ends in a zero byte, unless it is passed with a size.
// Threads:  any thread may use a runtime, and calls to one runtime take turns. An arena is for one
//           thread at a time. Erlang code runs on the runtime's own threads, which take no signals.
// Errors:   a null pointer or a term that does not belong is refused, and outputs are then left alone.
//           Running out of memory, or over max_heap_bytes, ends the host with a message.
#ifndef CLAUSE_H
#define CLAUSE_H

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum CLAUSE_Status {
  CLAUSE_OK = 0,
  // How an invocation ended, if it did not return.
  CLAUSE_BUSY = 1,
  CLAUSE_RAISED = 2,
  CLAUSE_EXITED = 3,
  CLAUSE_HALTED = 4,
  // Why a call was refused.
  CLAUSE_BAD_ARGUMENT = 5,
  CLAUSE_BAD_TERM = 6,  // it is no term of that arena
  CLAUSE_WRONG_TYPE = 7,
  CLAUSE_OUT_OF_RANGE = 8,
  CLAUSE_NOT_FOUND = 9,
  CLAUSE_NO_LIBRARY = 10,
  CLAUSE_COMPILE_ERROR = 11,
  CLAUSE_ALREADY_LOADED = 12
} CLAUSE_Status;

// A phrase for people. It is never null, and never freed.
const char* CLAUSE_status_text_v1(CLAUSE_Status status);

// ---- Runtimes

// One Erlang system: its modules, processes and registered names.
typedef struct CLAUSE_Runtime CLAUSE_Runtime;

// Zero or null asks for the default: start from `CLAUSE_Options options = {.size = sizeof options};`.
typedef struct CLAUSE_Options {
  size_t size;            // of this struct, as the host was compiled
  size_t schedulers;      // up to 1,024; by default one for each processor
  size_t max_processes;   // from 16 to 8,388,608; by default 2,097,152
  size_t max_heap_bytes;  // the most live data of one process; by default no limit
  const char* library;    // the folder with `erlib` and `otp`; by default `clause` beside libclause.so
  // Each of these is a list that ends in a null pointer, as for clause-jit's --path, -I and -D.
  const char* const* module_folders;
  const char* const* include_folders;
  const char* const* defines;
  // For the code of modules that are found in those folders. By default the user's cache; "" for none.
  const char* cache_folder;
} CLAUSE_Options;

// `options` may be null, and nothing of it is kept. CLAUSE_NOT_FOUND: a module folder is missing.
CLAUSE_Status CLAUSE_create_runtime_v1(const CLAUSE_Options* options, CLAUSE_Runtime** runtime);
// No other call may be using it or its arenas. Those can then only be destroyed. Null is ignored.
void CLAUSE_destroy_runtime_v1(CLAUSE_Runtime* runtime);

// ---- Modules

typedef struct CLAUSE_Diagnostic {
  const char* file;
  const char* message;
  const char* report;  // all of it, with the source line, as clause-jit writes it
  uint32_t line;       // from 1; 0 if it concerns the whole file
  uint32_t column;
  int is_error;  // else it is a warning
} CLAUSE_Diagnostic;

// Called on the loading thread, just before the load returns. The diagnostic lasts for the call.
typedef void CLAUSE_DiagnosticHandler(void* context, const CLAUSE_Diagnostic* diagnostic);

// Loads a module from source. Without a handler, errors go to standard error and warnings nowhere.
// A module cannot be replaced. One in the library or in `module_folders` loads by itself when called.
CLAUSE_Status CLAUSE_load_file_v1(CLAUSE_Runtime* runtime, const char* file,
                                  CLAUSE_DiagnosticHandler* handler, void* context);
// `file`, such as "m.erl" for module m, names the text in diagnostics and places its includes.
CLAUSE_Status CLAUSE_load_text_v1(CLAUSE_Runtime* runtime, const char* file, const char* text, size_t size,
                                  CLAUSE_DiagnosticHandler* handler, void* context);

// ---- Arenas

// Holds terms of one runtime. They never move or change, and all go when it is cleared or destroyed.
typedef struct CLAUSE_Arena CLAUSE_Arena;

// Pass it by value, and do not look inside. It is valid only with the arena that gave it.
// A function that gives a term and fails gives no term, which is all zeros and which every function
// refuses. So a term may be built, or taken apart, in many steps with one check at the end.
typedef struct CLAUSE_Term {
  uint64_t word;
  uint64_t owner;
} CLAUSE_Term;

// Null if `runtime` is.
CLAUSE_Arena* CLAUSE_create_arena_v1(CLAUSE_Runtime* runtime);
void CLAUSE_clear_arena_v1(CLAUSE_Arena* arena);
void CLAUSE_destroy_arena_v1(CLAUSE_Arena* arena);

// Between two runtimes, it fails for a term with a pid, a port, a reference or a fun in it.
CLAUSE_Term CLAUSE_copy_v1(CLAUSE_Arena* to, CLAUSE_Arena* from, CLAUSE_Term term);

// ---- Running Erlang

// Runs a program, as clause-jit does: calls module:main/1 with a list of strings, and runs every process
// until the main one ends or one halts. The rest are then released, and the modules stay loaded.
// `exit_status` is 0, the status given to halt/1, or 127 after a crash, which goes to standard error.
// CLAUSE_NOT_FOUND: there is no such module, or it does not export main/1.
CLAUSE_Status CLAUSE_main_v1(CLAUSE_Runtime* runtime, const char* module, const char* const* arguments,
                             size_t count, int* exit_status);

// What does not apply is no term.
typedef struct CLAUSE_Outcome {
  CLAUSE_Term value;
  CLAUSE_Term exception_class;  // error, exit or throw
  CLAUSE_Term stack_trace;
} CLAUSE_Outcome;

// Calls a function in the arena's runtime, in a new process that ends with the call. No other process
// runs meanwhile, apart from the servers of standard output and standard error. Those that it spawns
// wait for the next CLAUSE_main_v1. The outcome, which may be null, has terms of `arena`.
//
//   CLAUSE_OK      `value` is the result
//   CLAUSE_RAISED  `value` is the reason, with the class and the trace; `undef` if there is no such function
//   CLAUSE_EXITED  an exit signal ended the process, and `value` is the reason
//   CLAUSE_HALTED  `value` is the status given to halt/1; every process is released
//   CLAUSE_BUSY    it would have waited, for a message or a timeout, and was ended with the reason `busy`
CLAUSE_Status CLAUSE_invoke_v1(CLAUSE_Arena* arena, const char* module, const char* function,
                               const CLAUSE_Term* arguments, size_t count, CLAUSE_Outcome* outcome);

// ---- Making terms. Each copies what it is given. An array may be null if it is empty.

CLAUSE_Term CLAUSE_make_int64_v1(CLAUSE_Arena* arena, int64_t value);
CLAUSE_Term CLAUSE_make_uint64_v1(CLAUSE_Arena* arena, uint64_t value);
// Of any size: an optional sign, then digits in a base from 2 to 36.
CLAUSE_Term CLAUSE_make_integer_v1(CLAUSE_Arena* arena, const char* digits, int base);
// `value` must be finite.
CLAUSE_Term CLAUSE_make_float_v1(CLAUSE_Arena* arena, double value);
// Of up to 255 characters.
CLAUSE_Term CLAUSE_make_atom_v1(CLAUSE_Arena* arena, const char* name);
CLAUSE_Term CLAUSE_make_binary_v1(CLAUSE_Arena* arena, const void* bytes, size_t size);
// A list of code points.
CLAUSE_Term CLAUSE_make_string_v1(CLAUSE_Arena* arena, const char* text, size_t size);
CLAUSE_Term CLAUSE_make_list_v1(CLAUSE_Arena* arena, const CLAUSE_Term* elements, size_t count);
CLAUSE_Term CLAUSE_make_cons_v1(CLAUSE_Arena* arena, CLAUSE_Term head, CLAUSE_Term tail);
CLAUSE_Term CLAUSE_make_tuple_v1(CLAUSE_Arena* arena, const CLAUSE_Term* elements, size_t count);
// Of equal keys, the last wins.
CLAUSE_Term CLAUSE_make_map_v1(CLAUSE_Arena* arena, const CLAUSE_Term* keys, const CLAUSE_Term* values,
                               size_t count);
// `number` is from CLAUSE_get_pid_v1, in the same runtime.
CLAUSE_Term CLAUSE_make_pid_v1(CLAUSE_Arena* arena, uint64_t number);

// ---- Reading terms

typedef enum CLAUSE_Type {
  CLAUSE_NO_TERM = 0,  // or none of this arena
  CLAUSE_INTEGER = 1,
  CLAUSE_FLOAT = 2,
  CLAUSE_ATOM = 3,
  CLAUSE_REFERENCE = 4,
  CLAUSE_FUN = 5,
  CLAUSE_PORT = 6,
  CLAUSE_PID = 7,
  CLAUSE_TUPLE = 8,
  CLAUSE_NATIVE_RECORD = 9,
  CLAUSE_MAP = 10,
  CLAUSE_NIL = 11,
  CLAUSE_CONS = 12,
  CLAUSE_BINARY = 13,
  CLAUSE_BITSTRING = 14  // one that is not whole bytes
} CLAUSE_Type;

CLAUSE_Type CLAUSE_type_v1(CLAUSE_Arena* arena, CLAUSE_Term term);
// Negative, zero or positive, in the order of Erlang's `<`.
CLAUSE_Status CLAUSE_compare_v1(CLAUSE_Arena* arena, CLAUSE_Term left, CLAUSE_Term right, int* order);

CLAUSE_Status CLAUSE_get_int64_v1(CLAUSE_Arena* arena, CLAUSE_Term term, int64_t* value);
CLAUSE_Status CLAUSE_get_uint64_v1(CLAUSE_Arena* arena, CLAUSE_Term term, uint64_t* value);
CLAUSE_Status CLAUSE_get_float_v1(CLAUSE_Arena* arena, CLAUSE_Term term, double* value);
// A number that the host can keep without an arena.
CLAUSE_Status CLAUSE_get_pid_v1(CLAUSE_Arena* arena, CLAUSE_Term term, uint64_t* number);
// Of a tuple, a proper list or a map.
CLAUSE_Status CLAUSE_get_size_v1(CLAUSE_Arena* arena, CLAUSE_Term term, size_t* size);

// The bytes and the text that these give last as long as the term. Text has a zero byte after it, so its
// `size` may be null.
CLAUSE_Status CLAUSE_get_binary_v1(CLAUSE_Arena* arena, CLAUSE_Term term, const void** bytes, size_t* size);
CLAUSE_Status CLAUSE_get_atom_v1(CLAUSE_Arena* arena, CLAUSE_Term term, const char** name, size_t* size);
CLAUSE_Status CLAUSE_get_string_v1(CLAUSE_Arena* arena, CLAUSE_Term term, const char** text, size_t* size);
CLAUSE_Status CLAUSE_get_integer_v1(CLAUSE_Arena* arena, CLAUSE_Term term, int base, const char** digits,
                                    size_t* size);
// Any term on one line, much as ~0tp writes it. Null if it is no term of this arena.
const char* CLAUSE_print_v1(CLAUSE_Arena* arena, CLAUSE_Term term);

// `index` counts from 0.
CLAUSE_Term CLAUSE_element_v1(CLAUSE_Arena* arena, CLAUSE_Term tuple, size_t index);
CLAUSE_Term CLAUSE_head_v1(CLAUSE_Arena* arena, CLAUSE_Term list);
CLAUSE_Term CLAUSE_tail_v1(CLAUSE_Arena* arena, CLAUSE_Term list);
CLAUSE_Term CLAUSE_map_get_v1(CLAUSE_Arena* arena, CLAUSE_Term map, CLAUSE_Term key);
// A list of {Key, Value}, in the order of the keys.
CLAUSE_Term CLAUSE_map_to_list_v1(CLAUSE_Arena* arena, CLAUSE_Term map);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)

#endif
