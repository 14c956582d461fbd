%% Handlers that write files, and the tables and logs that hang under the kernel's supervisors.
-module(log_file).
-export([main/1]).

main(_) ->
    logger:set_handler_config(default, level, none),
    Formatter = {logger_formatter, #{template => [level, ": ", msg, "\n"]}},
    ok = logger:add_handler(plain, logger_std_h, #{config => #{file => "logs/plain.log"}, formatter => Formatter}),
    ok = logger:add_handler(rotating, logger_std_h,
                            #{config => #{file => "rotating.log", max_no_bytes => 20, max_no_files => 2},
                              formatter => Formatter}),
    ok = logger:add_handler(disk, logger_disk_log_h, #{config => #{file => "disk.log"}, formatter => Formatter}),
    [logger:warning("entry ~w ~ts", [N, "é"]) || N <- lists:seq(1, 5)],
    show({logger_std_h:filesync(plain), logger_std_h:filesync(rotating), logger_disk_log_h:filesync(disk)}),
    [show({File, file:read_file(File)})
     || File <- ["logs/plain.log", "rotating.log", "rotating.log.0", "rotating.log.1", "disk.log.1"]],
    show([logger:remove_handler(Id) || Id <- [plain, rotating, disk]]),

    {ok, Log} = disk_log:open([{name, terms}, {file, "terms.log"}]),
    ok = disk_log:log_terms(Log, [one, {two, 2}]),
    show(element(2, disk_log:chunk(Log, start))),
    show(disk_log:close(Log)),
    {ok, Table} = dets:open_file(table, [{file, "table.dets"}]),
    ok = dets:insert(Table, [{a, 1}, {b, 2}]),
    ok = dets:close(Table),
    {ok, Again} = dets:open_file(table, [{file, "table.dets"}]),
    show({dets:lookup(Again, b), dets:close(Again)}).

show(Value) -> io:format("~0p~n", [Value]).
