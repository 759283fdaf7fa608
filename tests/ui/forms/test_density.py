import pytest

from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.parser import parse
from modeler.ui.forms.density_plot import outline_of
from tests.engine.models import block, figures, model, sink

DRAWS = """uniform(2, 9); randint(1, 7); exponential(5); normal(5, 4, 2); lognormal(6, 3); triangular(1, 2, 9);
pert(1, 2, 9); erlang(6, 3); gamma(2, 3); weibull(1.5, 4); beta(2, 5); poisson(4); discrete(1, 3, 5, 4, 9, 2)"""


@pytest.mark.parametrize("text", [text.strip() for text in DRAWS.split(";")])
def test_the_picker_shows_what_the_engine_draws(text):
    call = parse(text)
    shown = outline_of(call.function, [argument.value for argument in call.arguments])
    source, record = block("source", "In", every=1, limit=8000), block("record", "Note", tallies={"x": text})
    (drawn,) = figures(model([source, record, sink()]), "tallies.x")
    assert [shown.mean, *shown.percentiles[1:3]] == pytest.approx([drawn["mean"], drawn["p50"], drawn["p90"]], rel=0.05)


def test_every_distribution_is_covered():
    others = {"chance", "series", "empirical"}
    assert all(f"{name}(" in DRAWS for name, function in FUNCTIONS.items() if function.draws and name not in others)
