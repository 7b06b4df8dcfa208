"""Sentences and a chart on `train.mitigate.constrain`."""

from fairfit.bias.mitigation import FrontierPoint, Mitigation
from fairfit.errors import some
from fairfit.metrics import METRICS
from fairfit.report.charts import Chart, Series, chart
from fairfit.wording import figure


def describe_mitigation(mitigation: Mitigation) -> str:
    own, columns = mitigation.frontier[0], some(mitigation.columns)
    chosen = mitigation.frontier[mitigation.chosen]

    def trade(point: FrontierPoint) -> str:
        return (
            f"takes the largest gap from {own.gap:.1f} to {point.gap:.1f} times its limit, and the"
            f" {METRICS[mitigation.metric].label} from {figure(own.score)} to {figure(point.score)}"
        )

    if mitigation.chosen:
        short = " That is past the limit, though within noise of it." * (chosen.gap > 1)
        short = short if chosen.is_met else " No useful model that meets the tolerance was found."
        return f"Out of fold, the constraint on {columns} {trade(chosen)}.{short}"
    if own.is_met:
        return (
            f"The gaps by {columns} need no adjustment: the largest is {own.gap:.1f} of its limit."
        )
    if all(each == own for each in mitigation.frontier):
        return f"The groups of {columns} have too few rows to constrain, so nothing is adjusted."
    nearest = min(mitigation.frontier[1:], key=lambda each: each.gap)
    return (
        f"Only a near-useless model, if any, meets the tolerance for {columns}, so this one is not"
        f" adjusted. The nearest {trade(nearest)}, where the baseline has"
        f" {figure(mitigation.baseline)}."
    )


def frontier_chart(mitigation: Mitigation) -> Chart:
    gaps, scores = zip(*((each.gap, each.score) for each in mitigation.frontier), strict=True)
    ends, at = (
        [min(*scores, mitigation.baseline), max(*scores, mitigation.baseline)],
        mitigation.chosen,
    )
    series = [
        Series("", "guide", [1, 1], ends),
        Series("", "guide", [0, max(*gaps, 1)], [mitigation.baseline] * 2),
        Series("frontier", "line", gaps, scores),
        Series("unconstrained" + ", chosen" * (not at), "marked", gaps[:1], scores[:1]),
        *[Series("chosen", "marked", [gaps[at]], [scores[at]])] * bool(at),
    ]
    x_label = "largest gap, in multiples of its limit"
    label = METRICS[mitigation.metric].label
    return chart("Score against gap; dashed are the limit and the baseline", x_label, label, series)
