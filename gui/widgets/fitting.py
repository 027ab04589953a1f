"""Keeping pages that are out of sight from taking room."""

from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabWidget


def fit_current_page(pages: QStackedWidget | QTabWidget) -> None:
    """Let `pages` shrink to the page on show. Qt would keep room for the largest."""

    def fit() -> None:
        for at in range(pages.count()):
            shown = at == pages.currentIndex()
            policy = QSizePolicy.Policy.Preferred if shown else QSizePolicy.Policy.Ignored
            if page := pages.widget(at):
                page.setSizePolicy(policy, policy)

    pages.currentChanged.connect(fit)
    fit()
