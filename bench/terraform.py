"""Times folders of Terraform files: terraform.py BUILD [FOLDER...].

Each folder that is named is copied into a git repository, changed by its change.tfvars, and drilled
against the commit.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import costs_of

REPEATS = 11

# Ten resources, with a group among them.
SERVICE = """
resource "aws_subnet" "NAME_a" {
  availability_zone = "us-east-1a"
  tags              = local.tags
}
resource "aws_subnet" "NAME_b" {
  availability_zone = "us-east-1b"
  tags              = local.tags
}
resource "aws_security_group" "NAME" { name = "NAME" }
resource "aws_iam_role" "NAME" { name = "NAME" }
resource "aws_sqs_queue" "NAME" { name = "NAME" }
resource "aws_lb_target_group" "NAME" { port = 80 }
resource "aws_launch_template" "NAME" {
  image_id               = var.image
  instance_type          = "m6i.large"
  vpc_security_group_ids = [aws_security_group.NAME.id]
}
resource "aws_autoscaling_group" "NAME" {
  name                = "NAME"
  min_size            = 4
  max_size            = 8
  vpc_zone_identifier = [aws_subnet.NAME_a.id, aws_subnet.NAME_b.id]
  target_group_arns   = [aws_lb_target_group.NAME.arn]
  launch_template {
    id      = aws_launch_template.NAME.id
    version = aws_launch_template.NAME.latest_version
  }
}
resource "aws_autoscaling_policy" "NAME" {
  name                   = "out"
  autoscaling_group_name = aws_autoscaling_group.NAME.name
  adjustment_type        = "ChangeInCapacity"
  scaling_adjustment     = 2
}
resource "aws_cloudwatch_metric_alarm" "NAME" {
  alarm_name          = "NAME-busy"
  namespace           = "AWS/EC2"
  metric_name         = "CPUUtilization"
  statistic           = "Average"
  period              = 60
  evaluation_periods  = 2
  comparison_operator = "GreaterThanThreshold"
  threshold           = 70
  alarm_actions       = [aws_autoscaling_policy.NAME.arn]
}
"""


def commit(folder: Path) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for arguments in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "Before"]):
        subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True)


def write_services(folder: Path, count: int) -> None:
    folder.mkdir()
    shared = 'variable "image" { default = "ami-1" }\nlocals { tags = { team = "shop" } }\n'
    services = (SERVICE.replace("NAME", f"service{index}") for index in range(count))
    (folder / "main.tf").write_text(shared + "".join(services))
    commit(folder)
    (folder / "terraform.tfvars").write_text('image = "ami-2"\n')


def main() -> None:
    fleetsim = str(Path(sys.argv[1]) / "fleetsim")
    with tempfile.TemporaryDirectory() as scratch:
        cases = {}
        for index, sample in enumerate(map(Path, sys.argv[2:])):
            copy = Path(shutil.copytree(sample, Path(scratch) / str(index)))
            commit(copy)
            shutil.copy(copy / "change.tfvars", copy / "change.auto.tfvars")
            cases[f"drill {sample.name} --base main"] = ["drill", str(copy), "--base", "main"]
        large = Path(scratch) / "large"
        write_services(large, 200)
        one_group = ["drill", str(large), "--base", "main", "--group", "service0"]
        cases["import, 2,000 resources"] = ["import", str(large)]
        cases["drill of one group --base main, 2,000 resources"] = one_group
        costs = costs_of([[fleetsim, *arguments] for arguments in cases.values()], REPEATS)
        for name, cost in zip(cases, costs):
            print(f"{name:50} {cost.wall_s:6.3f} s {cost.memory_mb:6.0f} MB")


if __name__ == "__main__":
    main()
