"""Albedo's recipes as scikit-learn estimators."""

from typing import Any, Self

import numpy
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import Axis, Column, Model, Prediction, Quantity, Table

__all__ = ["Classifier", "Regressor"]


class _Estimator(BaseEstimator):
    model_: Model

    def __init__(self, recipe: str = "auto", axis: Axis | None = None, quantity: Quantity | str = "unstated") -> None:
        self.recipe = recipe
        self.axis = axis
        self.quantity = quantity

    def _table(self, spectra: NDArray[Any], columns: list[Column]) -> Table:
        return Table(columns, self.axis or Axis(values=range(spectra.shape[1])), self.quantity, spectra)

    def _known(self, spectra: NDArray[Any], answers: NDArray[Any], groups: ArrayLike | None) -> Table:
        columns = [Column("answer", map(str, answers))]
        return self._table(
            spectra, columns + ([] if groups is None else [Column("tray", map(str, numpy.ravel(groups)))])
        )

    def _predictions(self, X: ArrayLike) -> tuple[Prediction, ...]:
        check_is_fitted(self)
        rows = self.model_.predict(self._table(validate_data(self, X, reset=False), [])).rows
        if any(row.label == "invalid" for row in rows):
            raise ValueError("a row cannot pass the model's preprocessing; `model_.predict` tells which")
        return rows

    def is_unknown(self, X: ArrayLike) -> NDArray[numpy.bool]:
        """Which rows are unlike the training data. `predict` answers for them too, as scikit-learn expects."""
        return numpy.array([row.label == "unknown" for row in self._predictions(X)])


class Classifier(ClassifierMixin, _Estimator):
    """Each row of X is a spectrum on `axis`. After `fit`, `model_` is an `albedo.Model` with the same labels."""

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Rows of one group stay together in the recipe's own validation."""
        spectra, labels = validate_data(self, X, y)
        check_classification_targets(labels)
        self.classes_ = numpy.unique(labels)
        self.model_ = Model.train(self._known(spectra, labels, groups), label="answer", recipe=self.recipe)
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[numpy.float64]:
        """A column for each of `classes_`."""
        chances = numpy.array([row.probabilities for row in self._predictions(X)])
        names = self.model_.info().classes
        return chances[:, [names.index(str(label)) for label in self.classes_]]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The nearest class of each row."""
        rows = self._predictions(X)
        places = {str(label): place for place, label in enumerate(self.classes_)}
        return numpy.asarray(self.classes_[[places[row.best] for row in rows]])


class Regressor(RegressorMixin, _Estimator):
    """Each row of X is a spectrum on `axis`. After `fit`, `model_` is an `albedo.Model`."""

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Rows of one group stay together in the recipe's own validation."""
        spectra, values = validate_data(self, X, y, y_numeric=True)
        table = self._known(spectra, values.astype(float), groups)
        self.model_ = Model.train(table, value="answer", recipe=self.recipe)
        return self

    def predict(self, X: ArrayLike) -> NDArray[numpy.float64]:
        """The value of each row."""
        return numpy.array([row.value for row in self._predictions(X)])
