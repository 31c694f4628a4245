"""Counts the test cases of Meson's last run, which itself counts only whole programs, and fails on a skipped one.

Only a test that needs a GPU may be skipped. Any other skip means that the machine lacks something that CI is
meant to have.
"""

import sys
from pathlib import Path
from xml.etree import ElementTree

logs = Path(sys.argv[1]) / "meson-logs"
cases = [case for log in logs.glob("*.junit.xml") for case in ElementTree.parse(log).iter("testcase")]
failed = sum(case.find("failure") is not None or case.find("error") is not None for case in cases)
skips = [(case, skip.get("message", "")) for case in cases for skip in case.iter("skipped")]
print(f"{len(cases) - failed - len(skips)} passed, {failed} failed, {len(skips)} skipped")

unexcused = [(case, reason) for case, reason in skips if not reason.strip().endswith("no GPU")]
for case, reason in unexcused:
    print(f"{case.get('classname')}.{case.get('name')} must not be skipped: {reason}", file=sys.stderr)
sys.exit(bool(failed or unexcused))
