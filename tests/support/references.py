"""Other people's implementations, which the tests and benchmarks compare ours with."""

import warnings

import numpy as np


def ramanspy_yeast(shift, intensity, blank=0.0, crop_first=False):
    """The yeast paper's steps in ramanspy, but for its area step, which numpy 2.4 broke."""
    import ramanspy

    steps = ramanspy.preprocessing
    crop = steps.misc.Cropper(region=(300, 1800))
    spectra = ramanspy.SpectralContainer(intensity, shift)
    if crop_first:
        spectra = steps.misc.Cropper(region=(300, None)).apply(spectra)
    spectra = steps.despike.WhitakerHayes().apply(spectra)
    spectra = ramanspy.SpectralContainer(spectra.spectral_data - blank, spectra.spectral_axis)
    rest = [
        steps.denoise.SavGol(window_length=5, polyorder=3),
        steps.baseline.ModPoly(poly_order=5),
    ]
    spectra = steps.Pipeline([crop, *rest] if crop_first else [*rest, crop]).apply(spectra)
    axis, values = spectra.spectral_axis, spectra.spectral_data
    return axis, values / np.trapezoid(values, axis)[:, None]


def statsmodels_lmm(intensity, batches):
    """One MixedLM a point, and the paper's rescaling of its residuals."""
    from statsmodels.regression.mixed_linear_model import MixedLM

    corrected = np.empty_like(intensity)
    for point, values in enumerate(intensity.T):
        with warnings.catch_warnings(action="ignore"):
            fit = MixedLM(values, np.ones(len(values)), batches).fit(reml=True, method="powell")
        effects = {batch: effect.iloc[0] for batch, effect in fit.random_effects.items()}
        residual = values - fit.fe_params[0] - np.array([effects[batch] for batch in batches])
        overall = residual.std(ddof=1)
        for batch in effects:
            residual[batches == batch] *= overall / residual[batches == batch].std(ddof=1)
        corrected[:, point] = residual + fit.fe_params[0]
    return corrected


def plain_grid(intensity, classes, batches):
    """The yeast paper's Figure 8 as a plain script would make it: the pooled MCC of each cell."""
    import pandas as pd
    from neuroCombat import neuroCombat
    from sklearn import model_selection as splits
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.metrics import matthews_corrcoef
    from sklearn.svm import SVC

    versions = {
        "none": intensity,
        "lmm": statsmodels_lmm(intensity, batches),
        "combat": neuroCombat(intensity.T, pd.DataFrame({"b": batches}), "b")["data"].T,
    }
    models = {
        "svm": SVC(C=100, class_weight="balanced"),
        "rf": RandomForestClassifier(300, class_weight="balanced", random_state=0),
    }
    schemes = {
        "held_out": (classes, batches, splits.LeaveOneGroupOut()),
        "shuffled": (classes, None, splits.StratifiedKFold(5, shuffle=True, random_state=0)),
        "batch_probe": (batches, classes, splits.LeaveOneGroupOut()),
    }
    return {
        (name, correction, scheme): matthews_corrcoef(
            true, splits.cross_val_predict(model, values, true, groups=groups, cv=folds)
        )
        for name, model in models.items()
        for correction, values in versions.items()
        for scheme, (true, groups, folds) in schemes.items()
    }
