"""Moves apart flows that would run on top of each other. Those with a common source or target may share a line."""

from collections.abc import Iterator

from modeler.diagram.geometry import Polyline

_OFFSETS = (0, -7, 7, -13, 13)

_Channel = tuple[int, float]
"""A line that segments share: the axis on which they have the same coordinate, and that coordinate."""


def _inner_segments(line: Polyline) -> Iterator[tuple[int, _Channel, float, float]]:
    for index in range(1, len(line) - 2):
        a, b = line[index], line[index + 1]
        axis = 0 if a[0] == b[0] else 1
        yield index, (axis, a[axis]), min(a[1 - axis], b[1 - axis]), max(a[1 - axis], b[1 - axis])


class Nudger:
    """Keeps the lines of flows, and offsets inner segments that would run on top of each other."""

    def __init__(self) -> None:
        self._lines: dict[str, Polyline] = {}
        self._channels: dict[_Channel, dict[tuple[str, int], tuple[float, float, str, str]]] = {}
        self._offsets: dict[tuple[str, int], int] = {}
        self._disturbed: set[_Channel] = set()

    def put(self, flow_id: str, line: Polyline, source: str, target: str) -> None:
        self.remove(flow_id)
        self._lines[flow_id] = line
        for index, channel, low, high in _inner_segments(line):
            self._channels.setdefault(channel, {})[flow_id, index] = (low, high, source, target)
            self._disturbed.add(channel)

    def remove(self, flow_id: str) -> None:
        for index, channel, _, _ in _inner_segments(self._lines.pop(flow_id, ())):
            del self._channels[channel][flow_id, index]
            self._offsets.pop((flow_id, index), None)
            self._disturbed.add(channel)

    def settle(self) -> set[str]:
        """Works out the offsets again where lines have changed, and returns the ids of the flows that moved."""
        shifted = set()
        for channel in self._disturbed:
            passing: list[tuple[float, str, str, int]] = []
            for key, (low, high, source, target) in sorted(self._channels[channel].items(), key=lambda item: item[1]):
                passing = [other for other in passing[-40:] if other[0] >= low]
                taken = {offset for _, start, end, offset in passing if start != source and end != target}
                offset = next((offset for offset in _OFFSETS if offset not in taken), 0)
                passing.append((high, source, target, offset))
                if self._offsets.get(key, 0) != offset:
                    self._offsets[key] = offset
                    shifted.add(key[0])
            if not passing:
                del self._channels[channel]
        self._disturbed.clear()
        return shifted

    def line(self, flow_id: str) -> Polyline:
        points = [list(point) for point in self._lines[flow_id]]
        for index, (axis, _), _, _ in _inner_segments(self._lines[flow_id]):
            for point in points[index : index + 2]:
                point[axis] += self._offsets.get((flow_id, index), 0)
        return tuple((x, y) for x, y in points)
