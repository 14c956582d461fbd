// A C program that keeps its pricing rules in Erlang.
//
//   cc cart.c -o cart -lclause && ./cart cart.erl
#include <clause.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(CLAUSE_Status status) {
  if (status == CLAUSE_OK) return;
  fprintf(stderr, "cart: %s\n", CLAUSE_status_text_v1(status));
  exit(EXIT_FAILURE);
}

// #{name => Name, cents => Cents, count => Count}
static CLAUSE_Term make_item(CLAUSE_Arena* arena, const char* name, int64_t cents, int64_t count) {
  const CLAUSE_Term keys[] = {CLAUSE_make_atom_v1(arena, "name"), CLAUSE_make_atom_v1(arena, "cents"),
                              CLAUSE_make_atom_v1(arena, "count")};
  const CLAUSE_Term values[] = {CLAUSE_make_binary_v1(arena, name, strlen(name)),
                                CLAUSE_make_int64_v1(arena, cents), CLAUSE_make_int64_v1(arena, count)};
  return CLAUSE_make_map_v1(arena, keys, values, 3);
}

static void check_out(CLAUSE_Arena* arena, int64_t pears) {
  const CLAUSE_Term items[] = {make_item(arena, "bread", 250, 1), make_item(arena, "pears", 60, pears)};
  const CLAUSE_Term cart = CLAUSE_make_list_v1(arena, items, 2);

  CLAUSE_Outcome outcome;
  const CLAUSE_Status status = CLAUSE_invoke_v1(arena, "cart", "total", &cart, 1, &outcome);
  if (status == CLAUSE_RAISED) {
    printf("refused: %s\n", CLAUSE_print_v1(arena, outcome.value));
  } else {
    int64_t cents = 0;
    require(status);
    require(CLAUSE_get_int64_v1(arena, CLAUSE_element_v1(arena, outcome.value, 1), &cents));
    require(CLAUSE_invoke_v1(arena, "cart", "receipt", &cart, 1, NULL));
    printf("total    %5" PRId64 "\n", cents);
  }
  CLAUSE_clear_arena_v1(arena);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: cart cart.erl\n");
    return 2;
  }
  const CLAUSE_Options options = {.size = sizeof options, .schedulers = 2};
  CLAUSE_Runtime* runtime = NULL;
  require(CLAUSE_create_runtime_v1(&options, &runtime));
  require(CLAUSE_load_file_v1(runtime, argv[1], NULL, NULL));

  CLAUSE_Arena* arena = CLAUSE_create_arena_v1(runtime);
  check_out(arena, 7);
  check_out(arena, -1);

  // An invocation never waits. What needs other processes is run as a program.
  const CLAUSE_Status status = CLAUSE_invoke_v1(arena, "cart", "await_payment", NULL, 0, NULL);
  printf("await_payment: %s\n", CLAUSE_status_text_v1(status));
  const char* const customers[] = {"first", "second"};
  int exit_status = 0;
  require(CLAUSE_main_v1(runtime, "cart", customers, 2, &exit_status));

  CLAUSE_destroy_arena_v1(arena);
  CLAUSE_destroy_runtime_v1(runtime);
  return exit_status;
}
