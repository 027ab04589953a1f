"""What every methods paragraph shares: its references, and the preprocessing that was run."""

from ..base.wording import count
from ..preprocessing.step import Step, UnknownStep
from ..validation.analysis import Result
from ..validation.rotation import ROTATIONS

_YEAST = (
    "Arcadia Science (2026). Cross-validation reveals strong batch effects in Raman spectra of "
    "biological samples. doi:10.57844/arcadia-xdmk-yq0w"
)
_SOURCES = {
    "whitaker-hayes": "Whitaker and Hayes, Chemometr. Intell. Lab. Syst. 179:82 (2018)",
    "savitzky-golay": "Savitzky and Golay, Anal. Chem. 36:1627 (1964)",
    "derivative": "Savitzky and Golay, Anal. Chem. 36:1627 (1964)",
    "whittaker": "Eilers, Anal. Chem. 75:3631 (2003)",
    "asls": "Eilers, Anal. Chem. 75:3631 (2003)",
    "airpls": "Zhang, Chen and Liang, Analyst 135:1138 (2010)",
    "arpls": "Baek et al., Analyst 140:250 (2015)",
    "snip": "Ryan et al., Nucl. Instrum. Meth. B 34:396 (1988)",
    "modpoly": "Lieber and Mahadevan-Jansen, Appl. Spectrosc. 57:1363 (2003)",
    "elbow": _YEAST,
    "lmm": _YEAST,
    "audit": _YEAST,
    "combat": "Johnson, Li and Rabinovic, Biostatistics 8:118 (2007)",
    "sparse": "Pavillon and Smith (2021). Deriving accurate molecular indicators of protein "
    "synthesis through Raman-based sparse classification. Analyst. doi:10.1039/D1AN00412C",
    "lasso": "Friedman, Hastie and Tibshirani, J. Stat. Softw. 33:1 (2010)",
    "fdr": "Benjamini and Hochberg, J. R. Stat. Soc. B 57:289 (1995)",
    "mcc": "Gorodkin, Comput. Biol. Chem. 28:367 (2004)",
    "rotation": "Langsrud, Stat. Comput. 15:53 (2005)",
    "z prime": "Zhang, Chung and Oldenburg, J. Biomol. Screen. 4:67 (1999)",
    "vca": "Nascimento and Dias, IEEE Trans. Geosci. Remote Sens. 43:898 (2005)",
    "ramanspy": "Georgiev et al., Anal. Chem. 96:8492 (2024)",
    "holm": "Holm, Scand. J. Stat. 6:65 (1979)",
    "statsmodels": "Seabold and Perktold, Proc. 9th Python in Science Conf. 92 (2010)",
    "sklearn": "Pedregosa et al., J. Mach. Learn. Res. 12:2825 (2011)",
}


class References:
    """The sources of one methods paragraph, numbered as they are first cited."""

    def __init__(self) -> None:
        self.cited: list[str] = []

    def __call__(self, key: str) -> str:
        """Such as " [2]", for a step, a model or a correction. Empty if it has no source."""
        if key not in _SOURCES:
            return ""
        if _SOURCES[key] not in self.cited:
            self.cited.append(_SOURCES[key])
        return f" [{self.cited.index(_SOURCES[key]) + 1}]"


def treatment(result: Result, spectra: int, cite: References) -> str:
    """The sentence on how so many spectra were preprocessed, with only the steps that did work."""
    done = []
    for _, step in result.recipe.active:
        passed_over, given = result.unjudged.get(step.step, (0, 1))
        if step.step not in result.idle_steps and passed_over < given:
            partly = f", which could judge only {given - passed_over:,} of {given:,}"
            done.append(_described(step) + cite(step.step))
            done[-1] += partly if passed_over else ""
    steps = "; ".join(done)
    only = "".join(f" with {n} {' or '.join(v)}" for n, v in result.settings.where.items())
    if result.settings.ids is not None:
        only += f", with {result.settings.rule}," if result.settings.rule else ", selected by hand,"
    how = f"treated in this order: {steps}" if steps else "used as imported"
    return f"{count(spectra)}{' (simulated)' if result.simulated else ''}{only} were {how}."


def rotation_text(cite: References) -> str:
    """The sentence on the test of whether classes differ."""
    return (
        f"Whether the classes differ was tested by {ROTATIONS:,} rotations{cite('rotation')} of "
        "the units' means, with the batches projected out. The statistic, fixed beforehand, was "
        "the squared length of the contrast less its expected noise, with each point over its SD "
        "within units."
    )


def _described(step: Step) -> str:
    if isinstance(step, UnknownStep):
        named = step.model_dump(exclude={"step", "enabled"}).items()
        return f"{step.step} ({', '.join(f'{name} {value}' for name, value in named)})"
    settings = []
    for name, field in type(step).model_fields.items():
        value, extra = getattr(step, name), field.json_schema_extra
        if field.title and value is not False:
            unit = extra.get("unit", "") if isinstance(extra, dict) else ""
            shown = f"{value:g}" if isinstance(value, float) else value
            words = [field.title.lower()] if value is True else [field.title.lower(), shown, unit]
            settings.append(" ".join(map(str, words)).strip())
    title = step.title[0].lower() + step.title[1:]
    return f"{title} ({', '.join(settings)})" if settings else title
