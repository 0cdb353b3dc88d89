"""Builds small Terraform plans, Pulumi files and CLI output for AWS."""

from infrastructure import plan

ZONES = ["us-east-1a", "us-east-1b", "us-east-1c"]
SUBNETS = ["subnet-a", "subnet-b", "subnet-c"]
TARGET_ARN = "arn:aws:elasticloadbalancing:us-east-1:1:targetgroup/front/0123"
TOPIC_ARN = "arn:aws:sns:us-east-1:1:pager"
LAUNCHING = "autoscaling:EC2_INSTANCE_LAUNCHING"
REFRESH = {"instance_refresh": [{"strategy": "Rolling", "preferences": []}]}


def change(kind, name, before, after, actions=None, **more):
    actions = actions or ["create" if before is None else "delete" if after is None
                          else "no-op" if before == after else "update"]
    return {"address": f"aws_{kind}.{name}", "mode": "managed", "type": f"aws_{kind}",
            "name": name, "change": {"actions": actions, "before": before, "after": after, **more}}


def kept(kind, name, /, **values):
    return change(kind, name, values, values)


def subnets():
    return [kept("subnet", zone[-1], id=subnet, availability_zone=zone)
            for subnet, zone in zip(SUBNETS, ZONES)]


def launching(version):
    return {"launch_template": [{"id": "lt-1", "version": version}]}


def mixed(distribution, *overrides):
    specification = [{"launch_template_id": "lt-1", "version": "$Latest"}]
    return {"launch_template": [], "mixed_instances_policy": [{
        "instances_distribution": distribution,
        "launch_template": [{"launch_template_specification": specification,
                             "override": list(overrides)}]}]}


def group(**arguments):
    return {"id": "web", "name": "web", "min_size": 0, "max_size": 20, "desired_capacity": 10,
            "health_check_grace_period": 300, "vpc_zone_identifier": SUBNETS, **launching("1"),
            **arguments}


def template(**arguments):
    return {"id": "lt-1", "name": "app", "image_id": "ami-old", "instance_type": "m6i.large",
            "latest_version": 1, "default_version": 1, **arguments}


def member(kind, label, /, **arguments):
    """A new resource of the group `web`."""
    return change(kind, label, None, {"autoscaling_group_name": "web", **arguments})


def creation(web=None, *others, **more):
    values = group(**web or {})
    del values["id"]
    return plan(*subnets(), kept("launch_template", "app", **template()),
                change("autoscaling_group", "web", None, values, **more), *others)


def update(before, after, *others, **more):
    return plan(*subnets(), kept("launch_template", "app", **template()),
                change("autoscaling_group", "web", group(**before), group(**after)), *others,
                **more)


def new_version(web, follows, image="ami-new", **marks):
    """A plan that edits the template. With `follows`, the group refers to its `latest_version`."""
    edited = template(image_id=image, latest_version=None, user_data="aHVudGVyMg==")
    before = group(**web, **launching("1" if follows else "$Latest"))
    after = group(**web, **launching(None if follows else "$Latest"))
    unknown = {"launch_template": [{"version": True}]} if follows else {}
    return plan(*subnets(),
                change("launch_template", "app", template(), edited,
                       after_unknown={"latest_version": True}, **marks),
                change("autoscaling_group", "web", before, after, after_unknown=unknown))


def configured(content, **expressions):
    """Adds a `configuration` in which each `kind__name` has those expressions."""
    blocks = [{"address": "aws_" + address.replace("__", "."), "expressions": written}
              for address, written in expressions.items()]
    return {**content, "configuration": {"root_module": {"resources": blocks}}}


def refers(*names):
    return {"references": list(names)}


def policy_arn(name, owner="web"):
    return (f"arn:aws:autoscaling:us-east-1:1:scalingPolicy:0-0:autoScalingGroupName/{owner}"
            f":policyName/{name}")


def simple_policy(name="out"):
    return kept("autoscaling_policy", name, id=name, name=name, autoscaling_group_name="web",
                policy_type="SimpleScaling", adjustment_type="ChangeInCapacity",
                scaling_adjustment=2, cooldown=0, estimated_instance_warmup=0, enabled=True)


def alarm(**arguments):
    return {"alarm_name": "hot", "metric_name": "CPUUtilization", "namespace": "AWS/EC2",
            "comparison_operator": "GreaterThanThreshold", "threshold": 70, "period": 300,
            "evaluation_periods": 1, "statistic": "Average",
            "alarm_actions": [policy_arn("out")], **arguments}


def live_instance(number, zone=ZONES[0], version="1", **fields):
    return {"InstanceId": f"i-{number}", "InstanceType": "m6i.large", "AvailabilityZone": zone,
            "LifecycleState": "InService", "HealthStatus": "Healthy", "ProtectedFromScaleIn": False,
            "LaunchTemplate": {"LaunchTemplateId": "lt-1", "Version": version}, **fields}


def live_group(**fields):
    return {"AutoScalingGroupName": "web", "MinSize": 0, "MaxSize": 20, "DesiredCapacity": 3,
            "AvailabilityZones": ZONES, "VPCZoneIdentifier": "", "HealthCheckType": "EC2",
            "LaunchTemplate": {"LaunchTemplateId": "lt-1", "Version": "$Default"}, **fields}


def live_groups(**fields):
    return {"AutoScalingGroups": [live_group(**fields)]}


def live_versions(*images):
    """The last is the default."""
    return {"LaunchTemplateVersions": [
        {"LaunchTemplateId": "lt-1", "LaunchTemplateName": "app", "VersionNumber": number,
         "DefaultVersion": number == len(images),
         "LaunchTemplateData": {"ImageId": image, "InstanceType": "m6i.large", "UserData": "aHVu"}}
        for number, image in enumerate(images, start=1)]}
