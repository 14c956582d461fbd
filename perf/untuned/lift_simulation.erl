%% Lifts carry passengers around a building, one tick at a time, in nested records.
-module(lift_simulation).
-export([sizes/0, run/1]).

-define(FLOORS, 20).
-define(CAPACITY, 8).

-record(passenger, {from, to, arrived, boarded}).
-record(lift, {floor = 1, direction = up, doors = closed, riders = [], travelled = 0}).
-record(totals, {delivered = 0, waited = 0, rode = 0, longest = 0}).
-record(building, {clock = 0, seed = 42, waiting = [], lifts, totals = #totals{}}).

sizes() -> #{small => 13000, large => 320000}.

run(Ticks) ->
    Start = #building{lifts = [#lift{floor = Floor} || Floor <- [1, 5, 9, 13, 17, 19]]},
    #building{totals = Totals, lifts = Lifts} = simulate(Start, Ticks),
    {Totals, lists:sum([Lift#lift.travelled || Lift <- Lifts])}.

simulate(#building{clock = End} = Building, End) -> Building;
simulate(#building{clock = Clock, lifts = Lifts} = Building, End) ->
    {Moved, Next} = lists:mapfoldl(fun step/2, arrive(Building), Lifts),
    simulate(Next#building{clock = Clock + 1, lifts = Moved}, End).

arrive(#building{seed = Seed, clock = Clock, waiting = Waiting} = Building) ->
    Next = Building#building{seed = Seed * 48271 rem 2147483647},
    case {Seed rem ?FLOORS + 1, Seed div 100 rem ?FLOORS + 1} of
        {Same, Same} -> Next;
        {From, To} ->
            Passenger = #passenger{from = From, to = To, arrived = Clock},
            Next#building{waiting = Waiting ++ [Passenger]}
    end.

step(#lift{doors = open, floor = Floor} = Lift, #building{clock = Clock} = Building) ->
    {Leaving, Staying} = lists:partition(fun(P) -> P#passenger.to =:= Floor end, Lift#lift.riders),
    Calling = [P || P <- Building#building.waiting, calls(P, Lift)],
    Boarding = lists:sublist(Calling, ?CAPACITY - length(Staying)),
    Totals = lists:foldl(fun(P, Acc) -> deliver(P, Clock, Acc) end,
                         Building#building.totals, Leaving),
    Riders = Staying ++ [P#passenger{boarded = Clock} || P <- Boarding],
    {Lift#lift{doors = closed, riders = Riders},
     Building#building{waiting = Building#building.waiting -- Boarding, totals = Totals}};
step(Lift, Building) ->
    Moved = turn(move(Lift)),
    Stop = lists:keymember(Moved#lift.floor, #passenger.to, Moved#lift.riders)
        orelse lists:any(fun(P) -> calls(P, Moved) end, Building#building.waiting),
    case Stop of
        true -> {Moved#lift{doors = open}, Building};
        false -> {Moved, Building}
    end.

move(#lift{direction = up, floor = F, travelled = T} = Lift) ->
    Lift#lift{floor = F + 1, travelled = T + 1};
move(#lift{direction = down, floor = F, travelled = T} = Lift) ->
    Lift#lift{floor = F - 1, travelled = T + 1}.

turn(#lift{floor = 1} = Lift) -> Lift#lift{direction = up};
turn(#lift{floor = ?FLOORS} = Lift) -> Lift#lift{direction = down};
turn(Lift) -> Lift.

calls(#passenger{from = Floor, to = To}, #lift{floor = Floor, direction = up}) -> To > Floor;
calls(#passenger{from = Floor, to = To}, #lift{floor = Floor, direction = down}) -> To < Floor;
calls(#passenger{}, #lift{}) -> false.

deliver(#passenger{arrived = Arrived, boarded = Boarded}, Clock, Totals) ->
    Totals#totals{delivered = Totals#totals.delivered + 1,
                  waited = Totals#totals.waited + Boarded - Arrived,
                  rode = Totals#totals.rode + Clock - Boarded,
                  longest = max(Totals#totals.longest, Clock - Arrived)}.
