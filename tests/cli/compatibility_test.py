"""The table of docs/compatibility.md says what this build has."""
from harness import ROOT, CommandTest

REMAKE = "build/bin/clause-jit tools/compatibility.erl --update docs/compatibility.md"


class Compatibility(CommandTest):
    maxDiff = None

    def test_the_page_is_up_to_date(self):
        page = (ROOT / "docs" / "compatibility.md").read_text()
        copy = self.write("page.md", page)
        self.clause(ROOT / "tools" / "compatibility.erl", "--update", copy, timeout=300)
        self.assertEqual(page, (self.folder / copy).read_text(), f"the page is out of date: run {REMAKE}")
