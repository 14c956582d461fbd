%% A call that waits for a FIFO holds up no other process, can be killed, and lets the program end.
-module(file_fifo).
-export([main/1]).

main(_) ->
    "" = os:cmd("mkfifo pipe unused"),
    Data = binary:copy(<<"0123456789">>, 50000),
    spawn_link(fun() -> ok = file:write_file("pipe", Data, [raw]) end),
    io:format("~p~n", [file:read_file("pipe", [raw]) =:= {ok, Data}]),

    %% The owner ends with more delayed than the pipe holds.
    spawn_link(fun() ->
        {ok, File} = file:open("pipe", [raw, write, {delayed_write, 1000000, 60000}]),
        ok = file:write(File, Data)
    end),
    io:format("~p~n", [file:read_file("pipe", [raw]) =:= {ok, Data}]),

    {_, Reader} = spawn_monitor(fun() -> {ok, File} = file:open("pipe", [raw]), ok = file:close(File) end),
    {ok, Writer} = file:open("pipe", [raw, write]),
    receive {'DOWN', Reader, _, _, normal} -> ok end,
    io:format("~p ~p~n", [file:write(Writer, "a"), file:position(Writer, 0)]),
    io:format("~p~n", [file:write(Writer, Data)]),

    {Stuck, Monitor} = spawn_monitor(fun() -> file:open("unused", [raw]) end),
    receive after 20 -> exit(Stuck, kill) end,
    receive {'DOWN', Monitor, _, _, Reason} -> io:format("~p~n", [Reason]) end.
