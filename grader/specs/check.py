def spec_checks(*a):
    return []
