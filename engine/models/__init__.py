"""The classifiers, each declared with its settings."""

from ramanplate.engine.models.forest import Forest
from ramanplate.engine.models.model import Model
from ramanplate.engine.models.svm import Svm

# The quickest comes first, because results are shown as they arrive.
MODELS: dict[str, Model] = {"svm": Svm(), "rf": Forest()}
