"""BPMN to a model. An import goes: `document` → `diagram` and `parameters` → `draft` → `importing`."""
