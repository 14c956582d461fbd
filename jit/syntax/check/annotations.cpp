#include "jit/syntax/check/annotations.h"

#include "jit/syntax/check/terms.h"
#include "jit/syntax/text.h"
#include "rt/term/construct.h"

namespace clause::syntax {
namespace {

constexpr Term kAny = "_"_atom;

bool is_dialyzer_option(Term option) {
  static constexpr auto kOptions = std::to_array<std::string_view>({"error_handling",
                                                                    "extra_return",
                                                                    "missing_return",
                                                                    "no_behaviours",
                                                                    "no_contracts",
                                                                    "no_extra_return",
                                                                    "no_fail_call",
                                                                    "no_fun_app",
                                                                    "no_improper_lists",
                                                                    "no_match",
                                                                    "no_missing_calls",
                                                                    "no_missing_return",
                                                                    "no_opaque",
                                                                    "no_opaque_union",
                                                                    "no_return",
                                                                    "no_undefined_callbacks",
                                                                    "no_underspecs",
                                                                    "no_unknown",
                                                                    "no_unused",
                                                                    "opaque_union",
                                                                    "overlapping_contract",
                                                                    "overspecs",
                                                                    "race_conditions",
                                                                    "specdiffs",
                                                                    "underspecs",
                                                                    "unknown",
                                                                    "unmatched_returns"});
  return option.is_atom() && std::ranges::binary_search(kOptions, atom_name(option));
}

// The third element in -deprecated, -unsafe and -removed.
bool is_remark(Term attribute, Term remark) {
  if (attribute == "unsafe"_atom && remark == "possibly"_atom) return true;
  if (attribute == "deprecated"_atom &&
      (remark == "next_version"_atom || remark == "next_major_release"_atom || remark == "eventually"_atom))
    return true;
  while (remark.is_cons() && remark.head().is_integer()) remark = remark.tail();
  return remark.is_nil();
}

class AnnotationChecker {
 public:
  AnnotationChecker(Unit& unit, Definitions& definitions) : unit_(unit), definitions_(definitions) {}

  void check(const AttributeForm& form) {
    switch (form.name.word()) {
      case "deprecated"_atom.word():
      case "unsafe"_atom.word():
      case "removed"_atom.word():
        for (const Term entry : flatten(form.value)) check_status(form, entry);
        return;
      case "dialyzer"_atom.word():
        for (const Term entry : flatten(form.value)) check_dialyzer(form, entry);
        return;
      case "nifs"_atom.word(): return check_nifs(form);
      default: return;
    }
  }

 private:
  void reject(const AttributeForm& form, Term entry) {
    unit_.reporter.error(form.location, "bad attribute: -{} cannot take {}", show(form.name),
                         entry.is_none() ? "a fun" : show(entry));
  }

  // Either may be '_'.
  bool is_exported(Term name, Term arity) {
    if (exports_.empty()) {
      for (const auto [each_name, each_arity] : unit_.module.exports)
        exports_.insert({{each_name, Term::small(each_arity)}, {each_name, kAny}, {kAny, kAny}});
    }
    return exports_.contains({name, arity});
  }

  // module, {Name, Arity} or {Name, Arity, Remark}
  void check_status(const AttributeForm& form, Term entry) {
    Term name = kAny;
    Term arity = kAny;
    if (entry != "module"_atom) {
      if (!is_tuple_of_size(entry, 2) &&
          !(is_tuple_of_size(entry, 3) && is_remark(form.name, entry.as_tuple()[2])))
        return reject(form, entry);
      name = entry.as_tuple()[0];
      arity = entry.as_tuple()[1];
      if (!name.is_atom() || (arity != kAny && (!arity.is_small() || arity.as_small() < 0)))
        return reject(form, entry);
    }
    const bool is_removed = form.name == "removed"_atom;
    if (is_exported(name, arity) != is_removed || (!is_removed && name == kAny && arity == kAny)) return;
    unit_.reporter.error(form.location, "{} function {}/{} is {}", show(form.name), show(name), show(arity),
                         is_removed ? "still exported" : "undefined or not exported");
  }

  // Option, or {Options, Functions}
  void check_dialyzer(const AttributeForm& form, Term entry) {
    if (!is_tuple_of_size(entry, 2)) {
      if (!is_dialyzer_option(entry)) reject(form, entry);
      return;
    }
    for (const Term option : flatten(entry.as_tuple()[0])) {
      if (option != "nowarn_function"_atom && !is_dialyzer_option(option)) return reject(form, option);
    }
    for (const Term function : flatten(entry.as_tuple()[1])) {
      const std::optional<ast::NameArity> name = to_name_arity(function);
      if (!name) return reject(form, function);
      definitions_.require_function(*name, form.location);
    }
  }

  void check_nifs(const AttributeForm& form) {
    const auto names = to_name_arities(form.value);
    if (!names) return reject(form, form.value);
    for (const ast::NameArity name : *names) definitions_.require_function(name, form.location, "NIF");
  }

  Unit& unit_;
  Definitions& definitions_;
  boost::unordered_flat_set<std::pair<Term, Term>> exports_;  // filled in when first needed
};

}  // namespace

void check_annotations(Unit& unit, Definitions& definitions, std::span<const Form> forms) {
  AnnotationChecker checker(unit, definitions);
  for (const Form& form : forms) {
    if (const auto* const attribute = std::get_if<AttributeForm>(&form)) checker.check(*attribute);
  }
}

}  // namespace clause::syntax
