"""Score nndoctor on the zoo: is the cause first, is its line right, and are healthy programs quiet and unchanged?"""

import argparse
import json
import re
import sys
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from forked import Runner

ZOO = Path(__file__).parent.parent / "zoo"
TARGETS = {"cause": 0.95, "line": 0.9, "quiet": 0.98, "no_fault": 1, "unchanged": 1}
TIMINGS = re.compile(r".*s/(step|epoch).*\n|_(runtime|per_second)': '[^']*'")


@dataclass
class Case:
    name: str
    stack: str
    source: str
    twin: str
    faults: list
    """Each with the `rules` and `lines` that are accepted for it."""
    symptom: str | None
    needs: list
    outcome: str
    needs_check: bool

    @property
    def rules(self):
        return self.faults[0]["rules"] if self.faults else []

    @property
    def subject(self):
        """The rule that it is there for."""
        return self.symptom or next(iter(self.rules), None)


def load_case(path):
    labels = json.loads(path.with_suffix(".json").read_text())
    source = twin = path.read_text()
    for old, new in labels.get("repair", []):
        assert twin.count(old) == 1, f"{path}: the text to repair must occur once: {old!r}"
        twin = twin.replace(old, new)
    backend = labels.get("env", {}).get("KERAS_BACKEND")
    faults = [{"rules": labels["rules"], "lines": labels["lines"]}, *labels.get("also", [])] if labels["rules"] else []
    stack = f"keras-{backend}" if backend else "torch"
    return Case(
        path.stem,
        stack,
        source,
        twin,
        faults,
        labels.get("symptom"),
        labels.get("needs", []),
        labels.get("outcome", "finished"),
        labels.get("needs_check", False),
    )


def all_cases():
    return [load_case(path) for path in sorted(ZOO.glob("*/*.py"))]


def alarms(result, outcome="finished"):
    report = result["report"]
    if not report or report["outcome"] not in (outcome, "stopped") or not (report["steps"] or report["findings"]):
        return [{"rule": f"no report: {result['errors'].splitlines()[-3:]}", "level": "fault", "sites": []}]
    return [finding for finding in report["findings"] if finding["level"] != "note"]


def score(case, runner, *, compare=True, check=False, keep=None):
    """The marks that the case earned, and what was found."""
    marks, found = {}, {}
    if case.rules and (check or not case.needs_check):
        found["faulty"] = alarms(
            runner.run(case.source, check=check, keep=keep and keep / case.name / "faulty"), case.outcome
        )
        first = found["faulty"][0] if found["faulty"] else {"rule": None, "sites": []}
        named = [fault for fault in case.faults if first["rule"] in fault["rules"]]
        marks["cause"] = bool(named)
        marks["line"] = any(
            site["line"] in fault["lines"] for site in first["sites"][:1] for fault in named or case.faults
        )
        reported = {each["rule"] for each in found["faulty"]}
        marks["alone"] = reported <= {rule for fault in case.faults for rule in fault["rules"]}
        if case.symptom:
            marks["symptom"] = case.symptom in first.get("symptoms", ())
        if len(case.faults) > 1:
            marks["each"] = all(reported.intersection(fault["rules"]) for fault in case.faults)
    watched = runner.run(case.twin, check=check, keep=keep and keep / case.name / "healthy")
    found["healthy"] = alarms(watched)
    marks["quiet"] = not found["healthy"]
    marks["no_fault"] = all(each["level"] != "fault" for each in found["healthy"])
    if compare and not check:
        outputs = [each["output"] for each in (watched, runner.run(case.twin, watched=False))]
        marks["unchanged"] = len({TIMINGS.sub("", each) for each in outputs}) == 1
    return marks, found


def describe(found):
    def named(finding):
        return f"{finding['rule']}:{finding['sites'][0]['line']}" if finding["sites"] else finding["rule"]

    return "; ".join(f"{side}: {', '.join(map(named, findings)) or 'clean'}" for side, findings in found.items())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path, help="their .py files (default: the whole zoo)")
    parser.add_argument("--quick", action="store_true", help="skip the plain runs that outputs are compared with")
    parser.add_argument("--check", action="store_true", help="cut the programs short and probe them")
    parser.add_argument("--keep", type=lambda name: Path(name).resolve(), help="keep the run folders here")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    cases = [load_case(path) for path in options.cases] or all_cases()
    runners = {}

    def work(case):
        key = threading.get_ident(), case.stack
        runners[key] = runners.get(key) or Runner(case.stack)
        return score(case, runners[key], compare=not options.quick, check=options.check, keep=options.keep)

    tallies = defaultdict(lambda: defaultdict(list))
    with ThreadPoolExecutor(options.jobs) as pool:
        for case, (marks, found) in zip(cases, pool.map(work, cases), strict=True):
            if missed := [mark for mark, earned in marks.items() if not earned]:
                print(
                    f"MISS {','.join(missed)} {case.name} {[(f['rules'][0], f['lines']) for f in case.faults]}: "
                    f"{describe(found)}",
                    flush=True,
                )
            for group in (case.rules[0] if case.rules else "unusual and healthy", "~all"):
                for mark, earned in marks.items():
                    tallies[group][mark].append(earned)
    for runner in runners.values():
        runner.close()
    for group, marks in sorted(tallies.items()):
        print(f"{group.lstrip('~'):30}", *(f"{mark} {sum(each)}/{len(each)}" for mark, each in marks.items()), sep="  ")
    return any(sum(each) < TARGETS.get(mark, 0) * len(each) for mark, each in tallies["~all"].items())


if __name__ == "__main__":
    sys.exit(main())
