from second_stage import judge  # noqa: F401
