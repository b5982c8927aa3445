"""Prints "N passed, N failed, N skipped" for the test cases of Meson's JUnit reports."""

import sys
from xml.etree import ElementTree

passed = failed = skipped = 0
for report in sys.argv[1:]:
    for case in ElementTree.parse(report).iter("testcase"):
        if case.find("failure") is not None or case.find("error") is not None:
            failed += 1
        elif case.find("skipped") is not None:
            skipped += 1
        else:
            passed += 1
print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
