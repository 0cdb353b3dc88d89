"""Small Terraform modules, and a repository to keep them in."""

import os
import re
import subprocess
from unittest import mock

from harness import CommandTest

# An accepted finding gets no search for a fix, which is most of a drill's work.
NO_FIXES = "--accept=*:*"

# Six on-demand instances in three zones, which a new image refreshes.
AWS = """\
variable "min_size" { default = 6 }
variable "on_demand" { default = 100 }

resource "aws_launch_template" "web" {
  image_id      = "ami-1"
  instance_type = "m6i.large"
}

resource "aws_autoscaling_group" "web" {
  name               = "web"
  min_size           = var.min_size
  max_size           = 12
  availability_zones = ["us-east-1a", "us-east-1b", "us-east-1c"]

  mixed_instances_policy {
    instances_distribution {
      on_demand_percentage_above_base_capacity = var.on_demand
    }
    launch_template {
      launch_template_specification {
        launch_template_id = aws_launch_template.web.id
        version            = aws_launch_template.web.latest_version
      }
    }
  }

  instance_refresh {
    strategy = "Rolling"
  }
}
"""

# Six pay-as-you-go instances in three zones.
ALIBABA = """\
resource "alicloud_vswitch" "app" {
  for_each   = toset(["h", "j", "k"])
  vpc_id     = "vpc-1"
  zone_id    = "cn-hangzhou-${each.key}"
  cidr_block = "10.0.0.0/24"
}

resource "alicloud_ess_scaling_group" "web" {
  scaling_group_name = "web"
  min_size           = 3
  max_size           = 12
  desired_capacity   = 6
  multi_az_policy    = "BALANCE"
  vswitch_ids        = [for each in alicloud_vswitch.app : each.id]
}

resource "alicloud_ess_scaling_configuration" "web" {
  scaling_group_id  = alicloud_ess_scaling_group.web.id
  image_id          = "m-1"
  instance_types    = ["ecs.g7.large", "ecs.g6.large"]
  security_group_id = "sg-1"
  active            = true
  enable            = true
}
"""


def edited(text, **arguments):
    """Gives other values to arguments, each of which is written once, or to variables' defaults."""
    for name, value in arguments.items():
        pattern = rf'(?m)(?<="{name}" {{ default = ).*(?= }}$)'
        if not re.search(pattern, text):
            pattern = rf"(?m)(?<=\s){name} += .*$"
            value = f"{name} = {value}"
        text, count = re.subn(pattern, lambda _: str(value), text)
        assert count == 1, name
    return text


def line_of(text, part):
    number, = (number for number, line in enumerate(text.splitlines(), 1) if part in line)
    return number


def regressions(result):
    return sorted(each["id"] for each in result["findings"] if each["worse"])


def apply_effects(result):
    return sorted(each["message"] for each in result["findings"] if each["drill"] == "apply")


def contents_of(folder):
    """Every name under the folder, with its bytes, its mode and when it was last written."""
    return {path: (path.is_file() and path.read_bytes(), path.stat().st_mode,
                   path.stat().st_mtime_ns) for path in [folder, *folder.rglob("*")]}


class TerraformTest(CommandTest):
    def setUp(self):
        super().setUp()
        # The developer's own settings must reach neither git nor the evaluator.
        kept = {name: value for name, value in os.environ.items()
                if not name.startswith(("GIT_", "TF_", "XDG_", "FLEETSIM_HCL"))}
        environment = mock.patch.dict(
            os.environ, {**kept, "HOME": str(self.folder), "GIT_CONFIG_NOSYSTEM": "1"}, clear=True)
        environment.start()
        self.addCleanup(environment.stop)

    def git(self, *arguments, folder="."):
        subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                        *arguments], cwd=self.folder / folder, capture_output=True, check=True)

    def commit(self, folder="."):
        self.git("init", "-b", "main", folder=folder)
        self.git("add", "-A", folder=folder)
        self.git("commit", "-m", "Before", folder=folder)

    def refusal(self, *arguments):
        """What is said of bad input, which gets no result."""
        done = self.fleetsim(*arguments, status=2)
        self.assertEqual(done.stdout, "")
        self.assertIn("\nhelp: ", done.stderr)
        return done.stderr
