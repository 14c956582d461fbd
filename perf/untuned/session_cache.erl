%% Eight clients share a least-recently-used cache in ETS. Each has its own keys and its own
%% quota, so the counts do not depend on how the clients interleave.
-module(session_cache).
-export([sizes/0, run/1]).

-define(QUOTA, 200).

-record(session, {key, used, profile}).

sizes() -> #{small => 1500, large => 40000}.

run(Requests) ->
    ets:new(sessions, [named_table, public, {keypos, #session.key}, {read_concurrency, true}]),
    ets:new(ages, [named_table, public, ordered_set]),
    ets:new(counts, [named_table, public, {write_concurrency, true}]),
    Clients = [spawn_monitor(fun() -> exit({done, client(Id, Requests, Id, 0)}) end)
               || Id <- lists:seq(1, 8)],
    Sums = [receive {'DOWN', Ref, process, _, Reason} -> {done, Sum} = Reason, Sum end
            || {_, Ref} <- Clients],
    Checksum = {lists:sum(Sums), ets:info(sessions, size),
                ets:lookup_element(counts, hits, 2), ets:lookup_element(counts, evictions, 2)},
    lists:foreach(fun ets:delete/1, [sessions, ages, counts]),
    Checksum.

client(_, 0, _, Sum) -> Sum;
client(Id, Left, Seed, Sum) ->
    User = min(Seed rem 500, Seed div 500 rem 500),
    #{credit := Credit} = fetch({Id, <<"user-", (integer_to_binary(User))/binary>>}, -Left),
    client(Id, Left - 1, Seed * 48271 rem 2147483647, Sum + Credit).

fetch({Client, Name} = Key, Now) ->
    ets:insert(ages, {{Client, Now}, Key}),
    case ets:lookup(sessions, Key) of
        [#session{used = Used, profile = Profile}] ->
            count(hits),
            ets:delete(ages, {Client, Used}),
            ets:update_element(sessions, Key, {#session.used, Now}),
            Profile;
        [] ->
            Profile = #{name => Name, credit => erlang:phash2(Key, 100), roles => [reader, writer]},
            ets:insert(sessions, #session{key = Key, used = Now, profile = Profile}),
            case count({loaded, Client}) > ?QUOTA of
                true -> evict(Client);
                false -> ok
            end,
            Profile
    end.

%% A key sorts by client and then by time, so the oldest follows the previous client's last.
evict(Client) ->
    [{_, Key}] = ets:take(ages, ets:next(ages, {Client - 1, infinity})),
    ets:delete(sessions, Key),
    count(evictions).

count(Name) -> ets:update_counter(counts, Name, 1, {Name, 0}).
