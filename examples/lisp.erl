%% A small Lisp, with closures, big integers and proper tail calls.
%%
%%     tools/run examples/lisp.erl                 runs the program below
%%     tools/run examples/lisp.erl '(* 6 7)' ...   evaluates your forms
%%
%% A form is compiled once into an Erlang fun, so running it never looks at syntax again. Tail calls and
%% big integers come from Erlang for nothing.
-module(lisp).
-export([main/1]).

-type form() :: integer() | atom() | [form()].
-type value() :: form() | fun(([value()], globals()) -> value()).
-type globals() :: #{atom() => value()}.
%% Takes the values of the local variables, innermost first.
-type code() :: fun(([value()], globals()) -> value()).

-spec main([string()]) -> ok.
main([]) ->
    main(["(define (range a b) (if (< b a) '() (cons a (range (+ a 1) b))))",
          "(define (fold f acc xs) (if (null? xs) acc (fold f (f (car xs) acc) (cdr xs))))",
          "(define (reverse xs) (fold cons '() xs))",
          "(define (map f xs) (reverse (fold (lambda (x ys) (cons (f x) ys)) '() xs)))",
          "(define (filter p xs) (reverse (fold (lambda (x ys) (if (p x) (cons x ys) ys)) '() xs)))",
          "(map (lambda (n) (* n n)) (range 1 10))",
          "(fold * 1 (range 1 40))",
          "(define (sieve xs)"
          "  (if (null? xs) xs"
          "      (cons (car xs) (sieve (filter (lambda (n) (< 0 (mod n (car xs)))) (cdr xs))))))",
          "(sieve (range 2 60))",
          "(define (y f) ((lambda (x) (x x)) (lambda (x) (f (lambda (n) ((x x) n))))))",
          "((y (lambda (fib) (lambda (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))))) 27)",
          "(define (collatz n steps)"
          "  (if (= n 1) steps (collatz (if (= (mod n 2) 0) (/ n 2) (+ (* 3 n) 1)) (+ steps 1))))",
          "(define (longer a b) (if (< (car a) (car b)) b a))",
          "(fold longer '(0) (map (lambda (n) (list (collatz n 0) 'steps 'from n)) (range 1 10000)))"]);
main(Texts) ->
    lists:foldl(fun run/2, primitives(), read_all(tokens(lists:join(" ", Texts)))),
    ok.

-spec run(form(), globals()) -> globals().
run([define, [Name | Parameters], Body], Globals) ->
    run([define, Name, [lambda, Parameters, Body]], Globals);
run([define, Name, Form], Globals) ->
    Globals#{Name => (compile(Form, []))([], Globals)};
run(Form, Globals) ->
    io:format("> ~ts~n~ts~n", [show(Form), show((compile(Form, []))([], Globals))]),
    Globals.

%%% Reading and printing

-spec tokens(unicode:chardata()) -> [string()].
tokens(Text) ->
    Spaced = [case lists:member(Char, "()'") of
                  true -> [$\s, Char, $\s];
                  false -> Char
              end || Char <- lists:flatten(Text)],
    string:lexemes(lists:flatten(Spaced), " \t\n").

-spec read_all([string()]) -> [form()].
read_all([]) ->
    [];
read_all(Tokens) ->
    {Form, Rest} = read(Tokens),
    [Form | read_all(Rest)].

-spec read([string()]) -> {form(), [string()]}.
read(["(" | Tokens]) ->
    read_list(Tokens, []);
read(["'" | Tokens]) ->
    {Form, Rest} = read(Tokens),
    {[quote, Form], Rest};
read([Token | Rest]) when Token =/= ")" ->
    case string:to_integer(Token) of
        {Integer, ""} -> {Integer, Rest};
        _ -> {list_to_atom(Token), Rest}
    end;
read(_) ->
    error(unbalanced_parentheses).

-spec read_list([string()], [form()]) -> {[form()], [string()]}.
read_list([")" | Rest], Forms) ->
    {lists:reverse(Forms), Rest};
read_list(Tokens, Forms) ->
    {Form, Rest} = read(Tokens),
    read_list(Rest, [Form | Forms]).

-spec show(value()) -> unicode:chardata().
show([quote, Form]) -> ["'", show(Form)];
show(List) when is_list(List) -> ["(", lists:join(" ", lists:map(fun show/1, List)), ")"];
show(Integer) when is_integer(Integer) -> integer_to_list(Integer);
show(Symbol) when is_atom(Symbol) -> atom_to_list(Symbol);
show(Function) when is_function(Function) -> "<function>".

%%% Compiling

%% Scope names the local variables, in the order in which their values will come.
-spec compile(form(), Scope :: [atom()]) -> code().
compile(Constant, _) when is_integer(Constant); is_boolean(Constant) ->
    fun(_, _) -> Constant end;
compile([quote, Form], _) ->
    fun(_, _) -> Form end;
compile(Name, Scope) when is_atom(Name) ->
    case lists:splitwith(fun(Local) -> Local =/= Name end, Scope) of
        {_, []} ->
            fun(_, #{Name := Value}) -> Value;
               (_, #{}) -> error({unbound, Name})
            end;
        {Before, _} ->
            Position = length(Before) + 1,
            fun(Locals, _) -> lists:nth(Position, Locals) end
    end;
compile(['if' | Forms], Scope) ->
    [Test, Then, Else] = [compile(Form, Scope) || Form <- Forms],
    fun(Locals, Globals) ->
            case Test(Locals, Globals) of
                false -> Else(Locals, Globals);
                _ -> Then(Locals, Globals)
            end
    end;
compile([lambda, Parameters, Form], Scope) ->
    Body = compile(Form, Parameters ++ Scope),
    Arity = length(Parameters),
    fun(Locals, _) ->
            fun(Arguments, Globals) when length(Arguments) =:= Arity -> Body(Arguments ++ Locals, Globals) end
    end;
compile([_ | _] = Call, Scope) ->
    [Function | Arguments] = [compile(Form, Scope) || Form <- Call],
    fun(Locals, Globals) ->
            (Function(Locals, Globals))([Argument(Locals, Globals) || Argument <- Arguments], Globals)
    end.

-spec primitives() -> globals().
primitives() ->
    #{'+' => fun([A, B], _) -> A + B end,
      '-' => fun([A, B], _) -> A - B end,
      '*' => fun([A, B], _) -> A * B end,
      '/' => fun([A, B], _) -> A div B end,
      '<' => fun([A, B], _) -> A < B end,
      '=' => fun([A, B], _) -> A =:= B end,
      mod => fun([A, B], _) -> A rem B end,
      cons => fun([Head, Tail], _) when is_list(Tail) -> [Head | Tail] end,
      car => fun([[Head | _]], _) -> Head end,
      cdr => fun([[_ | Tail]], _) -> Tail end,
      list => fun(Values, _) -> Values end,
      'null?' => fun([Value], _) -> Value =:= [] end}.
