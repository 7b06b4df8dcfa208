"""What a run found, as the sentences that the terminal, the report and the model card share."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from fairfit.bias.checking import with_status
from fairfit.config.params import Params
from fairfit.errors import some
from fairfit.files import Json
from fairfit.metrics.scores import METRICS, Outcomes
from fairfit.preparation.plan import Plan
from fairfit.wording import count, figure, percent

_SPLITS = {
    "stable": "drawn by a hash of each row's key, so they stay the same as the data grows",
    "random": "drawn at random",
    "stratified": "drawn at random within each band or class of the target",
    "time": "the latest in time",
    "given": "those of the given test file",
}


@dataclass(frozen=True)
class Results:
    params: Params
    stages: Mapping[str, Json]  # each stage's details
    train: pd.DataFrame
    tested: Outcomes

    @property
    def plan(self) -> Plan:
        return Plan.model_validate(self.stages["clean"]["plan"])

    @property
    def scores(self) -> Json:
        return self.stages["evaluate"]

    def score_line(self) -> str:
        scores, metric = self.scores, self.scores["metric"]
        test, low, high, naive = (
            figure(scores[part].get(metric)) for part in ("test", "low", "high", "baseline")
        )
        return (
            f"Test {METRICS[metric].label}: {test} (95% interval {low} to {high}); baseline"
            f" {naive}."
        )

    def standing(self) -> str:
        verdict = self.scores["against_baseline"]["verdict"]
        if verdict == "better":
            return "The model is better than the baseline, a naive guess, beyond chance."
        if verdict is None:
            return "The test rows are too few to tell whether the model beats the baseline."
        tail = "it is worse" if verdict == "worse" else "the difference is within chance"
        return f"The model is no better than the baseline, a naive guess: {tail}."

    def in_plain_words(self) -> str:
        scores, plan = self.scores, self.plan
        if not plan.classes:
            share = scores["mae_share_of_mean"]
            size = "" if share is None else f"The average error is {percent(share)} of the mean. "
            close = percent(scores["within_tolerance"])
            return f"{size}{close} of predictions are within {scores['tolerance']} of the truth."
        if len(plan.classes) > 2:
            found = percent(scores["test"]["balanced_accuracy"])
            return f"On average it finds {found} of the rows of each class."
        recall, precision = (percent(scores["test"][name]) for name in ("recall", "precision"))
        return (
            f"It finds {recall} of the rows where {plan.target} is {plan.classes[1]!r}, "
            f"and is right {precision} of the times it says so."
        )

    def test_rows(self) -> str:
        return (
            f"{count(self.scores['rows'])} that the model never saw:"
            f" {_SPLITS[self.params.split.method]}"
        )

    def cautions(self) -> list[str]:
        """What a reader must know to take the headline score rightly."""
        found = []
        if condition := self.stages["clean"]["target_filter"]:
            found.append(
                f"The score holds only for rows that pass a filter on the target: {condition}."
            )
        if (future := self.scores["future"]) and future["differs"]:
            found.append(
                f"Fitted on the past and scored on the future ({future['column']} from"
                f" {future['from']}), the {METRICS[self.scores['metric']].label} is"
                f" {figure(future['future']['value'])}, against"
                f" {figure(future['shuffled']['value'])} shuffled. To predict ahead, split by time."
            )
        if (new := self.scores["new"]) and new["differs"] and new["worse"]:
            found.append(
                f"The score holds for a {new['column']} that the model has met. For a new one, the"
                f" {METRICS[self.scores['metric']].label} is {figure(new['new']['value'])}, against"
                f" {figure(new['shuffled']['value'])}. To predict for new ones, set split.group."
            )
        if (units := self.scores["units"]) < 100:
            cases = count(units, "group" if self.params.split.group else "distinct case")
            found.append(f"The test rows hold only {cases}, so the interval is itself rough.")
        if self.scores["test"].get("accuracy", self.scores["test"].get("r2", 0)) > 0.999:
            found.append(
                "The score is all but perfect. Make sure that no column gives the answer away."
            )
        return [*found, *self.stages["split"]["notes"], *self.stages["train"]["notes"]]

    def left_out(self) -> list[str]:
        clean, validate = self.stages["clean"], self.stages["validate"]
        by_reason: dict[str, list[str]] = {}
        for name, reason in sorted(
            clean["excluded"].items(), key=lambda item: "leak" not in item[1]
        ):
            by_reason.setdefault(reason, []).append(name)
        found = [f"{some(names, 12)}: {reason}." for reason, names in by_reason.items()]
        if validate["rejected"]:
            found.append(
                f"{count(validate['rejected'])}: rejected by the schema (reports/rejected.csv)."
            )
        return found + [f"{count(rows)}: {reason}." for reason, rows in clean["dropped"].items()]

    def leans_on(self) -> list[str]:
        return [row["column"] for row in self.scores["importance"][:3] if row["importance"] > 0]

    def summary(self) -> str:
        lines = [self.score_line(), self.standing(), *self.cautions()]
        return "\n".join([*lines, *bias_lines(self.stages["bias_check"], most=2)])


def bias_sentence(bias: Json) -> str:
    failed, unsure = len(with_status(bias, "fail")), len(with_status(bias, "inconclusive"))
    checks = count(bias["checked"], "check")
    if failed:
        return f"{failed} of {checks} found a gap past the limit, beyond chance."
    if unsure:
        return (
            f"No gap is shown to be past the limit, but {unsure} of {checks} need more rows to"
            " tell."
        )
    if bias["checked"]:
        return f"Every gap in {checks} is shown to be within the limit."
    if bias["sensitive"]:
        return "Nothing could be checked: the groups are too few or too small to tell."
    return "No group was checked: no sensitive column is named."


def bias_lines(bias: Json, most: int) -> list[str]:
    failures = [f"  {each['sentence']}" for each in with_status(bias, "fail")[:most]]
    return [f"Bias verdict: {bias['verdict']}. {bias_sentence(bias)}", *failures]
