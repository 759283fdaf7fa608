"""BPMN 2.0. An import goes: `document` → `diagram` and `parameters` → `draft` → `importing`."""
