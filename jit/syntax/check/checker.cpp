// The order of the forms, and the attributes that shape the module.
#include "jit/syntax/check/checker.h"

#include "jit/syntax/check/annotations.h"
#include "jit/syntax/check/code_checker.h"
#include "jit/syntax/check/eunit.h"
#include "jit/syntax/check/terms.h"
#include "jit/syntax/check/type_checker.h"
#include "jit/syntax/guards.h"
#include "jit/syntax/text.h"
#include "rt/term/number.h"

namespace clause::syntax {
namespace {

bool is_one_of(Term name, std::initializer_list<Term> names) {
  return std::ranges::find(names, name) != names.end();
}

bool may_follow_functions(Term attribute) {
  return is_one_of(attribute, {"compile"_atom, "dialyzer"_atom, "doc"_atom, "moduledoc"_atom,
                               "import_record"_atom, "spec"_atom});
}

// Whether module_info(attributes) has it.
bool is_kept(Term attribute) {
  return !is_one_of(
      attribute, {"compile"_atom, "doc"_atom, "export"_atom, "export_record"_atom, "export_type"_atom,
                  "import"_atom, "module"_atom, "moduledoc"_atom, "nifs"_atom, "on_load"_atom, "opaque"_atom,
                  "optional_callbacks"_atom, "type"_atom});
}

ast::Location location_of(const Form& form) {
  return std::visit(
      [](const auto& each) {
        if constexpr (requires { each.location; }) {
          return each.location;
        } else {
          return each.declaration.location;
        }
      },
      form);
}

class ModuleChecker {
 public:
  ModuleChecker(Unit& unit, std::span<const Form> forms)
      : unit_(unit),
        module_(unit.module),
        reporter_(unit.reporter),
        forms_(forms),
        options_(unit, forms),
        definitions_(unit, options_, forms),
        code_(unit, options_, definitions_),
        types_(unit, options_, definitions_) {}

  void run(ast::Location end) {
    name_module(end);
    for (const Form& form : forms_) std::visit([this](const auto& each) { check(each); }, form);
    add_implied_exports();
    for (const AttributeForm* form : record_exports_) export_records(*form);
    for (const CompileOptions::Listed& entry : options_.listed) check_listed(entry);
    check_annotations(unit_, definitions_, forms_);
    types_.finish();
    definitions_.report_unused();
    if (options_.exports_tests_at) add_eunit_runner(*options_.exports_tests_at);
  }

 private:
  void name_module(ast::Location end) {
    const auto first = std::ranges::find_if(forms_, [](const Form& form) {
      return !std::holds_alternative<AttributeForm>(form) ||
             std::get<AttributeForm>(form).name != "compile"_atom;
    });
    const auto* const attribute = first != forms_.end() ? std::get_if<AttributeForm>(&*first) : nullptr;
    if (attribute == nullptr || attribute->name != "module"_atom) {
      module_.name = unit_.script_name;
      if (module_.name.is_none())
        reporter_.error(first != forms_.end() ? location_of(*first) : end,
                        "no module definition: -module(name) must come first");
      return;
    }
    module_attribute_ = attribute;
    module_.name = attribute->value;
    check_module_name(unit_, module_.name, attribute->location);
    const std::filesystem::path file = module_.files.front();
    if (unit_.script_name.is_none() && file.stem() != atom_name(module_.name))
      reporter_.error(attribute->location, "module {} does not match its file's name, {}", show(module_.name),
                      file.filename().string());
  }

  bool is_in_order(Term attribute, ast::Location location) {
    if (!has_seen_function_ || may_follow_functions(attribute)) return true;
    reporter_.error(location, "attribute -{} must come before the first function", show(attribute));
    return false;
  }

  void check(const ast::Function& function) {
    has_seen_function_ = true;
    pending_doc_.reset();
    code_.check_function(function);
  }

  void check(const TypeForm& form) {
    pending_doc_.reset();
    types_.check_definition(form);
  }

  void check(const SpecForm& form) {
    if (!is_in_order(form.attribute, form.location)) return;
    if (form.attribute == "callback"_atom) pending_doc_.reset();
    types_.check_spec(form);
  }

  void check(const RecordForm& form) {
    ast::RecordDeclaration record = form.declaration;
    if (!is_new_record(record.name, record.location)) return;
    std::vector<ast::FieldDeclaration> fields;
    for (ast::FieldDeclaration field : record.fields) {
      if (!definitions_.add_field(record.name, field.name)) {
        reporter_.error(field.location, "field {} is already defined in record {}", show(field.name),
                        show(record.name));
        continue;
      }
      if (field.initial != nullptr) {
        code_.check_default(record, field);
        field.is_guard_safe = is_guard_expression(module_, *field.initial);
      }
      fields.push_back(field);
    }
    record.fields = copy_all_to<ast::FieldDeclaration>(module_.arena, fields);
    module_.records.emplace(record.name, record);
    types_.check_fields(form.field_types);
  }

  bool is_new_record(Term name, ast::Location location) {
    if (module_.records.contains(name)) {
      reporter_.error(location, "record {} is already defined", show(name));
    } else if (const auto import = module_.imported_records.find(name);
               import != module_.imported_records.end()) {
      reporter_.error(location, "record {} is already imported from {}", show(name), show(import->second));
    } else {
      return true;
    }
    return false;
  }

  void check(const AttributeForm& form) {
    if (!is_in_order(form.name, form.location)) return;
    if (is_kept(form.name) && !form.value.is_none())
      module_.attributes.push_back(
          {form.name, form.value.is_list() ? form.value : list_of(module_.heap, form.value)});
    switch (form.name.word()) {
      case "module"_atom.word():
        if (&form != module_attribute_ && !module_.name.is_none())
          reporter_.error(form.location, "-module must be the first form, and there can be only one");
        return;
      case "export"_atom.word(): return export_functions(form);
      case "export_record"_atom.word(): return record_exports_.push_back(&form);
      case "export_type"_atom.word(): return types_.export_types(form);
      case "import"_atom.word():
      case "import_record"_atom.word(): return import(form);
      case "optional_callbacks"_atom.word(): return types_.add_optional_callbacks(form);
      case "on_load"_atom.word(): return set_on_load(form);
      case "behaviour"_atom.word():
      case "behavior"_atom.word(): return check_module_name(unit_, form.value, form.location);
      case "doc"_atom.word(): return document(form, pending_doc_);
      case "moduledoc"_atom.word(): return document(form, module_doc_);
      default: return;
    }
  }

  // False if it is already exported.
  bool add_export(ast::NameArity name) {
    if (is_module_info(name) || !exported_.insert(name).second) return false;
    module_.exports.push_back(name);
    return true;
  }

  void export_functions(const AttributeForm& form) {
    for (const ast::NameArity name : to_name_arities(form.value).value_or(std::vector<ast::NameArity>())) {
      if (!add_export(name)) reporter_.warning(form.location, "function {} is already exported", show(name));
      if (!is_module_info(name)) definitions_.use_function(name, form.location, "exported function");
    }
  }

  void add_implied_exports() {
    for (const ast::Function& function : module_.functions) {
      const ast::NameArity name = function.name;
      const bool is_main = !unit_.script_name.is_none() && name == ast::NameArity{"main"_atom, 1};
      if (!is_main && !options_.exports_all && !(options_.exports_tests_at && is_eunit_entry(name))) continue;
      add_export(name);
      definitions_.use_function(name, function.location);
    }
  }

  void add_eunit_runner(ast::Location location) {
    const ast::Function runner = make_eunit_runner(module_, location);
    if (!module_.function_index.emplace(runner.name, module_.functions.size()).second) return;
    module_.functions.push_back(runner);
    add_export(runner.name);
  }

  void export_records(const AttributeForm& form) {
    Term rest = form.value;
    for (; rest.is_cons() && rest.head().is_atom(); rest = rest.tail()) {
      const Term name = rest.head();
      const auto found = module_.records.find(name);
      if (found != module_.records.end()) definitions_.use_record({Term::none(), name}, form.location);
      if (found == module_.records.end()) {
        reporter_.error(form.location, "exported native record {} is undefined", show(name));
      } else if (!found->second.is_native) {
        reporter_.error(form.location, "record {} is a tuple record, and only native records can be exported",
                        show(name));
      } else {
        found->second.is_exported = true;
      }
    }
    if (!rest.is_nil()) reporter_.error(form.location, "bad attribute: write -export_record([name])");
  }

  // One attribute may name the same thing twice.
  void import(const AttributeForm& form) {
    const Term owner = form.value.as_tuple()[0];
    check_module_name(unit_, owner, form.location);
    std::vector<Term> members = flatten(form.value.as_tuple()[1]);
    std::erase_if(members, [&](Term member) {
      const std::optional<ast::NameArity> function = to_name_arity(member);
      if (!function) return !is_new_record(member, form.location);
      const auto earlier = module_.imports.find(*function);
      if (earlier == module_.imports.end()) return false;
      reporter_.error(form.location, "function {} is already imported from {}", show(*function),
                      show(earlier->second));
      return true;
    });
    for (const Term member : members) {
      if (const std::optional<ast::NameArity> function = to_name_arity(member)) {
        definitions_.add_import(owner, *function, form.location);
      } else {
        module_.imported_records.emplace(member, owner);
      }
    }
  }

  void set_on_load(const AttributeForm& form) {
    const std::optional<ast::NameArity> name = to_name_arity(form.value);
    if (!name) return reporter_.error(form.location, "bad attribute: write -on_load(name/0)");
    if (!module_.on_load.name.is_none())
      return reporter_.error(form.location, "a module can have only one -on_load");
    module_.on_load = *name;
    if (name->arity != 0)
      return reporter_.error(form.location, "the on_load function {} must have arity 0", show(*name));
    definitions_.use_function(*name, form.location, "the on_load function");
  }

  void document(const AttributeForm& form, std::optional<ast::Location>& earlier) {
    if (form.value != "true"_atom) return;
    if (earlier)
      return reporter_.error(form.location, "the -{} on line {} already gives this text", show(form.name),
                             earlier->line);
    earlier = form.location;
  }

  void check_listed(const CompileOptions::Listed& entry) {
    const auto [location, option, member] = entry;
    if (option == "nowarn_unused_record"_atom && member.is_atom())
      definitions_.use_record({Term::none(), member}, location);
    if (!is_one_of(option, {"inline"_atom, "nowarn_unused_function"_atom, "nowarn_bif_clash"_atom})) return;
    const std::optional<ast::NameArity> name = to_name_arity(member);
    if (!name)
      return reporter_.error(location, "the option {} takes name/arity, not {}", show(option), show(member));
    if (module_.imports.contains(*name) || !definitions_.require_function(*name, location)) return;
    if (option == "inline"_atom) module_.inlined.push_back(*name);
    if (option == "nowarn_unused_function"_atom) definitions_.excuse_function(*name);
  }

  Unit& unit_;
  ast::Module& module_;
  Reporter& reporter_;
  std::span<const Form> forms_;
  const CompileOptions options_;
  Definitions definitions_;
  CodeChecker code_;
  TypeChecker types_;

  const AttributeForm* module_attribute_ = nullptr;
  bool has_seen_function_ = false;
  std::optional<ast::Location> module_doc_;
  std::optional<ast::Location> pending_doc_;  // until the function, type or callback that it is for
  boost::unordered_flat_set<ast::NameArity> exported_;
  std::vector<const AttributeForm*> record_exports_;
};

}  // namespace

void check_module(Unit& unit, std::span<const Form> forms, ast::Location end,
                  std::span<const std::uint8_t> digest) {
  ModuleChecker(unit, forms).run(end);
  ast::Module& module = unit.module;
  if (std::ranges::find(module.attributes, "vsn"_atom, &ast::Attribute::name) != module.attributes.end())
    return;
  const Term version = integer_from_bytes(module.heap, digest, std::endian::big);
  module.attributes.insert(module.attributes.begin(), {"vsn"_atom, list_of(module.heap, version)});
}

}  // namespace clause::syntax
