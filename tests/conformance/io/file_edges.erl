%% Raw files and operations on names at their edges: bad arguments, odd modes, and the reasons for errors.
-module(file_edges).
-export([main/1]).

-include_lib("kernel/include/file.hrl").

-define(SHOW(Expression), io:format("~s -> ~0p~n", [??Expression, Expression])).

main(_) ->
    ok = file:write_file("a", "hello\r\nworld\n\r\n\rlast\r"),
    [ok = file:make_dir(Folder) || Folder <- ["d", "e"]],
    ok = file:write_file("d/x", ""),
    arguments(),
    modes(),
    buffers(),
    names(),
    in_memory(),
    compressed(),
    large().

arguments() ->
    {ok, R} = file:open("a", [raw, binary]),
    {ok, W} = file:open("b", [raw, write]),
    ?SHOW([file:read(R, 0), file:pread(R, 0, 0), file:pread(R, 100, 1), file:read(R, 1 bsl 70)]),
    ?SHOW([file:pread(R, At, 1) || At <- [-1, cur, {bof, 1}]]),
    ?SHOW([file:pread(R, Ranges) || Ranges <- [[], [{0, -1}], [{1, 2}, {99, 1}]]]),
    ?SHOW([file:position(R, At) || At <- [-1, {a, 1}, a, 1 bsl 70, {eof, -2}, cur, {cur, 9}, bof]]),
    ?SHOW([file:write(R, ""), file:write(R, "a"), file:truncate(R), file:pwrite(R, 0, "a")]),
    ?SHOW([file:read(W, 0), file:read_line(W), file:pread(W, 0, 1), file:write(W, [256]), file:write(W, <<1:1>>)]),
    ?SHOW([file:pwrite(W, Parts) || Parts <- [[{0, "a"}, {-1, "a"}], [{0, a}]]]),
    ?SHOW([file:advise(R, At, 0, Advice) || {At, Advice} <- [{0, x}, {-1, normal}, {0, will_need}]]),
    ?SHOW([file:allocate(W, 0, 0), file:allocate(R, 0, 1), file:allocate(W, 0, 100), filelib:file_size("b")]),
    ?SHOW([begin {ok, I} = file:read_file_info(F), {I#file_info.size, I#file_info.access} end || F <- [R, W]]),
    {_, Monitor} = spawn_monitor(fun() -> exit(try file:read(R, 1) catch error:Why -> Why end) end),
    receive {'DOWN', Monitor, _, _, Reason} -> ?SHOW(Reason) end,
    ?SHOW([file:close(R), file:close(R), file:read(R, 1), file:read_file_info(R), file:close(W)]),
    ?SHOW(process_info(self(), links) =:= begin {ok, _} = file:open("a", [raw]), process_info(self(), links) end).

modes() ->
    [io:format("~0p ~0p -> ~0p~n", [Name, Modes, try_out(Name, [raw | Modes])])
     || {Name, Modes} <- [{"d", []}, {"d", [write]}, {"d", [directory]}, {"d", [directory, write]},
                          {"a", [directory]}, {"a", [unknown]}, {"b", [read, {delayed_write, 10, 1000}]},
                          {"b", [read, append]}, {"b", [write, sync]}, {"b", [exclusive]}, {"a/b", [write]},
                          {"", []}, {1, []}, {"/dev/full", [write]}, {"/dev/full", [write, delayed_write]},
                          {"/dev/zero", [binary]}]].

try_out(Name, Modes) ->
    maybe
        {ok, File} ?= file:open(Name, Modes),
        [file:read(File, 1), file:write(File, "z"), file:close(File)]
    end.

buffers() ->
    [begin
         {ok, File} = file:open("a", [raw | Modes]),
         ?SHOW([{file:read_line(File), file:position(File, cur)} || _ <- lists:seq(1, 5)]),
         ok = file:close(File)
     end || Modes <- [[], [binary, read_ahead], [{read_ahead, 3}]]],
    ok = file:write_file("b", "one\ntwo\nthree\n"),
    {ok, Both} = file:open("b", [raw, read, write, read_ahead, delayed_write]),
    ?SHOW([file:read_line(Both), file:write(Both, "2"), file:read_line(Both), file:truncate(Both)]),
    ?SHOW([file:close(Both), file:read_file("b")]),
    {ok, Late} = file:open("late", [raw, write, {delayed_write, 4, 60000}]),
    ?SHOW([{file:write(Late, "ab"), file:read_file("late")} || _ <- [1, 2, 3]]),
    {ok, Timed} = file:open("timed", [raw, write, {delayed_write, 100, 10}]),
    [begin ok = file:write(Timed, "x"), await_size("timed", Size) end || Size <- [1, 2]],
    spawn(fun() -> {ok, F} = file:open("left", [raw, write, {delayed_write, 100, 60000}]), file:write(F, "abc") end),
    await_size("left", 3),
    {ok, Full} = file:open("/dev/full", [raw, write, delayed_write]),
    ?SHOW([file:write(Full, "a"), file:position(Full, cur), file:close(Full), file:write_file("/dev/full", "a")]).

await_size(Name, Size) ->
    filelib:file_size(Name) =:= Size orelse receive after 5 -> await_size(Name, Size) end.

names() ->
    ?SHOW([file:delete("d") | [file:del_dir(Name) || Name <- ["d", "a", ".", "none"]]]),
    ?SHOW([file:rename(From, To) || {From, To} <- [{"e", "d"}, {"a", "d"}, {"d", "a"}, {"d", "d/y"}]]),
    ?SHOW([file:make_dir(""), file:make_link("d", "l"), file:read_link("a"), file:list_dir("a")]),
    ?SHOW([file:altname("a"), file:get_cwd("c:"), file:set_cwd(<<255>>), file:set_cwd("a")]),
    ?SHOW([file:read_file(Name) || Name <- [[$a, 0], <<$a, 0, $b>>, [16#d800], "d", {}]]),
    ?SHOW([file:read_file_info("a", [{time, x}]), file:change_owner("a", 1 bsl 40), file:change_mode("none", 0)]),
    ?SHOW(file:change_time("a", {{2020, 13, 1}, {0, 0, 0}})),
    ok = file:make_symlink(<<255>>, <<"e/", 254>>),
    ?SHOW([file:list_dir_all("e"), file:read_link(<<"e/", 254>>), file:read_link_all(<<"e/", 254>>)]),
    ?SHOW([file:del_dir_r("e"), filelib:is_dir("e")]),
    ?SHOW([file:copy("a", "c", 4), file:copy("a", {"c", [append]}, 2), file:read_file("c"), file:copy("a", "/dev/full")]),
    {ok, <<"Name:", _/binary>>} = file:read_file("/proc/self/status").

in_memory() ->
    ?SHOW([try_out(Data, [ram | Modes]) || {Data, Modes} <- [{<<"abc">>, []}, {"abc", [write]}, {"a", [append]}, {a, []}]]),
    {ok, M} = file:open("abc", [ram, read, write, binary]),
    ?SHOW([file:position(M, 5), ram_file:get_size(M), file:read(M, 1), file:truncate(M), file:pwrite(M, 6, "x")]),
    ?SHOW([file:allocate(M, 0, 100), file:pread(M, [{0, 2}, {9, 1}]), file:sync(M), ram_file:get_file(M)]),
    ?SHOW([file:close(M), file:close(M), file:read(M, 1)]),
    {ok, Fixed} = file:open("abc", [ram]),
    ?SHOW(file:truncate(Fixed)).

compressed() ->
    ok = file:write_file("z", "one\r\ntwo\nthree", [compressed]),
    ?SHOW(zlib:gunzip(element(2, file:read_file("z")))),
    [begin
         {ok, File} = file:open(Name, [compressed | Modes]),
         ?SHOW([file:read_line(File), file:read(File, 2), file:position(File, 1), file:read(File, 99), file:close(File)])
     end || Name <- ["z", "a"], Modes <- [[], [raw], [raw, binary]]],
    ?SHOW(file:open("z", [raw, read, write, compressed])).

%% Too large to be moved by a worker.
large() ->
    Line = binary:copy(<<"0123456789">>, 900000),
    ok = file:write_file("large", [Line, "\r\nend"]),
    {ok, File} = file:open("large", [raw, binary]),
    ?SHOW([file:read_line(File) =:= {ok, <<Line/binary, "\n">>}, file:read(File, 1 bsl 30)]),
    ?SHOW(file:pread(File, 0, byte_size(Line)) =:= {ok, Line}),
    ?SHOW(file:read_file("large") =:= {ok, <<Line/binary, "\r\nend">>}).
