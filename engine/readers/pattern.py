"""Labels from file names."""

import re
from pathlib import Path

from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import clean_name, find_label


class Pattern:
    """`{strain}_{plate}_{}`: a field takes as little as it can, `{}` skips, `/` reaches folders."""

    def __init__(self, text: str) -> None:
        self.text = text
        pieces = re.split(r"\{([^{}]*)\}", text.strip())
        literals, fields = pieces[::2], pieces[1::2]
        if any(brace in literal for literal in literals for brace in "{}"):
            raise UserError(f'The pattern "{text}" has a brace that is not paired.')
        if not all(literals[1:-1]):
            raise UserError(f'The pattern "{text}" needs something between two of its fields.')
        self.names: list[str] = []
        expression = re.escape(literals[0])
        for field, literal in zip(fields, literals[1:], strict=True):
            if field.strip():
                if find_label(self.names, field):
                    raise UserError(f'The pattern "{text}" names "{field}" twice.')
                self.names.append(clean_name(field))
            expression += ("([^/]+?)" if field.strip() else "[^/]*?") + re.escape(literal)
        if not self.names:
            raise UserError(f'The pattern "{text}" names no label. Try one like {{strain}}_{{}}.')
        self._expression = re.compile(expression, re.IGNORECASE)
        self._depth = sum(literal.count("/") for literal in literals) + 1

    def labels(self, path: Path) -> dict[str, str]:
        name = "/".join([*path.parent.parts, path.stem][-self._depth :])
        match = self._expression.fullmatch(name)
        if match is None:
            raise UserError(f'its name "{name}" does not fit the pattern "{self.text}".')
        return dict(zip(self.names, match.groups(), strict=True))
