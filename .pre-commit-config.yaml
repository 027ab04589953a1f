# The project's own environment runs these, so the versions are those of .ci/run.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check --fix
        entry: bash .ci/uv run --group dev ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: bash .ci/uv run --group dev ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: bash .ci/uv run --group dev mypy
        language: system
        types: [python]
        pass_filenames: false
      - id: layers
        name: lint-imports
        entry: bash .ci/uv run --group dev lint-imports
        language: system
        types: [python]
        pass_filenames: false
