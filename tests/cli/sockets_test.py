"""Sockets at the limit on descriptors, and where Clause differs from OTP."""
from harness import CLAUSE, CommandTest

LISTEN = "{ok, L} = gen_tcp:listen(0, [{ip, loopback}, {active, false}]), {ok, P} = inet:port(L)"
CONNECT = "gen_tcp:connect({127, 0, 0, 1}, P, [{active, false}])"


class Sockets(CommandTest):
    def test_lack_of_descriptors_is_an_error_and_loses_no_connection(self):
        program = self.printer(
            "app.erl",
            f"begin {LISTEN}, {{ok, _}} = {CONNECT}, {{ok, _}} = gen_tcp:accept(L), {{ok, _}} = {CONNECT},"
            f" [Last | Rest] = fill([]), Errors = [gen_tcp:accept(L), {CONNECT}], gen_tcp:close(Last),"
            " {Word, _} = gen_tcp:accept(L, 10000), [gen_tcp:close(S) || S <- Rest], {Errors, Word} end",
            "fill(Open) ->",
            "  case gen_tcp:listen(0, [{ip, loopback}]) of",
            "    {ok, S} -> fill([S | Open]); {error, emfile} -> Open end.")
        self.assert_prints("{[{error,emfile},{error,emfile}],ok}\n",
                           "-c", 'ulimit -n 40 && exec "$0" "$1"', CLAUSE, program, program="/bin/sh")

    def test_a_receiver_that_died_takes_no_data(self):
        program = self.printer(
            "app.erl", f"begin {LISTEN}, {{ok, C}} = {CONNECT}, {{ok, S}} = gen_tcp:accept(L),"
            " Pid = spawn(fun() -> gen_tcp:recv(S, 0) end), busy(S), exit(Pid, kill),"
            ' gen_tcp:send(C, "kept"), timer:sleep(20), gen_tcp:recv(S, 4, 10000) end',
            "busy(S) -> timer:sleep(5), gen_tcp:recv(S, 0, 0) =:= {error, ealready} orelse busy(S).")
        self.assert_prints('{ok,"kept"}\n', program)

    def test_children_inherit_no_socket(self):
        program = self.printer(
            "app.erl", f'begin Before = count(), {LISTEN}, {{ok, _}} = {CONNECT},'
            ' {ok, _} = gen_tcp:accept(L), {ok, _} = gen_udp:open(0, [{ip, loopback}]), count() - Before end',
            'count() -> length(string:lexemes(os:cmd("ls /proc/self/fd"), "\\n")).')
        self.assert_prints("0\n", program)

    def test_the_socket_backend_is_named_as_unsupported(self):
        program = self.printer("app.erl", "gen_tcp:listen(0, [{inet_backend, socket}, {ip, loopback}])")
        self.assertIn("unsupported_builtin,{gen_tcp_socket", self.complaint(program, status=127))
