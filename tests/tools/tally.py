"""Adds up JUnit reports into one line. A report that is missing counts as a failure."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    return "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"


def main() -> None:
    counts: Counter[str] = Counter()
    for report in map(Path, sys.argv[1:]):
        counts.update(map(outcome, ElementTree.parse(report).iter("testcase")) if report.exists() else ["failed"])
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    sys.exit(counts["failed"] > 0)


if __name__ == "__main__":
    main()
