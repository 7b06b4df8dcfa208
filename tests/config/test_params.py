import pytest

from fairfit import UserError
from fairfit.config.params import parse_params

LEAST = "code: src\ntask: {target: y, type: classification}\ningest: {source: a.csv}\n"


def test_keys_left_out_have_their_defaults():
    params = parse_params(LEAST + "train: {mitigate: null}")
    assert (params.train.model, params.split.test_size, params.train.mitigate.reweight) == (
        ["auto"],
        0.25,
        [],
    )


def test_values_are_read_as_dvc_reads_them():
    params = parse_params(
        LEAST.replace("target: y", "target: 2024, positive: yes") + "train: {params: {alpha: 1e-6}}"
    )
    assert (params.task.target, params.task.positive, params.train.params) == (
        "2024",
        "yes",
        {"alpha": 1e-6},
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("train: {modle: tree}", "train: unknown key 'modle'. Did you mean 'model'"),
        ("trian: {}", "Did you mean 'train'"),
        ("split: {test_size: 2}", "split.test_size"),
        ("split: {method: time}", "needs split.time"),
        ("train: {decision: {best: f1, recall: 0.9}}", "give one rule"),
        ("train: [", "not valid YAML"),
        ("train: tree", "key: value"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "past the limit",
        ),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(UserError, match=message):
        parse_params(LEAST + text)
