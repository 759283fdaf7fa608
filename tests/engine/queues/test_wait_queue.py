"""A waiting line behaves as a sorted list, with and without its search tree."""

from bisect import insort
from random import Random

import pytest

from modeler.engine.queues.entries import Ticket, Tickets, first_in_first_out
from modeler.engine.queues.wait_queue import Line
from modeler.engine.tokens.token import NOBODY


def order(ticket):
    return ticket.rank, ticket.key, ticket.serial


def check_tree(line):
    def under(node):
        """The tickets of a subtree in order, and its height."""
        if node is None:
            return [], 0
        (left, left_height), (right, right_height) = under(node.left), under(node.right)
        tickets = [*left, node, *right]
        assert all(child.parent is node for child in (node.left, node.right) if child)
        assert abs(left_height - right_height) <= 1
        assert node.height == 1 + max(left_height, right_height)
        assert node.least == min(each.need for each in tickets)
        assert node.other_least == min(each.other_need for each in tickets)
        return tickets, node.height

    assert line.root is None or under(line.root)[0] == line.tickets(line.size)


@pytest.mark.parametrize("spread", [1, 5, 10_000])
def test_a_line_agrees_with_a_sorted_list(spread):
    random, line, listed, has_tree = Random(spread), Line(first_in_first_out(Tickets())), [], []
    for serial in range(4000):
        grows = serial % 2000 < 900
        if not listed or random.random() < (0.8 if grows else 0.2):
            ticket = Ticket(NOBODY, float(random.randrange(min(spread, 3))), serial)
            ticket.key = float(random.randrange(spread))
            ticket.need, ticket.other_need = random.randrange(-2, 100), random.randrange(100)
            line.add(ticket)
            insort(listed, ticket, key=order)
        else:
            line.remove(listed.pop(random.choice([0, -1, random.randrange(len(listed))])))
        skipped, room, other_room = random.randint(0, len(listed)), random.randrange(-3, 20), random.randrange(100)
        fitting = (each for each in listed[skipped:] if each.need <= room and each.other_need <= other_room)
        assert line.find(listed[skipped - 1] if skipped else None, room, other_room) is next(fitting, None)
        if serial % 50 == 0:
            assert line.tickets(line.size + 1) == listed == line.tickets(line.size + 1, True)[::-1]
            assert not skipped or line.count_before(listed[skipped - 1]) == skipped - 1
            check_tree(line)
            has_tree.append(line.root is not None)
    assert any(has_tree)
    assert not has_tree[-1]
    line.clear()


@pytest.mark.parametrize("spread", [3, 10**9])
def test_a_very_long_line_stays_in_order_while_its_tickets_are_used_again(spread):
    random, tickets = Random(spread), Tickets()
    lines = [Line(first_in_first_out(tickets)) for _ in range(2)]
    listed, landmarks = [[], []], []
    for serial in range(30_000):
        which = random.random() < 0.3
        if listed[which] and random.random() < 0.3:
            ticket = listed[which].pop(random.randrange(len(listed[which])))
            lines[which].remove(ticket)
            tickets.retire(ticket)
        else:
            ticket = tickets.issue(NOBODY, float(random.randrange(2)), serial)
            ticket.key = float(random.randrange(spread))
            lines[which].add(ticket)
            insort(listed[which], ticket, key=order)
        if lines[0].landmarks and lines[0].landmarks not in landmarks:
            landmarks.append(lines[0].landmarks)
    assert len(landmarks) > 1 or spread == 3
    for line, wanted in zip(lines, listed, strict=True):
        assert line.tickets(line.size) == wanted
        check_tree(line)
        line.clear()
