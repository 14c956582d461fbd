// The macros that are defined, and their expansion. What fails here throws FormError.
#pragma once

#include <optional>

#include "jit/syntax/scan/token.h"
#include "jit/syntax/unit.h"

namespace clause::syntax {

// An atom and a variable that are spelt alike name the same macro. Nothing for any other token.
std::optional<std::string_view> macro_name(const Unit& unit, const Token& token);

class Macros {
 public:
  // A definition without parentheses has no parameter list, which is not the same as an empty one.
  using Parameters = std::optional<std::vector<ast::VariableId>>;

  explicit Macros(Unit& unit);

  // `name` outlives this.
  void define(std::string_view name, ast::Location location, const Parameters& parameters, Tokens body);
  void undefine(std::string_view name);
  bool is_defined(std::string_view name) const;

  void set_module(Term name);
  void update_features();

  // Valid until the next call.
  Tokens expand(Tokens form);

 private:
  using Arity = std::optional<std::size_t>;

  enum class Kind : std::uint8_t { kUser, kPredefined, kFile, kLine, kFunctionName, kFunctionArity };

  struct Use {
    std::string_view name;
    Arity arity;
  };

  struct Definition {
    Arity arity;
    boost::unordered_flat_map<ast::VariableId, std::size_t> parameter_index;
    std::vector<Token> body;
    std::vector<Use> uses;
    // For the search for cycles: the last search that entered it, and when it was last found free of them.
    std::uint64_t searched_in = 0;
    std::uint64_t acyclic_in_generation = 0;
  };

  struct Macro {
    Kind kind = Kind::kUser;
    std::vector<Definition> definitions;

    Definition* find(Arity arity);
  };

  // macros.cpp
  void predefine(std::string_view name, Token value);
  void define_feature_test(std::string_view name, Features features);
  std::vector<Use> uses_in(Tokens body);
  void search_for_cycle(Definition& definition, std::string_view name, ast::Location location,
                        std::size_t depth);
  Token string_token(std::string_view text, ast::Location location);
  void spend(std::size_t steps, ast::Location location);

  // expansion.cpp
  Tokens upcoming() const;
  void expand_use(const Token& name);
  void expand_definition(Macro& macro, std::string_view name, ast::Location location);
  void substitute(const Definition& definition, std::span<const Tokens> arguments, ast::Location use);
  Token stringify(Tokens argument, ast::Location location);
  void push_front(Tokens tokens);
  void fill_in_function();

  Unit& unit_;
  boost::unordered_flat_map<std::string_view, Macro> macros_;
  std::uint64_t generation_ = 1;  // changes with the set of definitions
  std::uint64_t search_count_ = 0;
  std::size_t steps_ = 0;

  // The tokens yet to be read are the end of `pending_`, from `next_` on, so that an expansion can be
  // put before them in time proportional to its own size.
  std::vector<Token> pending_;
  std::size_t next_ = 0;
  // A macro without parameters is expanded by itself: no use inside it reads arguments from beyond
  // its end. Each entry is the number of tokens pending after such an end.
  std::vector<std::size_t> barriers_;
  std::vector<Token> substituted_;
  std::vector<Token> output_;
  std::size_t size_limit_ = 0;
};

}  // namespace clause::syntax
