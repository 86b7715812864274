"""A table's options in groups: to be edited, and as a handout."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from holodice.engine.commands.options import SetOptions
from holodice.engine.language.words import listed, percent
from holodice.engine.state.rules import EDITION, Chart, Option, Rules, options
from holodice.engine.state.seats import Viewer
from holodice.engine.views.offers import offer
from holodice.engine.views.shapes import Choice, Field, FieldType, Page, Section
from holodice.refusal import objection


class OptionView(Struct):
    field: Field
    original: str  # The texts' own value, if this one differs.
    faults: list[str]
    sets: dict[str, dict[str, str]] = {}  # For each of its values, what other options become.


class OptionGroup(Struct):
    title: str
    options: list[OptionView]
    charts: list[Chart]

    @property
    def changed(self) -> list[OptionView]:
        return [option for option in self.options if option.original]

    @property
    def faults(self) -> list[str]:
        return [fault for option in self.options for fault in option.faults]


class Topic(Struct):
    """One heading of the handout."""

    title: str
    charts: list[Chart]
    points: list[tuple[str, bool]]  # Each rule, and whether it is a house rule.


def option_groups(saved: Rules, edits: Mapping[str, str] = {}) -> list[OptionGroup]:
    """The options as they would stand after some edits, which need not be sound."""
    known, texts = options(type(saved)), type(saved)()
    unread = {k: why for k in known if k in edits and (why := objection(known[k].read, edits[k]))}
    rules = saved.changed({key: edits[key] for key in known if key in edits and key not in unread})
    faults = {key: [unread[key]] if key in unread else [] for key in known}
    for conflict in rules.conflicts():
        if not unread.keys() & conflict.keys:
            for key in conflict.keys:
                faults[key].append(f"{conflict.text(rules, labels=True)}.")
    charts = [chart for chart in rules.charts() if not any(faults[key] for key in chart.keys)]
    differing = rules.house_rules()
    groups: dict[str, OptionGroup] = {}
    for key, option in known.items():
        title = option.setting.group
        group = groups.setdefault(title, OptionGroup(title, [], [c for c in charts if c.group == title]))
        original = option.write(texts) if key in differing else ""
        group.options.append(OptionView(_field(option, rules), original, faults[key], _sets(option, saved)))
    return list(groups.values())


def _sets(option: Option, saved: Rules) -> dict[str, dict[str, str]]:
    """Going back to the saved edition brings back the saved options, house rules and all."""
    if option.key != EDITION:
        return {}
    after = {word: saved.changed({option.key: word}).as_text() for word in option.words}
    keys = [key for key in saved.as_text() if key != option.key and len({a[key] for a in after.values()}) > 1]
    after[option.write(saved)] = saved.as_text()
    return {word: {key: texts[key] for key in keys} for word, texts in after.items()}


def _field(option: Option, rules: Rules) -> Field:
    setting, choices = option.setting, list(map(Choice, option.words))
    kind: FieldType = ("text" if option.words else "number") if option.is_number else "choice"
    return Field(option.key, setting.label, kind, choices, option.write(rules), True, setting.help)


def table_options(viewer: Viewer) -> Page:
    """For a front end that has only plain forms."""
    rules = viewer.state.rules
    sections = []
    for group in option_groups(rules):
        notes = [chart_line(chart) for chart in group.charts]
        if group.changed:
            notes.append(f"House rules: {listed([option.field.label for option in group.changed])}.")
        form = offer(viewer, "Save", SetOptions(), [option.field for option in group.options])
        sections.append(Section(group.title, text="\n".join(notes), form=form))
    reset = [offer(viewer, "Use the texts' rules", SetOptions(reset=True))] if rules.house_rules() else []
    return Page("Options", sections, offers=reset)


def chart_line(chart: Chart) -> str:
    bands = (f"{b.outcome} {b.span} ({percent(chart.chance(b))})" for b in chart.bands)
    return f"{chart.caption}: {', '.join(bands)}."


def handout(rules: Rules) -> Sequence[Topic]:
    differing, charts = set(rules.house_rules()), rules.charts()
    return [
        Topic(
            title,
            [chart for chart in charts if chart.group == title],
            [(point.text, not differing.isdisjoint(point.keys)) for point in points],
        )
        for title, points in rules.explained().items()
    ]
