"""Just enough English morphology to turn "you committed" and "stop adding" into orders."""

from sayonce.text.lexicon import heads, words


def is_verb(word: str) -> bool:
    word = word.lower()
    return word in words("verbs") or word.removeprefix("re-").removeprefix("auto-") in words("verbs")


def base_form(word: str) -> str:
    """The plain form of a known verb in any tense, or "" for any other word."""
    word = word.lower()
    if word in heads("irregular"):
        return heads("irregular")[word]
    candidates = [word]
    for ending, restored in (("ing", ""), ("ied", "y"), ("ed", ""), ("ies", "y"), ("es", ""), ("s", "")):
        if word.endswith(ending):
            root = word.removesuffix(ending) + restored
            candidates += [f"{root}e", root, root[:-1] if root[-1:] == root[-2:-1] else root]
    return next((candidate for candidate in candidates if is_verb(candidate) and word != "bed"), "")


def third_person(verb: str) -> str:
    special = {"am": "is", "have": "has", "do": "does", "don't": "doesn't", "haven't": "hasn't", "go": "goes"}
    if verb in special:
        return special[verb]
    if not is_verb(verb) and verb not in ("want", "need", "like", "know", "see", "agree", "mean"):
        return verb
    if verb.endswith(("s", "sh", "ch", "x")):
        return f"{verb}es"
    return f"{verb[:-1]}ies" if verb.endswith("y") and verb[-2] not in "aeiou" else f"{verb}s"
