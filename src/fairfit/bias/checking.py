"""Every check, run on rows that the model that scored them never saw."""

from dataclasses import dataclass, field

from fairfit.bias.counterfactuals import counterfactuals
from fairfit.bias.findings import Finding, Status, judge
from fairfit.bias.mentions import IdentityAUCs, identity_aucs, identity_terms, mention_subgroups
from fairfit.bias.merging import merged
from fairfit.bias.proxies import Proxy, find_proxies
from fairfit.bias.representation import representation
from fairfit.bias.scored import ScoredRows
from fairfit.bias.slices import weak_slices
from fairfit.bias.subgroups import SubgroupMetrics, column_subgroups, compare_subgroups
from fairfit.bias.swaps import TermScore, identity_swaps, run_probes
from fairfit.bias.verdict import Doubt, covered_columns, doubt_of, makes_distinctions, verdict_of
from fairfit.config.documents import updated
from fairfit.config.params import BiasCheck, Criterion, Justified
from fairfit.errors import require_columns
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.sensitive import subgroup_labels


@dataclass(frozen=True)
class BiasResult:
    verdict: Status
    n_rows: int
    sensitive: list[str]
    justified: list[Justified]
    covered: list[str]  # the columns of which a group was judged
    makes_distinctions: bool
    doubt: Doubt | None
    findings: list[Finding]
    subgroups: list[SubgroupMetrics]
    proxies: list[Proxy]
    term_scores: list[TermScore]
    identity_aucs: list[IdentityAUCs]
    unscored: list[str] = field(default_factory=list)  # groups that mostly have no prediction

    @property
    def n_checked(self) -> int:
        return sum(each.counts and each.status != "too few to tell" for each in self.findings)

    def counted(self, status: Status) -> list[Finding]:
        """Return the findings that count towards the verdict and have this status."""
        return [each for each in self.findings if each.counts and each.status == status]

    def by_criteria(self, *criteria: Criterion) -> list[Finding]:
        return [each for each in self.findings if each.criterion in criteria]


def check_bias(
    scored: ScoredRows, settings: BiasCheck, predictor: Predictor | None = None
) -> BiasResult:
    """With the model itself at hand, it is also asked about rows that are changed or made up."""
    justified = [each.column for each in settings.justified]
    require_columns(justified, scored.table.columns, "bias_check.justified")
    settings = updated(settings, sensitive=list(dict.fromkeys([*settings.sensitive, *justified])))
    table, tolerance = scored.table, settings.tolerance
    require_columns(settings.sensitive, table.columns, "bias_check.sensitive")
    labels = {name: subgroup_labels(table[name]) for name in settings.sensitive}
    terms = {name: identity_terms(settings, table[name]) for name in scored.texts}
    mentions = [each for n in terms for each in mention_subgroups(n, table[n], terms[n])]

    subgroups, measured = compare_subgroups(
        column_subgroups(table, settings.sensitive) + mentions, scored, tolerance
    )
    measured += weak_slices(scored)
    measured += representation(labels, scored.clusters, settings.reference)
    term_scores: list[TermScore] = []
    if predictor:
        measured += counterfactuals(predictor, scored, settings.sensitive, tolerance)
        measured += run_probes(predictor, settings.probes)
        for name, kinds in terms.items():
            scores, gaps = identity_swaps(predictor, table, name, kinds, tolerance)
            term_scores, measured = term_scores + scores, measured + gaps

    findings, distinguishes = merged(judge(measured, settings)), makes_distinctions(scored)
    return BiasResult(
        verdict_of(findings, distinguishes),
        len(table),
        settings.sensitive,
        settings.justified,
        covered_columns(findings),
        distinguishes,
        doubt_of(findings, len(table)),
        findings,
        subgroups,
        find_proxies(table[scored.features], labels, scored.clusters),
        term_scores,
        [identity_aucs(each, scored.outcomes) for each in mentions if scored.task.has_threshold],
    )
