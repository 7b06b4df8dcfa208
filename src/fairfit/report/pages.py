"""The report and the model card."""

from itertools import groupby

from fairfit.bias.checking import with_status
from fairfit.evidence.description import column_summaries
from fairfit.files import Json
from fairfit.metrics.scores import METRICS
from fairfit.report import figures
from fairfit.report.charts import bars
from fairfit.report.rendering import render
from fairfit.report.results import Results, bias_sentence


def _shared(results: Results) -> Json:
    bias = results.stages["bias_check"]
    reported = [each for each in bias["findings"] if not each["counts"]]
    return {
        "results": results,
        "params": results.params,
        "plan": results.plan,
        "stages": results.stages,
        "scores": results.scores,
        "columns": column_summaries(results.train, results.plan),
        "bias": bias,
        "bias_sentence": bias_sentence(bias),
        "failed": with_status(bias, "fail"),
        "unsure": with_status(bias, "inconclusive"),
        "slices": [each for each in bias["findings"] if each["criterion"] == "weak_slice"],
        "other_gaps": [
            each
            for each in reported
            if each["status"] == "fail" and each["criterion"] != "weak_slice"
        ],
    }


def report_page(results: Results) -> str:
    training, bias = results.stages["train"], results.stages["bias_check"]
    sign = METRICS[training["metric"]].sign
    neutral = [row for row in bias["identity_scores"] if row["in"] == "neutral sentences"]
    return render(
        "fairfit.report",
        "report.html",
        **_shared(results),
        charts=figures.class_charts(results)
        if results.plan.classes
        else figures.error_charts(results),
        fit_curves=figures.fit_curves(results),
        leaderboard=sorted(
            training["leaderboard"], key=lambda row: (row["cv"] is None, sign * (row["cv"] or 0))
        ),
        target_shape=figures.target_shape(results),
        target_by_feature=figures.target_by_feature(results),
        identity_scores={
            kind: bars(
                [(row["term"], row["score"]) for row in rows if row["class"] == neutral[0]["class"]]
            )
            for kind, rows in groupby(neutral, key=lambda row: row["kind"])
        },
        bars=bars,
    )


def model_card(results: Results) -> str:
    return render("fairfit.report", "model_card.md", **_shared(results))
