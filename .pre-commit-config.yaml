# The tools are those of the project's own environment, so they have the versions that CI uses.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^modeler/
        pass_filenames: false
      - id: import-rules
        name: import rules
        entry: .venv/bin/lint-imports --no-cache
        language: system
        files: ^modeler/
        pass_filenames: false
