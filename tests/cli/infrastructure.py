"""Builds small Terraform plans, in the layout of `terraform show -json`."""

from harness import ROOT, CommandTest

FIXTURES = ROOT / "tests" / "fixtures"
GROUP = "ess_scaling_group"
CONFIGURATION = "ess_scaling_configuration"


def change(kind, name, before, after, actions=None, **more):
    actions = actions or ["create" if before is None else "delete" if after is None else "update"]
    return {"address": f"alicloud_{kind}.{name}", "mode": "managed", "type": f"alicloud_{kind}",
            "name": name, "change": {"actions": actions, "before": before, "after": after, **more}}


def plan(*changes, **more):
    return {"format_version": "1.2", "resource_changes": list(changes), **more}


def vswitches():
    return [change("vswitch", zone, *[{"id": f"vsw-{number}", "zone_id": zone}] * 2, ["no-op"])
            for number, zone in enumerate("abc", start=1)]


def group(**arguments):
    return {"id": "asg-1", "min_size": 0, "max_size": 20, "desired_capacity": 6,
            "vswitch_ids": ["vsw-1", "vsw-2", "vsw-3"], **arguments}


def configuration(**arguments):
    return {"id": "asc-1", "scaling_group_id": "asg-1", "active": True, "enable": True,
            "image_id": "app-1", "instance_types": ["ecs.g7.large", "ecs.g6.large"], **arguments}


def member(kind, name, **arguments):
    """A new resource of the group `web`."""
    return change(kind, name, None, {"id": name, "scaling_group_id": "asg-1", **arguments})


def creation(web=None, source=None, *others):
    return plan(*vswitches(), change(GROUP, "web", None, group(**web or {})),
                change(CONFIGURATION, "web", None, configuration(**source or {})), *others)


def update(before, after, *others, sources=({}, {}), **more):
    return plan(*vswitches(), change(GROUP, "web", group(**before), group(**after)),
                change(CONFIGURATION, "web", *(configuration(**each) for each in sources)),
                *others, **more)


def kept(kind, name, values):
    return change(kind, name, values, values, ["no-op"])


def existing(web=None, source=None, *others):
    """A plan that leaves the group `web` and its configuration as they are."""
    return plan(*vswitches(), kept(GROUP, "web", group(**web or {})),
                kept(CONFIGURATION, "web", configuration(**source or {})), *others)


def state_of(content, side="after"):
    """The raw state that holds one side of a plan."""
    return {"version": 4, "lineage": "test", "resources": [
        {"mode": "managed", "type": each["type"], "name": each["name"],
         "instances": [{"attributes": each["change"][side]}]}
        for each in content["resource_changes"] if each["change"][side] is not None]}


def declaring(content, **written):
    """Adds a `configuration` in which each `kind__name` has those arguments."""
    blocks = [{"address": "alicloud_" + address.replace("__", "."),
               "expressions": {name: {"constant_value": None} for name in names}}
              for address, names in written.items()]
    return {**content, "configuration": {"root_module": {"resources": blocks}}}


def instance(number, zone, **fields):
    return {"InstanceId": f"i-{number}", "ScalingGroupId": "asg-1", "ZoneId": zone,
            "LifecycleState": "InService", **fields}


def final(result, metric):
    return result["metrics"][metric]["final"]


class InfrastructureTest(CommandTest):
    def files(self, *contents):
        """Paths stay as they are; anything else is written to a file."""
        self.count = getattr(self, "count", 0) + len(contents)
        return [each if hasattr(each, "exists") else self.write(f"{self.count - index}.json", each)
                for index, each in enumerate(contents)]

    def over(self, command, first, *more, flags=(), **options):
        names = self.files(first, *more)
        layers = [word for name in names[1:] for word in ("--with", name)]
        return self.result(command, names[0], *layers, *flags, **options)

    def imported(self, *contents, flags=()):
        scenario = self.result("import", *self.files(*contents), *flags)
        self.assertEqual(scenario.pop("version"), 1)
        return scenario

    def regressions(self, *contents):
        """The ids of the findings that make `drill --fail-on worse` fail."""
        result = self.over("drill", *contents, flags=["--fail-on", "never"])
        return [each["id"] for each in result["findings"] if each["worse"]]

    def said(self, *contents):
        """The importer's warnings."""
        return self.fleetsim("import", *self.files(*contents)).stderr

    def warnings(self, result, code):
        return [each["message"] for each in result["warnings"] if each["code"] == code]
