"""Migrating model.json from format 1, that of fairfit 0.1.0, to format 2."""

from fairfit.files import Json

_FAMILIES = {"boost": "boosting_path", "penalised": "ridge_path", "neural": "neural_network"}
_ENCODINGS = {"plain": "one_hot", "levels": "native", "means": "target"}
_LOOKUPS = {"level": "ordinal", "frequency": "frequency", "mean target": "target"}
_TYPES = {
    "numbers": "scaler",
    "blanks": "missing_indicator",
    "ramps": "splines",
    "words": "terms",
    "boosted": "booster",
    "wrapped": "sklearn",
}


def migrate(document: Json) -> Json:
    migrated = _renamed(document, answers_for_made_up_rows="check_scores")
    return migrated | {"format": 2, "predictor": _predictor(document["predictor"])}


def _renamed(old: Json, **new_names: str) -> Json:
    return {new_names.get(key, key): value for key, value in old.items()}


def _only(old: Json, *keys: str) -> Json:
    return {key: old[key] for key in keys}


def _predictor(old: Json) -> Json:
    ensemble, intervals = old["ensemble"], old["ranges"]
    if intervals:
        intervals = _only(intervals, "level", "edges", "floor") | {
            "vectorizer": _vectorizer(intervals["layout"]),
            "error_models": list(map(_member, intervals["spread"])),
            "quantiles": intervals["factors"],
            "ceiling": None,
        }
    decision = {
        "threshold": min(old["threshold"], 1),
        **dict.fromkeys(["best", "recall", "top", "costs"]),
    }
    return {
        "plan": _plan(old["plan"]),
        "ensemble": {
            "recipe": _recipe(ensemble["recipe"]),
            "vectorizer": _vectorizer(ensemble["layout"]),
            "members": list(map(_member, ensemble["members"])),
        },
        "threshold": old["threshold"],
        "intervals": intervals,
        "adjustment": None,
        "bias_check": None,
        "joint": None,
        "record": None,
        "profiles": {name: _profile(name, old) for name in old["profiles"]},
        "pairs": _renamed(old["familiarity"]["pairs"], values="quantiles", scores="normal_scores"),
        "performance": _renamed(old["record"], importance="ranked_inputs")
        | {"decision": decision, "importance": {}},
    }


def _plan(old: Json) -> Json:
    return _renamed(old, kinds="features", unheaded="headerless_columns") | {
        "task_name": {0: "regression", 2: "binary"}.get(len(old["classes"]), "multiclass"),
        "columns": {name: _column(column) for name, column in old["columns"].items()},
        "bounds": [None, None],
        "exposure": None,
        "blank_key": old["inputs"],
        "leaks": {},
    }


def _column(old: Json) -> Json:
    return _only(old, "kind", "format", "missing", "order") | {
        "unit": None,
        "percent": "points" if old["kind"] == "number" else "fraction",
        "utc": old["kind"] == "date",
        "earliest_year": None,
        "seen": _only(old["seen"], "range", "sizes", "levels"),
    }


def _profile(name: str, predictor: Json) -> Json:
    familiarity = predictor["familiarity"]
    span = familiarity["spans"].get(name)
    return _renamed(predictor["profiles"][name], rows="n_rows", levels="top_levels") | {
        "span": span and _renamed(span, least="minimum", most="maximum"),
        "levels": familiarity["levels"].get(name),
        "last_day": predictor["last_dates"].get(name),
    }


def _recipe(old: Json) -> Json:
    return _only(old, "seed", "masked", "reweight", "terms") | {
        "monotone": {},
        "time": None,
        "ignores_outliers": False,
        "text_model": None,
        "automatic": old["name"] == "auto",
        "n_rows": old["rows"],
        "candidates": list(map(_candidate, old["candidates"])),
        "temperature": 1 / old["sharpness"],
    }


def _candidate(old: Json) -> Json:
    renamed_params = {"rounds": "num_iterations"} if old["learner"] == "boost" else {}
    return _renamed(old, learner="family", share="weight") | {
        "family": _FAMILIES.get(old["learner"], old["learner"]),
        "encoding": _ENCODINGS.get(old["encoding"], old["encoding"]),
        "half_life": None,
        "detrend": False,
        "params": _renamed(old["params"], **renamed_params),
    }


def _vectorizer(old: Json) -> Json:
    return _renamed(old, figures="quantities", places="coordinates") | {
        "exposure": None,
        "text_model": None,
        "vocabularies": {
            name: _renamed(each, terms="word_ngrams", pieces="char_ngrams")
            for name, each in old["vocabularies"].items()
        },
        "combinations": [
            _renamed(each, numbers="columns", known="hashes") for each in old["combinations"]
        ],
    }


def _member(old: Json) -> Json:
    output = old["output"]
    estimator = _tagged(_renamed(old["estimator"], width="n_features", rows="n_rows"))
    if estimator["type"] == "booster":
        estimator["output"] = "raw" if output["classes"] else "values"
    elif estimator["type"] == "sklearn":
        estimator["is_classifier"] = output["classes"] > 0
    if output["classes"]:
        link = _renamed(
            _only(output, "classes", "present", "absent_odds"),
            classes="n_classes",
            absent_odds="absent_log_probability",
        ) | {"type": "classes"}
    else:
        link = _only(output, "log_offset", "log_ceiling", "floor") | {"type": "regression"}
    encoders = list(map(_encoder, old["blocks"]))
    return {"encoders": encoders, "estimator": estimator, "link": link, "trend": None}


def _encoder(old: Json) -> Json:
    if old["kind"] == "lookup":
        return _only(old, "column", "table") | {"type": _LOOKUPS[old["meaning"]]}
    return _tagged(_renamed(old, length="norm"))


def _tagged(old: Json) -> Json:
    return _renamed(old, kind="type") | {"type": _TYPES.get(old["kind"], old["kind"])}
