%% Solves sudokus by depth-first search, always filling the cell that has the fewest choices left.
%%
%%     tools/run examples/sudoku.erl            solves the puzzles below
%%     tools/run examples/sudoku.erl PUZZLE...  solves yours: 81 characters, with a dot for each blank
%%
%% A cell's choices are a set of digits, kept as the bits of an integer. Nothing is ever undone: each
%% guess makes a new list of open cells, and backtracking is returning to the old one.
-module(sudoku).
-export([main/1]).

-type digit() :: 1..9.
-type place() :: {Row :: 0..8, Column :: 0..8, Box :: 0..8}.
-type open() :: [{place(), Choices :: non_neg_integer()}].
-type grid() :: #{place() => digit()}.

-define(ALL_DIGITS, 2#1111111110).

-spec main([string()]) -> ok.
main([]) ->
    main(["...3..729..9..5.............3.1..8929.....4......4..1.2.1..9..4...7......7...4..6",
          ".57.62..9.........2...8.6....2.3..9..3.89.1....1.....8..3..6.5.....5...2.8.3.....",
          "..............31...3.2.7..5..13.2..7...8.5.92.9.......5..6..8..2...5......4....6."]);
main(Puzzles) ->
    lists:foreach(fun report/1, Puzzles).

-spec report(string()) -> ok.
report(Puzzle) when length(Puzzle) =/= 81 ->
    io:format(standard_error, "A puzzle has 81 cells, but this has ~b: ~ts~n", [length(Puzzle), Puzzle]),
    halt(1);
report(Puzzle) ->
    Clues = maps:from_list([{Place, Char - $0}
                            || {Place, Char} <- lists:zip(places(), Puzzle), Char >= $1, Char =< $9]),
    case solve(Clues) of
        {[], _} ->
            io:format("This puzzle has no solution: ~ts~n", [Puzzle]);
        {[Solution | Others], Steps} ->
            [io:format("~s   ~s~n", [Before, After])
             || {Before, After} <- lists:zip(draw(Clues), draw(Solution))],
            Verdict = case Others of
                          [] -> "the only solution";
                          _ -> "one of several solutions"
                      end,
            io:format("~b clues, ~b steps, ~s~n~n", [map_size(Clues), Steps, Verdict])
    end.

-spec places() -> [place()].
places() ->
    [place(Row, Column) || Row <- lists:seq(0, 8), Column <- lists:seq(0, 8)].

-spec place(0..8, 0..8) -> place().
place(Row, Column) ->
    {Row, Column, Row div 3 * 3 + Column div 3}.

%%% Searching

%% Returns up to two solutions, which is enough to tell whether there is just one.
-spec solve(grid()) -> {[grid()], Steps :: non_neg_integer()}.
solve(Clues) ->
    Blank = [{Place, case Clues of
                         #{Place := Digit} -> 1 bsl Digit;
                         #{} -> ?ALL_DIGITS
                     end} || Place <- places()],
    search(Blank, [], {[], 0}).

-spec search(open(), [{place(), digit()}], State) -> State when State :: {[grid()], non_neg_integer()}.
search(_, _, {[_, _], _} = Enough) ->
    Enough;
search([], Filled, {Solutions, Steps}) ->
    {Solutions ++ [maps:from_list(Filled)], Steps};
search([First | Rest] = Open, Filled, State) ->
    {Place, Choices} = tightest(Rest, First, count(element(2, First))),
    Try = fun(Digit, {Solutions, Steps}) ->
                  search(fill(Place, Digit, Open), [{Place, Digit} | Filled], {Solutions, Steps + 1})
          end,
    lists:foldl(Try, State, [Digit || Digit <- lists:seq(1, 9), Choices band (1 bsl Digit) =/= 0]).

%% The open cell with the fewest choices.
-spec tightest(open(), Cell, 0..9) -> Cell when Cell :: {place(), non_neg_integer()}.
tightest([{_, Choices} = Cell | Rest], Best, Fewest) when Fewest > 1 ->
    case count(Choices) of
        Count when Count < Fewest -> tightest(Rest, Cell, Count);
        _ -> tightest(Rest, Best, Fewest)
    end;
tightest(_, Best, _) ->
    Best.

-spec count(non_neg_integer()) -> 0..9.
count(0) -> 0;
count(Choices) -> 1 + count(Choices band (Choices - 1)).

%% Closes a cell, and takes its digit from the choices of each cell in the same row, column or box.
-spec fill(place(), digit(), open()) -> open().
fill(_, _, []) ->
    [];
fill(Place, Digit, [{Place, _} | Rest]) ->
    fill(Place, Digit, Rest);
fill({Row, Column, Box} = Place, Digit, [{{R, C, B} = Other, Choices} | Rest])
  when R =:= Row; C =:= Column; B =:= Box ->
    [{Other, Choices band bnot (1 bsl Digit)} | fill(Place, Digit, Rest)];
fill(Place, Digit, [Cell | Rest]) ->
    [Cell | fill(Place, Digit, Rest)].

%%% Drawing

-spec draw(grid()) -> [iolist()].
draw(Grid) ->
    Rule = "+-------+-------+-------+",
    Thirds = [[0, 1, 2], [3, 4, 5], [6, 7, 8]],
    Cell = fun(Row, Column) ->
                   case maps:find(place(Row, Column), Grid) of
                       {ok, Digit} -> [$0 + Digit, " "];
                       error -> ". "
                   end
           end,
    Line = fun(Row) -> [[["| ", [Cell(Row, Column) || Column <- Third]] || Third <- Thirds], "|"] end,
    [Rule | lists:append([lists:map(Line, Rows) ++ [Rule] || Rows <- Thirds])].
