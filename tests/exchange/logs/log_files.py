"""Writes small event logs, and reads them as the import does."""

from modeler.exchange.logs.events import load_log


def log_in(path):
    return load_log(path)[0]


def log_of(folder, text, name="log.csv"):
    (path := folder / name).write_text(text, encoding="utf-8")
    return log_in(path)


def work_in(log):
    """Each piece of work as its activity, and the minutes of its start and its end since the first start."""
    starts, ends = (((times - log.start.min()) / 60).tolist() for times in (log.start, log.end))
    return list(zip([log.activity_names[each] for each in log.activity], starts, ends, strict=True))


def remarks_on(log):
    return list(map(str, log.remarks))
