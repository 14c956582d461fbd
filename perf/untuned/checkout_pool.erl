%% A supervised pool of gen_statem tills. Each customer starts a till, fills baskets and pays.
-module(checkout_pool).
-export([sizes/0, run/1]).
-export([start_link/0, init/1, callback_mode/0, idle/3, scanning/3, paying/3]).

-record(till, {basket = [], due = 0}).

sizes() -> #{small => 640, large => 20000}.

run(Customers) ->
    {ok, Supervisor} = supervisor:start_link(?MODULE, supervisor),
    Parent = self(),
    Queue = fun(Lane) ->
                    Receipts = [shop(Supervisor, Id) || Id <- lists:seq(Lane, Customers, 8)],
                    Parent ! {self(), erlang:phash2(Receipts)}
            end,
    Lanes = [spawn_link(fun() -> Queue(Lane) end) || Lane <- lists:seq(1, 8)],
    Sum = lists:sum([receive {Lane, Hash} -> Hash end || Lane <- Lanes]),
    ok = gen_server:stop(Supervisor),
    Sum.

shop(Supervisor, Id) ->
    {ok, Till} = supervisor:start_child(Supervisor, []),
    Receipts = [buy(Till, Id + Visit) || Visit <- lists:seq(1, 3)],
    ok = supervisor:terminate_child(Supervisor, Till),
    Receipts.

buy(Till, Seed) ->
    [gen_statem:cast(Till, {scan, Item, Seed * Item rem 900 + 1})
     || Item <- lists:seq(1, 2 + Seed rem 5)],
    Due = gen_statem:call(Till, total),
    {owing, Rest} = gen_statem:call(Till, {pay, Due div 2}),
    {receipt, Items, Change} = gen_statem:call(Till, {pay, Rest + Seed rem 10}),
    {Due, Items, Change}.

start_link() -> gen_statem:start_link(?MODULE, till, []).

callback_mode() -> state_functions.

%% The supervisor and its tills share this module.
init(supervisor) ->
    Child = #{id => till, start => {?MODULE, start_link, []}, restart => transient},
    {ok, {#{strategy => simple_one_for_one}, [Child]}};
init(till) ->
    {ok, idle, #till{}}.

idle(cast, {scan, _, _}, Till) -> {next_state, scanning, Till, [postpone]}.

scanning(cast, {scan, Item, Price}, #till{basket = Basket, due = Due} = Till) ->
    {keep_state, Till#till{basket = [Item | Basket], due = Due + Price}};
scanning({call, From}, total, #till{due = Due} = Till) ->
    {next_state, paying, Till, [{reply, From, Due}, {state_timeout, 60000, walked_away}]}.

paying({call, From}, {pay, Amount}, #till{due = Due} = Till) when Amount < Due ->
    {keep_state, Till#till{due = Due - Amount}, [{reply, From, {owing, Due - Amount}}]};
paying({call, From}, {pay, Amount}, #till{basket = Basket, due = Due}) ->
    {next_state, idle, #till{}, [{reply, From, {receipt, lists:reverse(Basket), Amount - Due}}]};
paying(state_timeout, walked_away, _) ->
    {next_state, idle, #till{}}.
