"""Prints "N passed, N failed, N skipped" for the test cases in Meson's testlog.json files."""

import json
import re
import sys

passed = failed = skipped = 0
for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as log:
        for program in map(json.loads, log):
            cases = re.findall(r"^ok .*", program["stdout"], re.MULTILINE)
            n_skipped = sum("# SKIP" in case for case in cases)
            skipped += n_skipped
            passed += len(cases) - n_skipped
            # A GLib test program stops at its first failure.
            failed += program["result"] not in ("OK", "SKIP")
            passed += program["result"] == "OK" and not cases
print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
