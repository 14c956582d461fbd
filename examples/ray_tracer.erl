%% Draws mirrored spheres over a chequered floor, with shadows, in text.
%%
%%     tools/run examples/ray_tracer.erl [WIDTH]
%%
%% Each character is the mean brightness of a small grid of rays. Brighter is denser, which suits a dark
%% terminal.
-module(ray_tracer).
-export([main/1]).

-type vector() :: {float(), float(), float()}.

-record(sphere, {centre :: vector(), radius :: float(), colour :: float(), mirror :: float()}).
-record(ray, {origin :: vector(), direction :: vector()}).

-type shape() :: #sphere{} | floor.

-define(SHADES, <<" .:-=+*#%@">>).
-define(RAYS_PER_SIDE, 16).
-define(BOUNCES, 4).
-define(EYE, {0.0, 1.6, -5.5}).
%% A ray ignores hits nearer than this, or rounding would let it hit the surface that it starts from.
-define(NEAR, 1.0e-6).

-spec main([string()]) -> ok.
main([]) ->
    main(["78"]);
main([Text]) ->
    Width = list_to_integer(Text),
    Scene = [floor,
             #sphere{centre = {0.0, 1.3, 0.6}, radius = 1.3, colour = 1.0, mirror = 0.2},
             #sphere{centre = {-2.0, 0.7, -0.6}, radius = 0.7, colour = 1.0, mirror = 0.0},
             #sphere{centre = {2.1, 0.8, -0.4}, radius = 0.8, colour = 0.9, mirror = 0.5}],
    lists:foreach(fun(Row) ->
                          Line = [character(Scene, Column, Row, Width) || Column <- lists:seq(0, Width - 1)],
                          io:format("~s~n", [string:trim(Line, trailing)])
                  end, lists:seq(0, Width div 3)).

%% A character is about twice as tall as it is wide.
-spec character([shape()], integer(), integer(), pos_integer()) -> char().
character(Scene, Column, Row, Width) ->
    Offsets = [(N - 0.5) / ?RAYS_PER_SIDE || N <- lists:seq(1, ?RAYS_PER_SIDE)],
    Samples = [trace(Scene, camera((Column + X) / Width, 2 * (Row + Y) / Width), ?BOUNCES)
               || X <- Offsets, Y <- Offsets],
    Level = trunc(lists:sum(Samples) / length(Samples) * byte_size(?SHADES)),
    binary:at(?SHADES, min(Level, byte_size(?SHADES) - 1)).

-spec camera(float(), float()) -> #ray{}.
camera(Across, Down) ->
    #ray{origin = ?EYE, direction = unit({Across - 0.5, 0.17 - Down, 0.8})}.

%%% Light

%% The brightness that a ray sees, from 0 to about 1.
-spec trace([shape()], #ray{}, non_neg_integer()) -> float().
trace(Scene, #ray{origin = Origin, direction = Direction} = Ray, Bounces) ->
    case nearest(Scene, Ray, none) of
        none ->
            0.0;
        {Distance, Shape} ->
            Point = add(Origin, scale(Distance, Direction)),
            {Normal, Colour, Mirror} = surface(Shape, Point),
            Matte = Colour * light(Scene, Point, Normal),
            case Mirror > 0 andalso Bounces > 0 of
                true ->
                    Onward = add(Direction, scale(-2 * dot(Direction, Normal), Normal)),
                    Matte + Mirror * trace(Scene, #ray{origin = Point, direction = Onward}, Bounces - 1);
                false ->
                    Matte
            end
    end.

-spec light([shape()], vector(), vector()) -> float().
light(Scene, Point, Normal) ->
    Sun = unit({-0.6, 0.8, -0.6}),
    case nearest(Scene, #ray{origin = Point, direction = Sun}, none) of
        none -> 0.12 + 0.88 * max(0.0, dot(Normal, Sun));
        _InShadow -> 0.12
    end.

-spec surface(shape(), vector()) -> {Normal :: vector(), Colour :: float(), Mirror :: float()}.
surface(#sphere{centre = Centre, radius = Radius, colour = Colour, mirror = Mirror}, Point) ->
    {scale(1 / Radius, subtract(Point, Centre)), Colour, Mirror};
surface(floor, {X, _, Z} = Point) ->
    Tile = (floor(X) + floor(Z)) band 1,
    Haze = 1 + dot(Point, Point) / 60,
    {{0.0, 1.0, 0.0}, (0.2 + 0.45 * Tile) / Haze, 0.0}.

%%% Geometry

-spec nearest([shape()], #ray{}, Hit) -> Hit when Hit :: {Distance :: float(), shape()} | none.
nearest([], _, Best) ->
    Best;
nearest([Shape | Rest], Ray, Best) ->
    case distance(Shape, Ray) of
        Distance when is_float(Distance), Distance > ?NEAR,
                      Best =:= none orelse Distance < element(1, Best) ->
            nearest(Rest, Ray, {Distance, Shape});
        _ ->
            nearest(Rest, Ray, Best)
    end.

-spec distance(shape(), #ray{}) -> float() | miss.
distance(floor, #ray{origin = {_, Height, _}, direction = {_, Climb, _}}) when Climb < 0 ->
    -Height / Climb;
distance(floor, _) ->
    miss;
distance(#sphere{centre = Centre, radius = Radius}, #ray{origin = Origin, direction = Direction}) ->
    ToCentre = subtract(Centre, Origin),
    Along = dot(ToCentre, Direction),
    case Radius * Radius - dot(ToCentre, ToCentre) + Along * Along of
        HalfChordSquared when HalfChordSquared >= 0 -> Along - math:sqrt(HalfChordSquared);
        _ -> miss
    end.

-spec add(vector(), vector()) -> vector().
add({A, B, C}, {X, Y, Z}) -> {A + X, B + Y, C + Z}.

-spec subtract(vector(), vector()) -> vector().
subtract({A, B, C}, {X, Y, Z}) -> {A - X, B - Y, C - Z}.

-spec scale(float(), vector()) -> vector().
scale(Factor, {X, Y, Z}) -> {Factor * X, Factor * Y, Factor * Z}.

-spec dot(vector(), vector()) -> float().
dot({A, B, C}, {X, Y, Z}) -> A * X + B * Y + C * Z.

-spec unit(vector()) -> vector().
unit(Vector) -> scale(1 / math:sqrt(dot(Vector, Vector)), Vector).
