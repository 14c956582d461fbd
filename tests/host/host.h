// A runtime and an arena, as a host has them.
#pragma once

#include <clause.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

class Host {
 public:
  explicit Host(CLAUSE_Options options = {}) {
    options.size = sizeof options;
    if (options.cache_folder == nullptr) options.cache_folder = "";  // never the user's own
    EXPECT_EQ(CLAUSE_create_runtime_v1(&options, &runtime), CLAUSE_OK);
    arena = CLAUSE_create_arena_v1(runtime);
  }
  // With a module m, which exports all of these forms.
  explicit Host(const std::string& forms, CLAUSE_Options options = {}) : Host(options) {
    EXPECT_EQ(load("m.erl", "-module(m). -compile([export_all, nowarn_export_all]).\n" + forms), CLAUSE_OK);
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() {
    CLAUSE_destroy_arena_v1(arena);
    CLAUSE_destroy_runtime_v1(runtime);
  }

  CLAUSE_Status load(const char* file, const std::string& text, CLAUSE_DiagnosticHandler* handler = nullptr,
                     void* context = nullptr) const {
    return CLAUSE_load_text_v1(runtime, file, text.data(), text.size(), handler, context);
  }

  CLAUSE_Status invoke(const char* function, const std::vector<CLAUSE_Term>& arguments = {}) {
    return CLAUSE_invoke_v1(arena, "m", function, arguments.data(), arguments.size(), &outcome);
  }

  // The result of m:function, which must return.
  CLAUSE_Term call(const char* function, const std::vector<CLAUSE_Term>& arguments = {}) {
    EXPECT_EQ(invoke(function, arguments), CLAUSE_OK) << function << ": " << print(outcome.value);
    return outcome.value;
  }

  // The exit status of m:main.
  int run(const std::vector<const char*>& arguments = {}) const {
    int exit_status = -1;
    EXPECT_EQ(CLAUSE_main_v1(runtime, "m", arguments.data(), arguments.size(), &exit_status), CLAUSE_OK);
    return exit_status;
  }

  CLAUSE_Term integer(int64_t value) const { return CLAUSE_make_int64_v1(arena, value); }
  CLAUSE_Term atom(const char* name) const { return CLAUSE_make_atom_v1(arena, name); }

  std::string print(CLAUSE_Term term) const {
    const char* const text = CLAUSE_print_v1(arena, term);
    return text == nullptr ? "no term" : text;
  }

  CLAUSE_Runtime* runtime = nullptr;
  CLAUSE_Arena* arena = nullptr;
  CLAUSE_Outcome outcome{};
};
