"""clause-jit as its users meet it: options, exit statuses, messages, and where it finds modules."""
import re

from harness import ROOT, CommandTest


class Usage(CommandTest):
    def test_help_names_the_options(self):
        done = self.clause("--help")
        for word in ["check", "-e", "--path", "-I", "-D", "--tier", "--version"]:
            self.assertIn(word, done.stdout)

    def test_version_is_the_projects(self):
        version = re.search(r"project\(Clause VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
        self.assertIn(version, self.clause("--version").stdout)

    def test_no_arguments(self):
        self.assertIn("FILE", self.complaint(status=2))

    def test_unknown_option(self):
        self.assertIn("--bogus", self.complaint("--bogus", self.printer("app.erl", "ok"), status=2))

    def test_wrong_option_value(self):
        self.assertIn("--tier", self.complaint("--tier", "fastest", self.printer("app.erl", "ok"), status=2))

    def test_missing_option_value(self):
        self.assertIn("--path", self.complaint("--path", status=2))

    def test_check_needs_a_path(self):
        self.assertIn("PATH", self.complaint("check", status=2))


class BadFile(CommandTest):
    def assert_one_message(self, name, pattern):
        message = self.complaint(name, status=127)
        # Indented lines show the source.
        self.assertEqual(len(re.findall(r"(?m)^\S", message)), 1, message)
        self.assertIn(name, message)
        self.assertRegex(message, pattern)

    def test_missing(self):
        self.assert_one_message("absent.erl", r"(?i)no such file|not exist|not found")

    def test_folder(self):
        (self.folder / "sources").mkdir()
        self.assert_one_message("sources", r"folder|directory")

    def test_binary_file(self):
        self.assert_one_message(self.write("photo.png", b"\x89PNG\r\n" + bytes(range(256)) * 9), "Erlang")

    def test_prose(self):
        self.assert_one_message(self.write("notes.txt", "Buy milk. Call home.\nIt's late.\n"), "Erlang")

    def test_no_main(self):
        self.assert_one_message(self.module("app.erl", "start() -> ok.", export="start/0"), "main/1")

    def test_main_of_another_arity(self):
        self.assert_one_message(self.module("app.erl", "main() -> ok.", export="main/0"), "main/1")

    def test_every_compile_error_is_shown_with_its_source_line(self):
        app = self.module("app.erl", "main(_) -> First, other().", "other() -> Second.")
        self.assertRegex(self.complaint(app, status=127),
                         r"(?s)^app\.erl:3:12:.*main\(_\) -> First.*\napp\.erl:4:12:.*other\(\) -> Second")


class Running(CommandTest):
    def test_all_after_the_file_belongs_to_the_program(self):
        arguments = ["--help", "-e", "two words", "", "--", "check", "--tier", "-DX"]
        self.assert_prints('["--help","-e","two words",[],"--","check","--tier","-DX"]\n',
                           self.printer("app.erl", "Args"), *arguments)

    def test_arguments_are_unicode(self):
        self.assert_prints("[[955,120]]\n", self.printer("app.erl", "Args"), "λx")

    def test_escript_under_any_name(self):
        script = self.write("my tool", '#!/usr/bin/env escript\nmain([A]) -> io:format("~s~n", [A]).\n')
        self.assert_prints("hello\n", script, "hello")

    def test_warnings_are_not_printed(self):
        self.assert_prints("ok\n", self.printer("app.erl", "ok", "unused(Variable) -> ok."))

    def test_halt_sets_the_status_and_keeps_the_output(self):
        app = self.module("app.erl", 'main([N]) -> io:format("bye"), halt(list_to_integer(N)), error(no).')
        for status in [0, 3, 255]:
            self.assert_prints("bye", app, str(status), status=status)

    def test_normal_exit_is_success(self):
        self.assert_prints("", self.module("app.erl", "main(_) -> exit(normal)."))

    def test_crash_shows_class_reason_and_stack(self):
        app = self.module("app.erl",
                          "main(Args) ->",
                          "    [lists:map(fun inner/1, [Args])].",
                          "inner([]) -> error({out_of, cheese});",
                          "inner(Args) -> Args.")
        message = self.complaint(app, status=127)
        self.assertRegex(message, r"(?s)error.*\{out_of, ?cheese\}")
        self.assertRegex(message, r"app:inner/1.*app\.erl\D+5\b(?s:.*)"
                                  r"lists:map.*lists\.erl\D+\d+(?s:.*)"
                                  r"app:main/1.*app\.erl\D+4\b")

    def test_crash_names_each_class(self):
        for name in ["exit", "throw"]:
            app = self.module("app.erl", f"main(_) -> {name}(the_reason).")
            self.assertRegex(self.complaint(app, status=127), rf"(?s){name}.*the_reason")

    def test_unsupported_builtin_is_named(self):
        app = self.module("app.erl", "main(_) -> erlang:trace(self(), true, [call]).")
        message = self.complaint(app, status=127)
        self.assertIn("erlang:trace/3", message)
        self.assertRegex(message, r"not support|unsupported")


class Expressions(CommandTest):
    def test_prints_the_last_value(self):
        self.assert_prints('{42,"hi",[2,4]}\n', "-e", 'X = 6 * 7, {X, "hi", [2 * N || N <- [1, 2]]}')

    def test_may_end_with_a_full_stop(self):
        self.assert_prints("55\n", "-e", "lists:sum(lists:seq(1, 10)).")

    def test_output_comes_before_the_value(self):
        self.assert_prints("first\nok\n", "-e", 'io:format("first~n")')

    def test_long_values_break_as_with_p(self):
        first, second = "a" * 50, "b" * 50
        self.assert_prints(f"[{first},\n {second}]\n", "-e", f"[{first}, {second}]")

    def test_compile_error(self):
        self.assertIn("Unbound", self.complaint("-e", "1 + Unbound", status=127))

    def test_crash(self):
        self.assertIn("badarith", self.complaint("-e", "1 / length([])", status=127))


class Check(CommandTest):
    def test_clean_file_is_not_run(self):
        self.assert_prints("", "check", self.printer("app.erl", "ran"))

    def test_needs_no_main(self):
        self.assert_prints("", "check", self.module("library.erl", "f() -> ok.", export="f/0"))

    def test_error(self):
        message = self.complaint("check", self.module("app.erl", "main(_) -> Missing."), status=1)
        self.assertRegex(message, r"(?s)^app\.erl:3:12:.*Missing.*main\(_\) -> Missing\.")

    def test_warning(self):
        message = self.complaint("check", self.module("app.erl", "main(Unused) -> ok."), status=0)
        self.assertRegex(message, r"(?i)^app\.erl:3:6: warning.*Unused")

    def test_folder_with_warnings(self):
        self.module("src/app.erl", "main(Unused) -> ok.")
        self.write("src/notes.txt", "Not Erlang.")
        self.assertRegex(self.complaint("check", "src", status=0), r"^src/app\.erl:3:6:")

    def test_errors_of_all_files_and_folders(self):
        broken = [self.module(name, "main(_) -> Missing.") for name in ["src/a.erl", "src/in/b.erl", "c.erl"]]
        self.printer("src/fine.erl", "ok")
        message = self.complaint("check", "src", "c.erl", status=1)
        self.assertCountEqual(re.findall(r"(?m)^(\S+):3:12:", message), broken)

    def test_missing_path(self):
        self.assertIn("absent.erl", self.complaint("check", "absent.erl", status=1))

    def test_takes_preprocessor_options(self):
        self.write("headers/a.hrl", "-define(A, 1).\n")
        app = self.printer("app.erl", "{?A, ?B}", '-include("a.hrl").')
        self.assert_prints("", "check", "-I", "headers", "-D", "B", app)


class Preprocessor(CommandTest):
    def test_include_folders_are_searched_in_order(self):
        self.write("one/a.hrl", "-define(A, one).\n")
        self.write("two/a.hrl", "-define(A, two).\n")
        self.write("two/b.hrl", "-define(B, two).\n")
        app = self.printer("app.erl", "{?A, ?B}", '-include("a.hrl").', '-include("b.hrl").')
        self.assert_prints("{one,two}\n", "-I", "one", "-Itwo", app)
        self.assertIn("a.hrl", self.complaint(app, status=127))

    def test_macros(self):
        app = self.printer("app.erl", "[?FLAG, ?SIZE, ?PAIR]")
        self.assert_prints('[true,12,{a,"b"}]\n', "-D", "FLAG", "-DSIZE=12", "-D", 'PAIR={a,"b"}', app)


class ModuleSearch(CommandTest):
    def provide(self, folder, module, function="origin"):
        self.module(f"{folder}/{module}.erl", f"{function}() -> '{folder}'.", export=f"{function}/0")

    def test_beside_the_file(self):
        self.provide("app", "helper")
        self.assert_prints("app\n", self.printer("app/app.erl", "helper:origin()"))

    def test_paths_in_order_and_before_the_files_folder(self):
        for folder in ["app", "one", "two"]:
            self.provide(folder, "helper")
        self.provide("two", "other")
        app = self.printer("app/app.erl", "{helper:origin(), other:origin()}")
        self.assert_prints("{one,two}\n", "--path", "one", "--path", "two", app)

    def test_path_serves_expressions(self):
        self.provide("one", "helper")
        self.assert_prints("one\n", "--path", "one", "-e", "helper:origin()")

    def test_path_comes_before_stdlib(self):
        self.provide("one", "queue", "new")
        self.assert_prints("one\n", "--path", "one", self.printer("app.erl", "queue:new()"))

    def test_stdlib_comes_before_the_files_folder(self):
        self.provide("app", "queue", "new")
        self.assert_prints("{[],[]}\n", self.printer("app/app.erl", "queue:new()"))

    def test_other_applications_come_after_the_files_folder(self):
        app = self.printer("app/app.erl", "erl_syntax:nil()")
        self.assertRegex(self.clause(app).stdout, r"^\{tree,nil,")
        self.provide("app", "erl_syntax", "nil")
        self.assert_prints("app\n", app)

    def test_working_folder_is_never_searched(self):
        self.provide(".", "helper")
        app = self.printer("app/app.erl", "helper:origin()")
        self.assertRegex(self.complaint(app, status=127), r"(?s)undef.*helper")
        self.assertRegex(self.complaint("-e", "helper:origin()", status=127), r"(?s)undef.*helper")


class RunScript(CommandTest):
    def test_runs_from_any_folder_and_leaves_the_output_to_the_program(self):
        app = self.module("my app/app.erl", 'main(Args) -> io:format("~p~n", [Args]), halt(3).')
        done = self.clause(app, "two words", "", program=ROOT / "tools" / "run", status=3, timeout=None)
        self.assertEqual(done.stdout, '["two words",[]]\n')
