package main

import "testing"

func TestStandIns(t *testing.T) { checkAll(t, standInCases()) }

func standInCases() []folderCase {
	remote := data("terraform_remote_state", "r", "") + locals("out = data.terraform_remote_state.r.outputs")
	zones := group("max_size = 2 ; availability_zones = data.aws_availability_zones.z.names") +
		data("aws_availability_zones", "z", "")
	byRegion := sized(`{us-east-1 = 4, eu-west-1 = 8}[data.aws_region.r.name]`) + data("aws_region", "r", "")
	inEurope := blockText(`provider "aws"`, `region = "eu-west-1"`)
	cases := []folderCase{
		{name: "one warning for two uses", want: maximumOf(6), warnings: []string{"give --var max_size=NUMBER"},
			main: group("max_size = var.max_size ; desired_capacity = var.max_size") + variable("max_size", "")},
		{name: "none where it has no effect", main: group("max_size = 2 ; placement_group = var.p") + variable("p", "")},
		{name: "a size that nothing suggests", main: sized("var.n") + variable("n", "type = number"),
			refusal: "give --var n=NUMBER"},
		{name: "a word is no size", main: sized("var.n") + variable("n", ""), refusal: "cannot do without it"},
		{name: "a setting is left out", main: group("max_size = 2 ; default_cooldown = var.n") + variable("n", ""),
			want:     expected{"default_cooldown": "null"},
			warnings: []string{"`default_cooldown` of " + theGroup + " is left out"}},
		{name: "zones", main: zones + inEurope, warnings: []string{"--var 'data.aws_availability_zones.z.names="},
			want: expected{"availability_zones": `["eu-west-1a","eu-west-1b","eu-west-1c"]`}},
		{name: "zones that are given", main: zones, flags: []string{`data.aws_availability_zones.z.names=["x"]`},
			want: expected{"availability_zones": `["x"]`}},
		{name: "an override that nothing needs", main: sized("2"), flags: []string{"data.a.b.c=1"},
			warnings: []string{"--var data.a.b.c is not used"}},
		{name: "subnets of a module", warnings: []string{"one subnet in each of x, y"},
			main: group("max_size = 2 ; vpc_zone_identifier = module.v.private_subnets") + call("v",
				"terraform-aws-modules/vpc/aws", `azs = ["x", "y"] ; private_subnets = ["10.0.0.0/24", "10.0.1.0/24"]`),
			want: expected{"aws_subnet.v-private-1 availability_zone": `"y"`}},
		{name: "a count", main: group("count = var.create ? 1 : 0 ; max_size = 2") + variable("create", ""),
			warnings: []string{"the number of " + theGroup}},
		{name: "a region that is stated", main: byRegion + inEurope, want: maximumOf(8)},
		{name: "a region that is not", main: byRegion, warnings: []string{"--var provider.aws.region=VALUE"}},
		{name: "a region that is given", main: byRegion, flags: []string{"provider.aws.region=eu-west-1"},
			want: maximumOf(8)},
		{name: "lookup in a remote state", main: sized(`lookup(local.out, "max_size", 9)`) + remote,
			warnings: []string{"--var data.terraform_remote_state.r.outputs.max_size=NUMBER"}},
		{name: "a loop over a remote state", main: sized(`length([for o in local.out : o]) + 1`) + remote,
			want: maximumOf(1), warnings: []string{"r.outputs` is looked up in the cloud"}},
		{name: "the outputs of a module as a whole", warnings: []string{"`module.v` comes from a module"},
			main: sized("length(module.v) + 1") + call("v", "terraform-aws-modules/vpc/aws", "")},
		{name: "an alarm that is guessed away", warnings: []string{"the number of aws_cloudwatch_metric_alarm.a rests"},
			main: sized("2") + variable("flag", "type = bool") + resource("aws_cloudwatch_metric_alarm", "a",
				"count = var.flag ? 1 : 0 ; alarm_actions = [aws_autoscaling_policy.p.arn]")},
		{name: "a null that is read from a resource", warnings: []string{"`var.flag` has no value"},
			main: sized("coalesce(aws_instance.i.n, 4)") + resource("aws_instance", "i", "n = var.flag ? 3 : null") +
				variable("flag", "type = bool")},
	}
	// However a size is made from a stand-in, there is a warning.
	declarations := variable("flag", "type = bool") + variable("empty", "type = list(object({a = number}))") +
		variable("word", "") + variable("max_size", "")
	for _, size := range []string{
		`var.flag ? 1 : 2`, `!var.flag && true ? 1 : 2`, `-var.max_size * -1`, `length(var.empty[*].a) + 1`,
		`max(1, var.empty[*].a...)`, `length([for each in var.empty : 1]) + 1`, `length([for n in [1] : n if var.flag])`,
		`length({for n in [1] : var.word => n})`, `length({(var.word) = 1})`, `try({a = 1}[var.word], 2)`,
		`can(regex("x", var.word)) ? 1 : 2`, `lookup({a = 1}, var.word, 2)`, `try(sum(local.words), 2)`,
		`length((var.flag ? {a = 1} : null)[*].a) + 1`, `length("%{ if var.flag }a%{ endif }") + 1`,
		`element([1, 2], var.max_size)`, `var.word == "a" ? 1 : 2`, `templatestring("$${n}", {n = var.max_size})`,
	} {
		cases = append(cases, folderCase{name: size, main: sized(size) + declarations + locals("words = [var.word]"),
			warnings: []string{"`max_size` of " + theGroup + " rests on it"}})
	}
	return cases
}
