"""Generated source runs in either tier, however large its functions are."""
from harness import CommandTest


class LargeSource(CommandTest):
    def assert_stays_in_baseline(self, expected, call, *lines):
        app = self.printer("app.erl", f"{{small(Args), {call}}}", "small(X) -> X.", *lines)
        done = self.clause("--tier", "optimised", "--dump", "optimised", "--dump-only", "app:", app)
        self.assertEqual(done.stdout, f"{{[],{expected}}}\n")
        self.assertIn("optimised of app:main/1", done.stderr)
        self.assertNotIn("optimised of app:large/1", done.stderr)

    def test_many_clauses(self):
        clauses = [f"large(X) when X < {i} -> {i};" for i in range(5000)]
        self.assert_stays_in_baseline(78, "large(length(Args) + 77)", *clauses, "large(_) -> none.")

    def test_wide_tuple(self):
        elements = ", ".join(["X"] * 5000)
        self.assert_stays_in_baseline(5000, "tuple_size(large(Args))", f"large(X) -> {{{elements}}}.")
