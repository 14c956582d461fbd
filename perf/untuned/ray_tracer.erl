%% Renders spheres on a chequered floor, with shadows and reflections, to an RGB binary.
-module(ray_tracer).
-export([sizes/0, run/1]).

-record(sphere, {centre, radius, colour, shine}).
-record(floor, {height}).

sizes() -> #{small => 90, large => 430}.

run(Side) ->
    Scene = [#floor{height = -1.0}
             | [#sphere{centre = {I * 1.3, I * I * 0.1, 5.0 + I rem 2}, radius = 0.7,
                        colour = {0.5 + I / 5, 0.6, 0.5 - I / 5}, shine = 0.4}
                || I <- lists:seq(-2, 2)]],
    Axis = [I / Side - 0.5 || I <- lists:seq(1, Side)],
    erlang:phash2(<< <<(pixel(X, Y, Scene))/binary>> || Y <- Axis, X <- Axis >>).

pixel(X, Y, Scene) ->
    {R, G, B} = trace({0.0, 0.0, 0.0}, unit({X, -Y, 0.8}), Scene, 4),
    <<(level(R)), (level(G)), (level(B))>>.

level(Light) -> min(255, round(255 * math:sqrt(Light))).

trace(_, _, _, 0) -> {0.0, 0.0, 0.0};
trace(Origin, Ray, Scene, Depth) ->
    case hits(Origin, Ray, Scene) of
        [] ->
            {0.2, 0.3, 0.5};
        Hits ->
            {Distance, Object} = lists:min(Hits),
            Point = add(Origin, scale(Ray, Distance)),
            {Normal, Colour, Shine} = surface(Object, Point),
            Bounce = subtract(Ray, scale(Normal, 2 * dot(Ray, Normal))),
            add(scale(Colour, (1 - Shine) * light(Point, Normal, Scene)),
                scale(trace(Point, Bounce, Scene, Depth - 1), Shine))
    end.

light(Point, Normal, Scene) ->
    ToLamp = unit(subtract({5.0, 8.0, -2.0}, Point)),
    case hits(Point, ToLamp, Scene) of
        [] -> 0.1 + max(0.0, dot(Normal, ToLamp));
        _ -> 0.1
    end.

hits(Origin, Ray, Scene) ->
    [{Distance, Object} || Object <- Scene, {hit, Distance} <- [intersect(Object, Origin, Ray)],
                           Distance > 1.0e-6].

intersect(#sphere{centre = Centre, radius = Radius}, Origin, Ray) ->
    Offset = subtract(Centre, Origin),
    Along = dot(Offset, Ray),
    case Along * Along - dot(Offset, Offset) + Radius * Radius of
        Square when Square < 0 -> miss;
        Square -> {hit, Along - math:sqrt(Square)}
    end;
intersect(#floor{height = Height}, {_, Y, _}, {_, Fall, _}) when Fall < -1.0e-6 ->
    {hit, (Height - Y) / Fall};
intersect(#floor{}, _, _) ->
    miss.

surface(#sphere{centre = Centre, colour = Colour, shine = Shine}, Point) ->
    {unit(subtract(Point, Centre)), Colour, Shine};
surface(#floor{}, {X, _, Z}) ->
    Grey = 0.2 + 0.7 * ((floor(X) + floor(Z)) band 1),
    {{0.0, 1.0, 0.0}, {Grey, Grey, Grey}, 0.2}.

add({A, B, C}, {X, Y, Z}) -> {A + X, B + Y, C + Z}.
subtract({A, B, C}, {X, Y, Z}) -> {A - X, B - Y, C - Z}.
scale({X, Y, Z}, Factor) -> {X * Factor, Y * Factor, Z * Factor}.
dot({A, B, C}, {X, Y, Z}) -> A * X + B * Y + C * Z.
unit(Vector) -> scale(Vector, 1 / math:sqrt(dot(Vector, Vector))).
