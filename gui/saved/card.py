"""A saved model's predictions, on a card."""

from ...engine.base.wording import count
from ..state.predictor import Predictor
from ..widgets.card import CAUTION, FACT, AnswerCard

_MOST_NAMED = 3


class PredictionsCard(AnswerCard):
    """Says what the model in use calls the spectra."""

    def __init__(self) -> None:
        super().__init__()
        self.more.setText("About the model")

    def show_predictions(self, predictor: Predictor) -> None:
        """Show its predictions, or say why there are none."""
        model, found = predictor.model, predictor.predictions
        if model is None:
            advice = "In Predict, train a model on these spectra, or open a saved one."
            self.show_advice("No model is in use.", predictor.problem or advice)
            return
        notes = " ".join([*(found.notes if found else []), *model.about.notes])
        if found is None:
            mark, effect = (
                (CAUTION, "No predictions.") if predictor.problem else (FACT, "Predicting…")
            )
            self.show_answer(mark, effect, predictor.problem, notes, model.describe())
            return
        calls = found.predicted[found.predicted != ""].value_counts()
        named = [f"{name} ({number:,})" for name, number in calls.head(_MOST_NAMED).items()]
        if len(calls) > _MOST_NAMED:
            named.append(f"and {count(len(calls) - _MOST_NAMED, 'other')}")
        effect = f"The spectra are called {', '.join(named)}." if named else "No predictions."
        mark = CAUTION if model.warning or not named else FACT
        self.show_answer(mark, effect, found.summary(), notes, model.describe())
