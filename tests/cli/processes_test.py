"""How a program with processes ends: at a limit, without memory, or at a signal."""
import signal
import subprocess

from harness import CLAUSE, CommandTest

GROW = "grow(List) -> grow([{length([])} | List])."


class Memory(CommandTest):
    def hog(self, *lines):
        """A program whose second process prints its pid, without a newline, and calls grow([])."""
        start = 'fun() -> io:format("~w", [self()]), grow([]) end'
        return self.module("app.erl", f"main(_) -> spawn({start}), receive after infinity -> ok end.", *lines)

    def assert_blames_grow(self, done, cause):
        self.assertRegex(done.stdout, r"^<0\.\d+\.0>$")
        self.assertRegex(done.stderr, rf"^clause: .*{cause}.*{done.stdout}.*app:grow/1\n$")

    def test_max_heap_names_the_process_and_the_function(self):
        self.assert_blames_grow(self.clause("--max-heap", "8M", self.hog(GROW), status=70), "--max-heap")

    def test_max_heap_counts_frames(self):
        app = self.hog("grow(List) -> {grow(List)}.")
        self.assert_blames_grow(self.clause("--max-heap", "8M", app, status=70), "--max-heap")

    def test_max_heap_counts_binaries(self):
        app = self.hog("grow(List) -> grow([<<(length(List)):800000>> | List]).")
        self.assert_blames_grow(self.clause("--max-heap", "8M", app, status=70), "--max-heap")

    def test_garbage_does_not_count(self):
        app = self.printer("app.erl", "lists:sum([churn(N) || N <- lists:seq(1, 100)])",
                           "churn(N) ->",
                           "    self() ! {lists:seq(N, N + 49999), <<N:8000000>>},",
                           "    receive {List, Binary} -> length(List) + byte_size(Binary) end.")
        self.assert_prints("105000000\n", "--max-heap", "4M", app)

    def run_out_of_memory(self, app):
        script = 'ulimit -v 3000000 && exec "$@"'
        return self.clause("-c", script, "sh", CLAUSE, "--schedulers", "2", app, program="sh", status=70)

    def test_out_of_memory_little_by_little(self):
        self.assert_blames_grow(self.run_out_of_memory(self.hog(GROW)), "out of memory")

    def test_out_of_memory_at_one_stroke(self):
        app = self.hog("grow(List) -> grow([<<1:(32000000000 + length(List))>> | List]).")
        self.assert_blames_grow(self.run_out_of_memory(app), "out of memory")

    def test_out_of_memory_in_a_container_of_the_runtime(self):
        app = self.hog("grow(_) -> Port = open_port({fd, 2, 2}, [out]),",
                       "    port_command(Port, lists:duplicate(500, <<0:80000000>>)).")
        self.assertIn("out of memory", self.run_out_of_memory(app).stderr)


class StopSignals(CommandTest):
    def interrupt(self, number, workers):
        """The status and the output of a spinning program that gets a signal."""
        app = self.module("app.erl",
                          "main(_) ->",
                          "    [spawn(fun spin/0) || _ <- [1, 2, 3]],",
                          '    io:put_chars([binary:copy(<<".">>, 20000), "end"]),',
                          "    spin().",
                          "spin() -> spin().")
        # A shell that runs tests in the background has SIGINT ignored.
        command = ["env", "--default-signal", CLAUSE, "--schedulers", workers, app]
        with subprocess.Popen(command, cwd=self.folder, bufsize=0, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE) as child:
            try:
                start = child.stdout.read(1)
                child.send_signal(number)
                rest, _ = child.communicate(timeout=30)
            finally:
                child.kill()
        return child.returncode, start + rest

    def test_end_a_busy_program_with_its_output_flushed(self):
        for number in [signal.SIGINT, signal.SIGTERM]:
            for workers in ["1", "4"]:
                self.assertEqual(self.interrupt(number, workers), (-number, b"." * 20000 + b"end"))


class Options(CommandTest):
    def test_schedulers(self):
        for count in ["1", "3", "1024"]:
            self.assert_prints(f"{count}\n", "--schedulers", count, "-e", "erlang:system_info(schedulers)")

    def test_bad_values(self):
        bad = {"--schedulers": ["0", "1025", "-1", "two", "1.5", ""],
               "--max-heap": ["0", "-1", "lots", "8X", ""],
               "--max-processes": ["0", "-1", "many", "99999999999"]}
        for option, values in bad.items():
            for value in values:
                with self.subTest(option=option, value=value):
                    self.assertIn(option, self.complaint(option, value, "-e", "ok", status=2))
