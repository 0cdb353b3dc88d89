"""Picks things out of the JSON of `drill`."""


def row(result, drill, detail=None):
    return next(each for each in result["drills"]
                if each["drill"] == drill and detail in (None, each["detail"]))


def figures(side):
    return side["lowest_capacity"], side["target_capacity"], side["recovery_s"]


def finding(result, name):
    return next(each for each in result["findings"] if each["id"] == name)


def finding_ids(result):
    return [each["id"] for each in result["findings"]]
