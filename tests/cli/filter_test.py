"""clause-jit among other Unix programs: pipes, terminals, full disks and few descriptors."""
import os
import pty
import signal
import subprocess

from harness import CLAUSE, CommandTest

COPY = 'copy() -> case io:get_line("") of eof -> ok; Line -> io:put_chars(Line), copy() end.'


class Filter(CommandTest):
    def shell(self, script, *lines, status=0, data=b""):
        """Runs a script in which "$@" runs a module of these lines."""
        app = self.module("app.erl", *lines)
        done = subprocess.run(["bash", "-c", script, "bash", CLAUSE, app], cwd=self.folder, input=data,
                              capture_output=True, timeout=60)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def start(self, *lines, **streams):
        program = self.enterContext(
            subprocess.Popen([CLAUSE, self.module("app.erl", *lines)], cwd=self.folder, **streams))
        self.addCleanup(program.kill)
        return program

    def test_input_is_untouched_until_it_is_read(self):
        done = self.shell('"$@"; cat', 'main(_) -> io:format("~s", [os:cmd("cat; echo a")]).', data=b"b\n")
        self.assertEqual(done.stdout, b"a\nb\n")

    def test_lines_and_characters_may_cross_reads(self):
        text = ("å€" * 50_000 + "\n") * 3 + "no newline"
        self.assertEqual(self.shell('"$@"', "main(_) -> copy().", COPY, data=text.encode()).stdout,
                         text.encode())
        count = 'main(_) -> io:format("~w", [[length(io:get_chars("", 70001)) || _ <- [1, 2, 3, 4, 5]]]).'
        self.assertEqual(self.shell('"$@"', count, data=text.encode()).stdout,
                         b"[70001,70001,70001,70001,20009]")

    def test_input_that_is_not_utf8_passes_through(self):
        data = "å\n".encode() + b"\xff\xfe\n" + "€\n".encode()
        self.assertEqual(self.shell('"$@"', "main(_) -> copy().", COPY, data=data).stdout, data)

    def test_a_closed_pipe_ends_the_program_quietly(self):
        for prelude in ("", "trap '' PIPE; "):
            done = self.shell(prelude + '"$@" | head -1; exit ${PIPESTATUS[0]}',
                              'main(A) -> io:format("line~n"), main(A).', status=128 + signal.SIGPIPE)
            self.assertEqual((done.stdout, done.stderr), (b"line\n", b""))

    def test_output_is_in_order_with_errors_and_children(self):
        done = self.shell('"$@" 2>&1',
                          'main(_) -> io:format("1"), io:format(standard_error, "2", []), io:format("3"),',
                          '    Port = open_port({spawn, "printf 4 >&2"}, [exit_status]),',
                          '    receive {Port, {exit_status, 0}} -> io:format("5"), halt(3) end.', status=3)
        self.assertEqual(done.stdout, b"12345")

    def test_a_full_disk_is_a_failure(self):
        done = self.shell('"$@" > /dev/full', 'main(_) -> io:format("lost~n").', status=70)
        self.assertIn(b"No space left", done.stderr)
        write = 'file:write(standard_io, binary:copy(<<"x">>, 100000))'
        done = self.shell('"$@" > /dev/full', f'main(_) -> io:format(standard_error, "~w~n", [{write}]).',
                          status=70)
        self.assertIn(b"{error,enospc}", done.stderr)

    def test_a_closed_output_is_not_a_file_opened_later(self):
        self.shell('"$@" >&-', 'main(_) -> {ok, _} = file:open("log", [write, raw]), io:format("x").',
                   status=70)
        self.assertEqual((self.folder / "log").read_bytes(), b"")

    def test_output_to_a_non_blocking_pipe_is_whole(self):
        reading, writing = os.pipe()
        os.set_blocking(writing, False)
        self.start('main(_) -> [io:put_chars("123456789\\n") || _ <- lists:seq(1, 100000)].', stdout=writing)
        os.close(writing)
        with open(reading, "rb") as output:
            self.assertEqual(output.read(), b"123456789\n" * 100_000)

    def test_a_busy_program_does_not_keep_its_output(self):
        program = self.start('main(_) -> io:format("a~n"), spin().', "spin() -> spin().",
                             stdout=subprocess.PIPE)
        self.assertEqual(program.stdout.readline(), b"a\n")

    def test_a_prompt_is_out_before_the_answer_is_awaited(self):
        program = self.start('main(_) -> spawn(fun() -> timer:sleep(50), io:format("tick") end),',
                             '    io:put_chars(io:get_line("> ")).', stdin=subprocess.PIPE,
                             stdout=subprocess.PIPE)
        self.assertEqual(sorted(program.stdout.read(6)), sorted(b"> tick"))
        self.assertEqual(program.communicate(b"a\n", timeout=60)[0], b"a\n")

    def test_a_terminal_is_known_and_gives_more_after_an_end(self):
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, terminal)
        os.write(master, b"\x04a\n")
        program = self.start('main(_) -> io:format("~p", [[proplists:get_value(stdin, io:getopts()),',
                             '    io:get_line(""), io:get_line("")]]).', stdin=terminal,
                             stdout=subprocess.PIPE)
        self.assertEqual(program.communicate(timeout=60)[0], b'[true,eof,"a\\n"]')
        self.assertTrue(os.get_blocking(terminal))

    def test_children_inherit_no_stray_descriptors(self):
        done = self.shell('"$@" 9< /dev/null', 'main(_) -> open_port({spawn, "cat"}, []),',
                          '    io:put_chars(os:cmd("ls /proc/$$/fd/[3-9] 2> /dev/null; echo none")).')
        self.assertEqual(done.stdout, b"none\n")

    def test_a_lack_of_descriptors_is_an_error(self):
        done = self.shell('ulimit -n 40; "$@"', 'main(_) -> io:format("a"), io:format("~w", [open([])]).',
                          'open(Ports) -> try open_port({spawn, "cat"}, []) of Port -> open([Port | Ports])',
                          "    catch error:Reason -> [port_close(P) || P <- Ports], Reason end.")
        self.assertEqual(done.stdout, b"aemfile")

    def test_queued_output_reaches_a_child_after_the_end(self):
        done = self.shell('"$@" 2>&1',
                          'main(_) -> port_command(open_port({spawn, "sh -c \'sleep 0.2; wc -c >&2\'"}, []),',
                          "    <<0:8000000>>).")
        self.assertEqual(done.stdout, b"1000000\n")

    def test_output_that_a_child_never_takes_is_reported(self):
        done = self.shell('"$@"', 'main(_) -> Port = open_port({spawn, "sleep 60"}, [stderr_to_stdout]),',
                          "    port_command(Port, <<0:8000000>>),",
                          '    io:format("~w", [element(2, erlang:port_info(Port, os_pid))]).')
        os.kill(int(done.stdout), signal.SIGKILL)
        self.assertIn(b"output is left unsent", done.stderr)
