from tests.engine.models import activity, arrivals, end_times, figures, model, sink


def test_costs_can_be_variables():
    work = activity("Work", 30, "R", consumes=[{"material": "M", "quantity": 2}])
    data = model(
        [arrivals(0), work, sink()],
        variables={"wage": 20, "price": 3},
        resources=[{"name": "R", "cost_per_hour": "wage", "cost_per_use": "wage / 20"}],
        materials=[
            {"name": "M", "reorder_at": -1, "order_quantity": 2, "unit_cost": "price", "order_cost": "2 * price"}
        ],
    )
    assert figures(data, "resources.R.cost", "materials.M.cost", "cases.cost.mean") == [11, 12, 17]


def test_a_sources_priority_can_be_a_variable():
    def ends(urgency):
        rush = arrivals(2, name="Rush") | {"priority": "urgency"}
        steps = [arrivals(0, 1), activity("Desk", 5, capacity=1), sink()]
        return end_times(model(steps, [rush, "Desk"], variables={"urgency": urgency}))

    assert (ends(1), ends(0)) == ([5, 15, 10], [5, 10, 15])
