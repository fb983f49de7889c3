"""Read settings that are written in YAML."""


def yaml_settings(text: str) -> dict[str, object]:
    """The keys and values of its first document, with every scalar as text."""
    if not text.strip():
        return {}
    import yaml

    try:
        settings = next(yaml.load_all(text, yaml.BaseLoader), None)
    except (yaml.YAMLError, RecursionError):
        # Editors write front matter such as `globs: *.ts`, which is no YAML, and their agents read it all the same.
        pairs = (line.partition(":") for line in text.splitlines())
        return {key: value.strip(" \t\"'") for key, _, value in pairs}
    return settings if isinstance(settings, dict) else {}
