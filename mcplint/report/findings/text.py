"""Findings for people: the place, the message, the source line, and one line of help."""

from collections import Counter

from mcplint.base.terminal import log_line, one_line, width
from mcplint.base.words import count
from mcplint.report import Masked
from mcplint.report.findings import Finding, Place, Report

_STYLES = {"error": "1;31", "warning": "1;33", "note": "1;36", "frame": "34", "bold": "1"}


def render(report: Report, colour: bool = False) -> str:
    return excerpts(report, colour) + summary(report) + "\n"


def excerpts(report: Report, colour: bool) -> str:
    """A finding that repeats is shown once, with its other places."""
    painter = _Painter(colour)
    alike: dict[object, list[Finding]] = {}
    for number, finding in enumerate(report.findings):
        said = finding.rule, finding.severity, finding.message, finding.help
        alike.setdefault(number if finding.related else said, []).append(finding)
    return "".join("\n".join(painter.finding(*each)) + "\n\n" for each in alike.values())


def summary(report: Report) -> str:
    severities: Counter[str] = Counter(finding.severity for finding in report.findings)
    counts = [
        count(severities[name], name) for name in ("error", "warning", "note") if severities[name]
    ]
    nothing = "no findings" if report.files else "no MCP settings were found"
    checked = f"Checked {count(report.files_read, 'file')} and {count(report.servers, 'server')}"
    sentence = f"{checked}: {', '.join(counts) or nothing}"
    remarks = _remarks(report)
    return f"{sentence} ({remarks})." if remarks else f"{sentence}."


def _remarks(report: Report) -> str:
    fixes = Counter(finding.fix for finding in report.findings)
    numbers = {
        "fixed": report.fixed,
        "fixable with --fix": fixes["safe"],
        "fixable with --fix --unsafe-fixes": fixes["unsafe"],
        "suppressed": report.suppressed,
        "in the baseline": report.baselined,
        "skipped as not MCP settings": report.skipped,
    }
    return ", ".join(f"{number:,} {what}" for what, number in numbers.items() if number)


class _Painter:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def finding(self, finding: Finding, *repeats: Finding) -> list[str]:
        where = self._paint(log_line(_address(finding.place)) + ":", "bold")
        label = self._paint(f"{finding.severity}[{finding.rule}]", finding.severity)
        places = [finding.place, *(related.place for related in finding.related)]
        gutter = " " * (max(len(str(place.line)) for place in places) + 1)

        lines = [f"{where} {label} {one_line(finding.message)}"]
        lines += self._excerpt(finding.place, gutter, "^", finding.severity)
        for place, message in finding.related:
            arrow = self._paint("-->", "frame")
            lines.append(f"{gutter}{arrow} {one_line(_address(place))}: {one_line(message)}")
            lines += self._excerpt(place, gutter, "-", "frame")
        also = self._paint("= also:", "frame")
        lines += [f"{gutter} {also} {one_line(_address(each.place))}" for each in repeats]
        lines.append(f"{gutter} {self._paint('= help:', 'frame')} {one_line(finding.help)}")
        return lines

    def _excerpt(self, place: Place, gutter: str, mark: str, style: str) -> list[str]:
        excerpt = place.excerpt
        if excerpt is None:
            return []
        before, marked, after = map(_printable, (excerpt.before, excerpt.marked, excerpt.after))
        if excerpt.is_cut_before:
            before = "..." + before
        if excerpt.is_cut_after:
            after += "..."
        text = one_line(before + marked + after).rstrip()
        if not text:
            return []
        number = str(place.line).rjust(len(gutter))
        underline = " " * width(before) + self._paint(mark * max(width(marked), 1), style)
        return [
            f"{self._paint(number + ' |', 'frame')} {text}",
            f"{self._paint(gutter + ' |', 'frame')} {underline}",
        ]

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._colour else text


def _address(place: Place) -> str:
    return f"{place.path}:{place.line}:{place.column}"


def _printable(text: Masked) -> str:
    return one_line(text.replace("\t", "    "))
