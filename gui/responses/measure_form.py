"""The fields of one measure."""

import re

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from ...engine.base.errors import UserError
from ...engine.declared import changed
from ...engine.measures.definitions import Band, Component, Formula, Measure
from ..widgets.controls import NO_MARGINS, Choice, configured, holder, label, line, stack, tip
from ..widgets.form import NumberBox

_FIGURES = {"Area": "area", "Height": "height", "Position": "position", "Width": "width"}
_OF_A_COMPONENT = {"Amount": "amount", "Share of all components": "share"}
_SHAPES = {"No fit": None, "Gaussian": "gaussian", "Lorentzian": "lorentzian", "Voigt": "voigt"}


class MeasureForm(QWidget):
    """Shows the fields of one kind of measure. After `edited`, `typed` gives the new measure."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name = configured(QLineEdit(), accessibleName="Name", maxLength=60)
        self.low, self.high = (NumberBox(-10_000, 10_000, "cm⁻¹", 1) for _ in range(2))
        self.figure = Choice(self.edited.emit, "Take its", 7)
        self.shape = Choice(self.edited.emit, "Fit", 9)
        self.shape.setToolTip(tip("Fit peaks of this shape, to tell overlapping bands apart."))
        self.peak = configured(QLineEdit(), accessibleName="Peak", placeholderText="the summit")
        self.others = configured(QLineEdit(), accessibleName="Other peaks", placeholderText="none")
        self.peak.setToolTip(tip("About where the peak that you want to measure lies, in cm⁻¹."))
        self.others.setToolTip(
            tip("About where the peaks that overlap it lie, with spaces between.")
        )
        self.insert = Choice(self._insert, "Insert a measure", 7)
        self.expression = configured(
            QLineEdit(), accessibleName="Formula", placeholderText="Such as CD / (CD + CH)"
        )
        for field in (self.name, self.peak, self.others, self.expression):
            field.editingFinished.connect(self.edited)
        for box, name in ((self.low, "From"), (self.high, "To")):
            box.setAccessibleName(name)
            box.setStepType(box.StepType.DefaultStepType)
            box.valueChanged.connect(self.edited)
        self._limits = holder(line(*_titled({"From": self.low, "to": self.high})))
        self._peaks = holder(line(*_titled({"Peak near": self.peak, "beside": self.others})))
        self._fit = holder(line(*_titled({"Fit": self.shape}), (self._peaks, 1)))
        self._how = holder(line(*_titled({"Take its": self.figure}), (self._fit, 1), None))
        self._formula = holder(line(label("=", wrap=False), self.expression, self.insert))
        first = line(label("Name", wrap=False), (self.name, 1), self._limits, (self._formula, 2))
        stack(first, self._how, on=self, margins=NO_MARGINS)

    def show_measure(self, measure: Measure, earlier: list[str]) -> None:
        """`earlier` are the names that a formula may use."""
        self.insert.offer([("Insert…", ""), *((name, name) for name in earlier)], "")
        self._measure, is_band = measure, isinstance(measure, Band)
        with QSignalBlocker(self):
            self.name.setText(measure.name)
            if isinstance(measure, Band):
                self.low.setValue(measure.low)
                self.high.setValue(measure.high)
                self.figure.offer(_FIGURES.items(), measure.figure)
                self.shape.offer(_SHAPES.items(), measure.shape)
                own, *others = [f"{peak:g}" for peak in measure.peaks] or [""]
                self.peak.setText(own)
                self.others.setText(" ".join(others))
                self._peaks.setVisible(measure.shape is not None)
            elif isinstance(measure, Component):
                self.figure.offer(_OF_A_COMPONENT.items(), measure.figure)
            else:
                self.expression.setText(measure.expression)
            self._limits.setVisible(is_band)
            self._fit.setVisible(is_band)
            self._how.setVisible(not isinstance(measure, Formula))
            self._formula.setVisible(isinstance(measure, Formula))

    def _insert(self) -> None:
        self.expression.insert(self.insert.value)
        self.insert.setCurrentIndex(0)
        self.expression.setFocus()

    def typed(self) -> Measure:
        """The measure as the fields have it. Raises UserError if they make none."""
        if isinstance(self._measure, Formula):
            return Formula(name=self.name.text(), expression=self.expression.text().strip())
        if isinstance(self._measure, Component):
            return changed(self._measure, name=self.name.text(), figure=self.figure.value)
        low, high = self.low.value(), self.high.value()
        if low >= high:  # The limit that was not typed makes way, so either can be typed first.
            width, is_low_new = self._measure.high - self._measure.low, low != self._measure.low
            low, high = (low, low + width) if is_low_new else (high - width, high)
        # A comma before one digit is a decimal comma. Any other parts two peaks.
        text = f"{self.peak.text()} {self.others.text()}" if self.shape.value else ""
        if text.strip() and not self.peak.text().strip():
            raise UserError("Say near which shift the peak lies that you want to measure.")
        text = re.sub(r",(?=\d\b)", ".", text)
        try:
            peaks = [float(each) for each in re.split(r"[\s,;]+", text) if each]
        except ValueError as error:
            raise UserError("Give the peaks as numbers, such as 1440 1462.") from error
        if (low, high) != (self._measure.low, self._measure.high):
            peaks = [peak for peak in peaks if low < peak < high]
        how = {"figure": self.figure.value, "shape": self.shape.value, "peaks": peaks}
        return changed(self._measure, name=self.name.text(), low=low, high=high, **how)


def _titled(fields: dict[str, QWidget]) -> list[QWidget]:
    return [each for text, field in fields.items() for each in (label(text, wrap=False), field)]
