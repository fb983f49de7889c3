"""The JSON forms of the results. Other programs rely on them: add keys freely, rename and remove none."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from sayonce.analysis import Analysis
from sayonce.model.decisions import Decision
from sayonce.model.events import Evidence, Turn
from sayonce.model.signals import Signal
from sayonce.model.suggestions import Suggestion
from sayonce.model.topics import Pattern
from sayonce.suggest.labels import next_step

Document = dict[str, Any]
SCHEMA = 1
_ORIGINS = {"stated": "classifier", "decided": "decision", "failing": "adherence"}


def time_document(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat()[:19] + "Z"


def evidence_documents(evidence: Iterable[Evidence]) -> list[Document]:
    return [
        {
            "source": item.source,
            "line": item.line,
            "quote": item.quote,
            "session": item.session,
            "agent": item.agent,
            "time": time_document(item.time),
        }
        for item in evidence
    ]


def signal_document(signal: Signal, turn: Turn) -> Document:
    return {
        "family": signal.kind.family,
        "kind": signal.kind,
        "confidence": signal.confidence,
        "level": signal.level,
        "quote": turn.text[signal.start : signal.end],
        "intensity": signal.intensity,
        "cue": signal.cue,
        "reasons": signal.reasons,
    }


def turn_document(turn: Turn, signals: Iterable[Signal]) -> Document:
    return {
        "source": turn.source,
        "line": turn.line,
        "session": turn.session,
        "agent": turn.agent,
        "time": time_document(turn.time),
        "text": turn.text,
        "signals": [signal_document(signal, turn) for signal in signals],
    }


def suggestion_document(suggestion: Suggestion) -> Document:
    return {
        "id": suggestion.id,
        "kind": suggestion.kind,
        "action": suggestion.action,
        "text": suggestion.text,
        "confidence": round(suggestion.confidence, 3),
        "priority": suggestion.priority,
        "scope": suggestion.scope,
        "target": suggestion.target,
        "evidence": evidence_documents(suggestion.evidence),
        "reasons": suggestion.reasons,
        "guard": f"sayonce {next_step(suggestion)}" if suggestion.guardable else None,
        "needs_wording": suggestion.needs_wording,
        "replaces": suggestion.replaces or None,
        "origin": "proposed" if suggestion.worded_by == "llm" else _ORIGINS.get(suggestion.kind, suggestion.kind),
        "project": suggestion.project,
    }


def pattern_document(pattern: Pattern) -> Document:
    return {
        "kind": pattern.kind,
        "summary": pattern.summary,
        "recommendation": pattern.recommendation,
        "confidence": round(pattern.confidence, 3),
        "evidence": evidence_documents(pattern.evidence),
    }


def decision_document(decision: Decision) -> Document:
    return {
        "id": decision.id,
        "question": decision.question,
        "context": decision.context,
        "chosen": decision.chosen,
        "alternatives": decision.alternatives,
        "rationale": decision.rationale,
        "confidence": decision.confidence,
        "tags": decision.tags,
        "via": decision.via,
        "evidence": evidence_documents(decision.evidence),
        "time": time_document(decision.time),
        "lasting": decision.lasting,
        "superseded_by": decision.superseded_by or None,
    }


def analysis_document(analysis: Analysis) -> Document:
    return {
        "schema": SCHEMA,
        "read": asdict(analysis.read),
        "suggestions": [suggestion_document(item) for item in analysis.suggestions],
        "patterns": [pattern_document(item) for item in analysis.patterns],
        "decisions": [decision_document(item) for item in analysis.decisions],
    }
