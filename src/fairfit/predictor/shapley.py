"""Shapley values: what a prediction owes to each input.

The inputs become known one by one, in many orders, while the joint model draws the rest. So columns
that go together share their effect, and no row is scored that could not exist.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from fairfit.arrays import Array, ratio
from fairfit.predictor.joint import JointModel
from fairfit.predictor.partial import completions, patterns
from fairfit.predictor.predictor import Predictor

_BASE_DRAWS = 512
_MAIN_COLUMNS = 15  # that take every place in the order. The others always come after them.


class Contributions(NamedTuple):
    base: Array  # the score where nothing is known
    values: Array  # by row and input


def contributions(predictor: Predictor, table: pd.DataFrame, unknown: Array) -> Contributions:
    """Return values that add up from the base to each row's `explained_score`."""
    task, n_inputs = predictor.task, table.shape[1]
    base, values = np.zeros(len(table)), np.zeros(table.shape)
    ranked = table.columns.get_indexer(predictor.ranked_inputs)
    n_scored = predictor.n_draws * min(n_inputs, _MAIN_COLUMNS) + n_inputs
    for rows, known in patterns(unknown, n_scored * n_inputs):
        batch, players = table.iloc[rows], ranked[known[ranked]]
        y_score = predictor.expected(batch, unknown[rows]).y_score
        y_pred = task.decide(y_score, predictor.threshold)
        game = _Game(predictor, predictor.joint_or_typical.pooled, batch, y_pred)
        base[rows] = game.base()
        found = game.shapley_values(players[:_MAIN_COLUMNS])
        found += game.in_turn(players[:_MAIN_COLUMNS], players[_MAIN_COLUMNS:])
        # What sampling leaves over is shared out by size.
        rest = task.explained_score(y_score, y_pred) - base[rows] - found.sum(axis=1)
        sizes = np.abs(found) + 1e-12 * known
        values[rows] = found + rest[:, None] * ratio(sizes, sizes.sum(axis=1, keepdims=True), 0)
    return Contributions(base, values)


class _Game(NamedTuple):
    predictor: Predictor
    joint: JointModel
    table: pd.DataFrame
    y_pred: Array

    def base(self) -> Array:
        nothing = np.zeros(self.table.shape[1], bool)
        y_score = self.predictor.scores(
            completions(self.predictor.joint_or_typical, self.table[:1], nothing, _BASE_DRAWS)
        )
        y_score = y_score.mean(axis=0, keepdims=True).repeat(len(self.table), axis=0)
        return self.predictor.task.explained_score(y_score, self.y_pred)

    def shapley_values(self, players: Array) -> Array:
        values, n_players = np.zeros(self.table.shape), len(players)
        if not n_players:
            return values
        orders = _orders(players, self.predictor.n_draws)
        known = np.zeros((len(orders), n_players + 1, self.table.shape[1]), bool)
        for step in range(n_players):
            known[np.arange(len(orders)), step + 1 :, orders[:, step]] = True
        observed, positions = self.joint.observe(self.table), self.joint.positions(list(self.table))
        drawn = [
            self.joint.draw(noise[None], observed, each[positions])
            for noise, steps in zip(self.joint.noise(len(orders)), known, strict=True)
            for each in steps
        ]
        scores = self._scores(np.concatenate(drawn), np.concatenate(known))
        gains = np.diff(scores.reshape(len(orders), n_players + 1, -1), axis=1)
        np.add.at(values.T, orders, gains / len(orders))
        return values

    def in_turn(self, given: Array, players: Array) -> Array:
        """Return what each adds in turn, from the values that are likeliest given the others."""
        values = np.zeros(self.table.shape)
        if not len(players):
            return values
        known = np.zeros((len(players) + 1, self.table.shape[1]), bool)
        known[:, given], known[:, players] = True, np.tri(len(players) + 1, len(players), -1)
        observed, positions = self.joint.observe(self.table), self.joint.positions(list(self.table))
        likeliest = self.joint.draw(0 * observed[:1], observed, known[0, positions])
        drawn = np.broadcast_to(likeliest, (len(known), *observed.shape))
        values[:, players] = np.diff(self._scores(drawn, known), axis=0).T
        return values

    def _scores(self, drawn: Array, known: Array) -> Array:
        y_score = self.predictor.scores(self.joint.completed(self.table, drawn, known))
        scores = self.predictor.task.explained_score(y_score, np.tile(self.y_pred, len(known)))
        return scores.reshape(len(known), -1)


def _orders(players: Array, n_orders: int) -> Array:
    """Return about this many orders, in which each player has each place equally often."""
    random, n_players = np.random.default_rng(0), len(players)
    # Williams's design: each also follows each other one equally often.
    steps = np.arange(n_players)
    square = (steps[:, None] + (steps + 1) // 2 * np.where(steps % 2, 1, -1)) % n_players
    n_squares = max(round(n_orders / 2 / n_players), 1)
    half = random.permutation(
        np.vstack([random.permutation(players)[square] for _ in range(n_squares)])
    )
    return np.vstack([half, half[:, ::-1]])
