"""Prints the number of test cases in Meson's last run, which itself counts only whole programs."""

import sys
from pathlib import Path
from xml.etree import ElementTree

cases = list(ElementTree.parse(Path(sys.argv[1]) / "meson-logs/testlog.junit.xml").iter("testcase"))
failed = sum(case.find("failure") is not None or case.find("error") is not None for case in cases)
skipped = sum(case.find("skipped") is not None for case in cases)
print(f"{len(cases) - failed - skipped} passed, {failed} failed, {skipped} skipped")
