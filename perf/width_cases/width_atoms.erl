%% Atoms, and the text of references and pids.
-module(width_atoms).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Atoms = fun inputs:atoms/1,
    [{"atom_to_list", Atoms, ?EACH(A, atom_to_list(A))},
     {"atom_to_binary", Atoms, ?EACH(A, atom_to_binary(A))},
     {"list_to_atom", fun inputs:strings/1, ?EACH(S, list_to_atom(S))},
     {"binary_to_atom", fun inputs:words/1, ?EACH(B, binary_to_atom(B))},
     {"binary_to_existing_atom", then(Atoms, ?EACH(A, atom_to_binary(A))), ?EACH(B, binary_to_existing_atom(B))},
     {"sort", Atoms, fun lists:sort/1, ?SLOW},
     {"sort alike", then(fun inputs:strings/1, ?EACH(S, list_to_atom("field_" ++ S))), fun lists:sort/1, ?SLOW},
     {"pid_to_list", Atoms, ?EACH(_, pid_to_list(self())), ?COUNTED},
     {"ref_to_list", Atoms, ?EACH(_, ref_to_list(make_ref())), ?COUNTED}].
