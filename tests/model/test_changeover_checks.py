import pytest

from modeler.model.storage.reading import from_data
from tests.engine.models import activity, block
from tests.model.test_checks import line, problems

RESOURCES = [{"name": name} for name in ("Operator", "M1", "M2", "places")]
EITHER = {"any_of": ["M1", "M2"]}
BY_WEIGHT = "if(weight > 1, 'M1', 'M2')"


def step(*needs, name="Mill", capacity=None, **setup):
    requests = [{"resource": need} if isinstance(need, str) else need for need in needs]
    fields = {} if capacity is None else {"capacity": capacity}
    return activity(name, 1, **fields) | {"resources": requests, "setup": {"by": "weight", "duration": 1, **setup}}


def shop(*steps):
    return line(*steps, resources=RESOURCES)


def holding(name, inner):
    return shop(block("acquire", "Get", resources=[{"resource": name}]), inner, block("release", "Give"))


@pytest.mark.parametrize(
    ("data", "says", "choices"),
    [
        (shop(step("Operator", "M1")), 'sets up: "Operator" or "M1"', ['Set up "Operator"', 'Set up "M1"']),
        (shop(step("Operator", EITHER)), "Say which", ['Set up "Operator"', 'Set up "M1" or "M2"']),
        (shop(step("M1", on="places")), "no places to set up", ['Set up "M1"']),
        (shop(step("M1", on="M2", capacity=1)), "does not request", ['Set up "M1"', "Set up its places"]),
        (shop(step("Operator", on="operater")), 'Did you mean "Operator"', ['Set up "Operator"']),
        (holding("M1", step()), "needs something to set up", ['Set up "M1"']),
        (
            shop(step("places", on="places", capacity=1)),
            "could mean",
            ["Set up its places"],
        ),
    ],
)
def test_an_unclear_changeover_is_an_error_and_each_choice_mends_it(data, says, choices):
    (problem,) = problems(data)
    assert (problem.severity, problem.element, problem.path) == ("error", 'Activity "Mill"', ("setup", "on"))
    assert says in problem.message
    assert [fix.title for fix in problem.fixes] == choices
    assert all(problems(fix.apply(from_data(data))) == [] for fix in problem.fixes)


@pytest.mark.parametrize(
    "data",
    [
        shop(step("M1")),
        shop(step("Operator", "M1", capacity=1)),
        shop(step("Operator", "M1", on="M1")),
        shop(step("Operator", EITHER, on="M2")),
        shop(step("Operator", BY_WEIGHT, on=BY_WEIGHT)),
        shop(step("Operator", BY_WEIGHT, on="M2")),
        shop(step("Operator", "places", on="places")),
        shop(step(on="places", capacity=2)),
        holding("M1", step("Operator", on="M1")),
        shop(step("Operator", capacity=1), step("Operator", "M2", name="Drill", on="M2")),
    ],
)
def test_a_clear_changeover_is_no_problem(data):
    assert problems(data) == []


def test_places_by_default_are_a_warning_where_another_activity_sets_up_the_resource():
    data = shop(step("Operator", "M1", capacity=1), step("M1", name="Drill"))
    (problem,) = problems(data)
    assert (problem.severity, problem.element) == ("warning", 'Activity "Mill"')
    mended = [fix.apply(from_data(data)) for fix in problem.fixes]
    assert [each.by_name["Mill"].setup.on for each in mended] == ["M1", "places"]
    assert [problems(each) for each in mended] == [[], []]
