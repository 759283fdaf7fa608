"""A waiting line behaves as a sorted list, with and without its search tree."""

from bisect import insort
from random import Random

import pytest

from modeler.engine.queues.disciplines import first_in_first_out
from modeler.engine.queues.entries import EntryFactory, QueueEntry
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.token import NO_TOKEN


def order(entry):
    return entry.rank, entry.key, entry.serial


def check_tree(queue):
    def under(node):
        """The tickets of a subtree in order, and its height."""
        if node is None:
            return [], 0
        (left, left_height), (right, right_height) = under(node.left), under(node.right)
        entries = [*left, node, *right]
        assert all(child.parent is node for child in (node.left, node.right) if child)
        assert abs(left_height - right_height) <= 1
        assert node.height == 1 + max(left_height, right_height)
        assert node.least == min(each.need for each in entries)
        assert node.other_least == min(each.other_need for each in entries)
        return entries, node.height

    assert queue.root is None or under(queue.root)[0] == queue.entries(queue.size)


@pytest.mark.parametrize("spread", [1, 5, 10_000])
def test_a_line_agrees_with_a_sorted_list(spread):
    random, queue, listed, has_tree = Random(spread), WaitQueue(first_in_first_out(EntryFactory())), [], []
    for serial in range(4000):
        grows = serial % 2000 < 900
        if not listed or random.random() < (0.8 if grows else 0.2):
            entry = QueueEntry(NO_TOKEN, float(random.randrange(min(spread, 3))), serial)
            entry.key = float(random.randrange(spread))
            entry.need, entry.other_need = random.randrange(-2, 100), random.randrange(100)
            queue.add(entry)
            insort(listed, entry, key=order)
        else:
            queue.remove(listed.pop(random.choice([0, -1, random.randrange(len(listed))])))
        skipped, room, other_room = random.randint(0, len(listed)), random.randrange(-3, 20), random.randrange(100)
        fitting = (each for each in listed[skipped:] if each.need <= room and each.other_need <= other_room)
        assert queue.find(listed[skipped - 1] if skipped else None, room, other_room) is next(fitting, None)
        if serial % 50 == 0:
            assert queue.entries(queue.size + 1) == listed == queue.entries(queue.size + 1, True)[::-1]
            assert not skipped or queue.count_before(listed[skipped - 1]) == skipped - 1
            check_tree(queue)
            has_tree.append(queue.root is not None)
    assert any(has_tree)
    assert not has_tree[-1]
    queue.clear()


@pytest.mark.parametrize("spread", [3, 10**9])
def test_a_very_long_line_stays_in_order_while_its_tickets_are_used_again(spread):
    random, entries = Random(spread), EntryFactory()
    wait_queues = [WaitQueue(first_in_first_out(entries)) for _ in range(2)]
    listed, tree_index = [[], []], []
    for serial in range(30_000):
        which = random.random() < 0.3
        if listed[which] and random.random() < 0.3:
            entry = listed[which].pop(random.randrange(len(listed[which])))
            wait_queues[which].remove(entry)
            entries.retire(entry)
        else:
            entry = entries.issue(NO_TOKEN, float(random.randrange(2)), serial)
            entry.key = float(random.randrange(spread))
            wait_queues[which].add(entry)
            insort(listed[which], entry, key=order)
        if wait_queues[0].tree_index and wait_queues[0].tree_index not in tree_index:
            tree_index.append(wait_queues[0].tree_index)
    assert len(tree_index) > 1 or spread == 3
    for queue, wanted in zip(wait_queues, listed, strict=True):
        assert queue.entries(queue.size) == wanted
        check_tree(queue)
        queue.clear()
