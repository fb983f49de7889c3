"""Score signals and suggestions on projects that neither the encoder nor the calibrating layer has seen."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, NoReturn

from sklearn.metrics import average_precision_score

from sayonce.findings.topics import find_topics
from sayonce.model.readings import Statement
from sayonce.model.scores import TurnScores
from sayonce.model.signals import MEDIUM, TURN_KINDS, Family, Signal
from sayonce.model.suggestions import Suggestion
from sayonce.reading.combine import combine
from sayonce.reading.offline.encoder.calibration import Layers
from sayonce.reading.offline.encoder.inputs import EncoderInput
from sayonce.reading.offline.features import Scored
from sayonce.reading.offline.plain import settled
from sayonce.reading.offline.reader import encoded, read_session, weigh
from sayonce.suggest.confidence import rank
from sayonce.suggest.stated import likely_rules
from sayonce.system.config import Config, Sensitivity
from training.calibrate import HeldOut, fit_layers
from training.labelled import Label
from training.sample import FOLDS


class Classified(NamedTuple):
    signals: list[list[Signal]]
    scores: list[TurnScores]
    statements: list[Statement]
    encoded: int  # how many of the turns the encoder read


Judged = Sequence[tuple[HeldOut, Classified]]


def layers_by_fold(sessions: Sequence[HeldOut]) -> list[Layers]:
    """Each fitted on the other folds."""
    return [fit_layers([each for each in sessions if each.fold != fold]) for fold in range(FOLDS)]


def judge(sessions: Sequence[HeldOut], layers: Sequence[Layers], is_encoded: Callable[[Scored], bool]) -> Judged:
    return [(each, _classify(each, layers[each.fold], is_encoded)) for each in sessions]


def _classify(held: HeldOut, layers: Layers, is_encoded: Callable[[Scored], bool]) -> Classified:
    session = held.labelled.session
    scored, _ = encoded(settled(held.sketches, layers.plain), is_encoded, held.encodings, _unread)
    analysis = combine(session, read_session(session, scored, layers), {})
    return Classified(*weigh(scored, layers), analysis.statements, sum(turn.plain is None for turn in scored))


def _unread(shown: EncoderInput) -> NoReturn:
    raise LookupError(f"no held-out encoding of {shown}")


def show(title: str, figures: Mapping[str, float]) -> None:
    print(f"{title}: {', '.join(f'{name} {round(value, 3)}' for name, value in figures.items())}")


def signal_figures(judged: Judged) -> dict[str, float]:
    """F1 for each turn, at medium confidence or more."""
    groups = {kind.value: {kind} for kind in TURN_KINDS}
    groups |= {family.value: {kind for kind in TURN_KINDS if kind.family is family} for family in Family}
    both: Counter[str] = Counter()
    either: Counter[str] = Counter()
    for held, classified in judged:
        for label, signals in zip(held.labelled.labels, classified.signals, strict=True):
            found = {signal.kind for signal in signals if signal.confidence >= MEDIUM}
            for name, kinds in groups.items():
                if label:
                    said, true = bool(found & kinds), bool(label.kinds & kinds)
                    both[name] += 2 * (said and true)
                    either[name] += said + true
    f1 = {name: both[name] / max(either[name], 1) for name in groups}
    means = {
        "family F1": sum(f1[family] for family in Family) / len(Family),
        "kind F1": sum(f1[kind] for kind in TURN_KINDS) / len(TURN_KINDS),
    }
    return means | f1


def level_figures(judged: Judged) -> dict[str, float]:
    """For each level of confidence, the share of its signals that the labels have too."""
    verdicts = defaultdict(list)
    for held, classified in judged:
        for label, signals in zip(held.labelled.labels, classified.signals, strict=True):
            for signal in signals:
                if label:
                    verdicts[signal.level].append(signal.kind in label.kinds)
    return {level: sum(right) / len(right) for level, right in sorted(verdicts.items())}


def cost_figures(judged: Judged) -> dict[str, float]:
    """What to compare between one choice of turns for the encoder and another."""
    labels = labels_by_turn(judged)
    standings = dict.fromkeys(labels, 0.0)
    for statement in (statement for _, classified in judged for statement in classified.statements):
        if (turn := statement.evidence.turn) in labels:
            standings[turn] = max(standings[turn], statement.standing)
    stating = [bool(label.rules) for label in labels.values()]
    return {
        "share of turns": sum(each.encoded for _, each in judged) / sum(len(each.scores) for _, each in judged),
        "family F1": signal_figures(judged)["family F1"],
        "rules' average precision": float(average_precision_score(stating, list(standings.values()))),
    }


def by_project(judged: Judged) -> list[Judged]:
    projects = defaultdict(list)
    for held, classified in judged:
        projects[held.labelled.project, held.labelled.has_log].append((held, classified))
    return list(projects.values())


def labels_by_turn(project: Judged) -> dict[str, Label]:
    return {
        turn.key: label
        for held, _ in project
        for turn, label in zip(held.labelled.session.turns, held.labelled.labels, strict=True)
        if label
    }


def suggestions_for(project: Judged, sensitivity: Sensitivity) -> list[Suggestion]:
    topics = find_topics((statement for _, classified in project for statement in classified.statements), Config())
    return sorted((suggestion for _, suggestion in likely_rules(topics, sensitivity)), key=rank)


def rule_figures(judged: Judged, sensitivity: Sensitivity) -> dict[str, float]:
    total: Counter[str] = Counter()
    for project in by_project(judged):
        total += _count_rules(suggestions_for(project, sensitivity), labels_by_turn(project))
    shares = {
        "precision": ("useful", "suggested"),
        "recall": ("clear found", "clear"),
        "repeated recall": ("repeated found", "repeated"),
        "duplicates": ("duplicate", "suggested"),
        "turns cited": ("cited", "turns"),
    }
    figures = {name: total[part] / max(total[whole], 1) for name, (part, whole) in shares.items()}
    return {"suggestions": total["suggested"], **figures}


def _count_rules(suggestions: Sequence[Suggestion], labels: Mapping[str, Label]) -> Counter[str]:
    """A suggestion is useful if half of the turns that it cites state a rule, and it finds one rule at most."""
    rules = [rule for label in labels.values() for rule in label.rules]
    clear = {rule.key for rule in rules if rule.grade == 2}
    repeated = {key for key, times in Counter(rule.key for rule in rules).items() if times > 1} & clear
    count = Counter(turns=len(labels), suggested=len(suggestions), clear=len(clear), repeated=len(repeated))
    found: set[str] = set()
    for suggestion in suggestions:
        cited = dict.fromkeys(evidence.turn for evidence in suggestion.evidence)
        stating = [labels[turn] for turn in cited if turn in labels and labels[turn].rules]
        count["cited"] += len(cited)
        if 2 * len(stating) >= len(cited):
            new = Counter(rule.key for label in stating for rule in label.rules if rule.key not in found)
            count.update(useful=1, duplicate=int(not new))
            found.update(sorted(new, key=lambda key: (key not in clear, -new[key]))[:1])
    return count + Counter({"clear found": len(found & clear), "repeated found": len(found & repeated)})
