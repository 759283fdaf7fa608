"""BPMN files with BPSim scenarios, from a short notation."""

from xml.sax.saxutils import quoteattr

from tests.exchange.bpmn.diagrams import document, imported, outcome, steps

STAFF = '<resource id="clerk" name="Clerk"/><resource id="boss" name="Boss"/><resource id="room" name="Room"/>'


def value(given, calendar=None):
    """A number, a truth, an XPath expression, or a tag with its attributes after "<"."""
    valid = f' validFor="{calendar}"' if calendar else ""
    if str(given).startswith("<"):
        return given if given.endswith(">") else f"<s:{given[1:]}{valid}/>"
    kind = {bool: "Boolean", int: "Numeric", float: "Floating", str: "Expression"}[type(given)]
    return f"<s:{kind}Parameter value={quoteattr(str(given).lower() if kind == 'Boolean' else str(given))}{valid}/>"


def of(element, **parameters):
    """A dict gives values by calendar, with None for the default. A name in lower case is a property."""

    def spelled(name, given):
        values = "".join(value(v, c) for c, v in (given if isinstance(given, dict) else {None: given}).items())
        return (
            f'<s:Property name="{name}">{values}</s:Property>' if name.islower() else f"<s:{name}>{values}</s:{name}>"
        )

    inner = "".join(spelled(*item) for item in parameters.items())
    return f'<s:ElementParameters elementRef="{element}"><s:Parameters>{inner}</s:Parameters></s:ElementParameters>'


def calendar(name, start, end, *lines):
    """Times are as in "0101T09", in 2024, which begins on a Monday."""
    event = "\n".join((f"DTSTART:2024{start}0000", f"DTEND:2024{end}0000", *lines))
    return f'<s:Calendar id="{name}" name="{name}">BEGIN:VEVENT\n{event}\nEND:VEVENT</s:Calendar>'


def scenario(*parts, name="one", days=7, settings='baseTimeUnit="min"', attributes="", more=""):
    length = f'<s:Duration><s:DurationParameter value="P{days}D"/></s:Duration>' if days else ""
    own = f"<s:ScenarioParameters {settings}>{length}{more}</s:ScenarioParameters>"
    return f'<s:Scenario id="{name}" {attributes}>{own}{"".join(parts)}</s:Scenario>'


def file(*scenarios, ways="start>A>end", written=""):
    data = f"<s:BPSimData>{''.join(scenarios)}</s:BPSimData>"
    return document(
        steps(ways, written), STAFF, f"<relationship><extensionElements>{data}</extensionElements></relationship>"
    )


def arrivals(count=100, gap=10):
    return of("start", InterTriggerTimer=gap, TriggerCount=count)


def read(folder, *parts, ways="start>A>end", written="", **settings):
    return imported(folder, file(scenario(*parts, **settings), ways=ways, written=written))


def figures(folder, *parts, **options):
    return outcome(read(folder, *parts, **options).model).statistics


def said(result):
    return "\n".join(map(str, result.remarks))
