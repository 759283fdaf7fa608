from modeler.debugger.scene import occupancies
from tests.debugger.sessions import do, open_session
from tests.exchange.logs.test_batches import nested


def test_a_deep_batch_is_one_marker():
    session = open_session(nested(3000))
    do(session, "run", 2000.5)
    [marker] = occupancies(session.now, ["Pack"], None, ["Yard"])["Pack"].inside
    assert (marker.is_batch, marker.is_marked) == (True, False)
