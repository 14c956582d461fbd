%% #module:name sees a record as any other module would, even in the module that declares it.
-module(native_records_qualified).
-export([main/1, id/1]).
-export_record([open]).

-record #open{field = 1}.
-record #closed{field = 1}.

main(_) ->
    Open = ?MODULE:id(#open{}),
    Closed = ?MODULE:id(#closed{}),
    t(make_open, fun() -> #?MODULE:open{field = 2} end),
    t(make_closed, fun() -> #?MODULE:closed{field = 2} end),
    t(read_open, fun() -> Open#?MODULE:open.field end),
    t(read_closed, fun() -> Closed#?MODULE:closed.field end),
    t(update_closed, fun() -> Closed#?MODULE:closed{field = 2} end),
    t(update_any, fun() -> Closed#_{field = 2} end),
    t(match_name, fun() -> case Closed of #?MODULE:closed{} -> yes; _ -> no end end),
    t(match_field, fun() -> case Closed of #?MODULE:closed{field = _} -> yes; _ -> no end end).

id(X) -> X.

t(Label, Fun) ->
    Result = try Fun() catch Class:Reason -> {caught, Class, Reason} end,
    io:format("~s: ~0kp~n", [Label, Result]).
