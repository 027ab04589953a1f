"""Held-out MCC of each model's quicker form, beside that of the exact one, on the same folds."""

import numpy as np
from bench_replicate_lda import cases as real_cases
from bench_scale import study

from ramanplate.engine.models import MODELS
from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.cross_validation import cross_validate
from ramanplate.engine.validation.study import make_study
from support.spectra import DATA


def cases():
    yield "simulated", study(3, 96, 15, 1024), Roles(target="strain")
    # Smaller sets never get a quicker form.
    for title, contents, target, batch, _ in real_cases() if DATA.is_dir() else ():
        if len(contents.labels) > 1000:
            yield f"{title}, {target}", contents, Roles(target=target, batch=batch)


def measure():
    for title, contents, roles in cases():
        found = make_study(contents, Settings(roles=roles), Progress())
        lesson, said = found.lesson(Progress()), []
        for name in ("rf", "lasso", "pca_lasso"):
            quicker = MODELS[name].suited(len(lesson.classes), 10**4, len(found.classes))
            if quicker == MODELS[name]:
                continue
            with MODELS[name].pool() as pool:
                exact, quick = (
                    cross_validate(pool, model, lesson, found.folds).wait(Progress()).score
                    for model in (MODELS[name], quicker)
                )
            said.append(f"{name} {exact:.3f}, {quick:.3f}")
        yield f"{title}, {np.shape(lesson.intensity)}: {'; '.join(said)}"
