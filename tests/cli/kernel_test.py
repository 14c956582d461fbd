"""The kernel's servers start only when needed, and what was logged is written however a program ends."""
import re

from harness import CommandTest

LOG = """log() ->
    Formatter = {logger_formatter, #{template => [msg, "\\n"]}},
    logger:set_handler_config(default, formatter, Formatter),
    Self = self(),
    spawn(fun() -> Self ! file:open("device.log", [write]), timer:sleep(infinity) end),
    Device = receive {ok, Opened} -> Opened end,
    [ok = logger:add_handler(Id, Module, #{config => Config, formatter => Formatter})
     || {Id, Module, Config} <- [{file, logger_std_h, #{file => "file.log"}},
                                 {device, logger_std_h, #{type => {device, Device}}},
                                 {disk, logger_disk_log_h, #{file => "disk.log"}}]],
    [logger:error("~w", [N]) || N <- lists:seq(1, 100)]."""


class Ending(CommandTest):
    def test_each_end_writes_what_was_logged(self):
        expected = "".join(f"{n}\n" for n in range(1, 101))
        endings = {"ok": 0, "halt(3)": 3, 'halt("slogan")': 1, "error(broken)": 127,
                   "exit(self(), kill)": 127, "init:stop(4)": 4, "init:stop(), timer:sleep(infinity)": 0,
                   "spawn(fun() -> halt(5) end), timer:sleep(infinity)": 5}
        for ending, status in endings.items():
            for schedulers in "1", "4":
                with self.subTest(ending=ending, schedulers=schedulers):
                    app = self.module("app.erl", f"main(_) -> log(), {ending}.", LOG)
                    done = self.clause("--schedulers", schedulers, app, status=status)
                    self.assertEqual(done.stdout, expected)
                    for name in "file.log", "device.log", "disk.log.1":
                        self.assertEqual((self.folder / name).read_text(), expected, name)
                    for log in self.folder.glob("*.log*"):
                        log.unlink()

    def test_the_program_does_not_run_on_while_the_log_is_written(self):
        app = self.module("app.erl", 'main(_) -> logger:error("last"), erlang:yield(),',
                          'spawn(fun() -> io:format("too late~n") end).')
        self.assertRegex(self.clause("--schedulers", "1", app).stdout, r"^=ERROR REPORT.*\nlast\n$")

    def test_a_plain_crash_goes_to_standard_error_alone(self):
        app = self.module("app.erl", "main(_) -> logger:set_primary_config(level, all),",
                          "{_, Monitor} = spawn_monitor(fun() -> error(boom) end),",
                          "receive {'DOWN', Monitor, _, _, _} -> ok end.")
        self.assertEqual(len(re.findall("Error in process", self.complaint(app, status=0))), 1)


class Starting(CommandTest):
    def names_after(self, expression, *lines):
        servers = "[logger, application_controller, kernel_sup, global_name_server, rex, init]"
        started = f"[Name || Name <- {servers}, lists:member(Name, registered())]"
        app = self.printer("app.erl", f"begin {expression}, {started} end", *lines)
        return self.clause(app).stdout.splitlines()[-1]

    def test_only_what_is_used_starts(self):
        uses = {'logger:info("below the level")': "[]",
                "{ok, _} = pg:start_link(), {ok, _} = gen_tcp:listen(0, [{ip, loopback}])": "[]",
                "{ok, _} = supervisor:start_link(app, [])": "[]",
                "logger:set_primary_config(level, none)": "[logger]",
                "timer:send_interval(1000, tick), timer:apply_after(1000, erlang, self, [])": "[kernel_sup]"}
        supervisor = ("-export([init/1]).",
                      "init([]) -> {ok, {#{}, [#{id => events, start => {gen_event, start_link, []}}]}}.")
        for use, started in uses.items():
            with self.subTest(use=use):
                self.assertEqual(self.names_after(use, *supervisor), started)

    def test_settings_are_the_same_before_the_controller_starts(self):
        app = self.module("app.erl", 'main(_) ->',
                          '{ok, [{_, _, Keys}]} = file:consult(code:where_is_file("kernel.app")),',
                          "[{ok, Value} = application:get_env(kernel, Key)",
                          " || {Key, Value} <- proplists:get_value(env, Keys)],",
                          'io:format("~w~n", [lists:member(application_controller, registered())]).')
        self.assert_prints("false\n", app)
