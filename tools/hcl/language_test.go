package main

import (
	"strings"
	"testing"
)

func TestVariables(t *testing.T) { checkAll(t, variableCases()) }

func variableCases() []folderCase {
	main := sized("var.n") + variable("n", "type = number ; default = 2")
	environment := map[string]string{"TF_VAR_n": "3", "TF_VAR_other": "1"}
	return []folderCase{
		{name: "default", main: main, want: maximumOf(2)},
		{name: "environment over default", main: main, environment: environment, want: maximumOf(3)},
		{name: "tfvars over environment", main: main, environment: environment,
			files: files{"terraform.tfvars": "n = 4"}, want: maximumOf(4)},
		{name: "JSON over tfvars", main: main,
			files: files{"terraform.tfvars": "n = 4", "terraform.tfvars.json": `{"n": 5}`}, want: maximumOf(5)},
		{name: "automatic files in order", main: main, want: maximumOf(7),
			files: files{"terraform.tfvars": "n = 4", "a.auto.tfvars": "n = 6", "b.auto.tfvars": "n = 7",
				"c.tfvars": "n = 8"}},
		{name: "a folder is no file of variables", main: main, files: files{"a.auto.tfvars/x": ""}, want: maximumOf(2)},
		{name: "a file after a flag", main: main, files: files{"c.tfvars": "n = 8"},
			flags: []string{"n=9", "c.tfvars"}, want: maximumOf(8)},
		{name: "a flag after a file", main: main, files: files{"c.tfvars": "n = 8"},
			flags: []string{"c.tfvars", "n=9"}, want: maximumOf(9)},
		{name: "a flag for a list", main: sized("var.l[1]") + variable("l", "type = list(number)"),
			flags: []string{`l=[1,"5"]`}, want: maximumOf(5)},
		{name: "a flag without a type is text", main: sized("length(var.l)") + variable("l", ""),
			flags: []string{"l=[1,2]"}, want: maximumOf(5)},
		{name: "try does not hide a bad flag", main: sized("try(var.l[0], 1)") + variable("l", "type = list(number)"),
			flags: []string{"l=[1"}, refusal: "--var l: this is not a value"},
		{name: "an undeclared flag", main: main, flags: []string{"m=1"}, refusal: "no variable `m`"},
		{name: "an undeclared name in a file", main: main, files: files{"terraform.tfvars": "m = 1"},
			warnings: []string{"terraform.tfvars:1: there is no variable `m`"}},
		{name: "a wrong type", main: main, files: files{"terraform.tfvars": "\nn = \"many\""},
			refusal: "terraform.tfvars:2: the value of `var.n` does not fit"},
		{name: "optional attributes", want: maximumOf(9), main: sized("var.o.x.a + var.o.y.a") +
			variable("o", "type = map(object({a = optional(number, 4)})) ; default = {x = {}, y = {a = 5}}")},
		{name: "a set drops repeats", want: maximumOf(2),
			main: sized("length(var.s)") + variable("s", `type = set(any) ; default = [1, "1", 2]`)},
		{name: "not nullable", main: sized("var.n") + variable("n", "default = 2 ; nullable = false"),
			files: files{"terraform.tfvars": "n = null"}, want: maximumOf(2)},
		{name: "validation", refusal: "main.tf:7: the value of `var.n` fails",
			main: sized("var.n") + variable("n", "default = 2 ; validation { ; condition = var.n > 2 ; }")},
		{name: "workspace", main: sized("{prod = 9}[terraform.workspace]"),
			files: files{".terraform/environment": "prod"}, want: maximumOf(9)},
	}
}

func TestBlocks(t *testing.T) { checkAll(t, blockCases()) }

func blockCases() []folderCase {
	subnets := resource("aws_subnet", "s", `count = 2 ; availability_zone = "z${count.index}"`)
	hooks := `max_size = 2 ; dynamic "initial_lifecycle_hook" { ; for_each = {a = 60, b = 90} ; iterator = it ; ` +
		`content { ; name = it.key ; heartbeat_timeout = it.value ; } ; }`
	return []folderCase{
		{name: "defaults of the provider", main: group(`max_size = 2 ; instance_refresh { ; preferences {} ; }`),
			want: expected{"health_check_grace_period": "300",
				"instance_refresh.0.preferences.0.min_healthy_percentage": "90"}},
		{name: "count", main: group("count = 2 ; max_size = count.index + 5"),
			want: expected{"*": theGroup + "[0] " + theGroup + "[1]", theGroup + "[1] max_size": "6"}},
		{name: "no instances", main: group("count = 0 ; max_size = local.absent"), want: expected{"*": ""}},
		{name: "a negative count", main: group("count = -1"), refusal: "main.tf:3: `count` must be"},
		{name: "for_each", main: group(`for_each = {"a&b" = 4} ; max_size = each.value`),
			want: expected{theGroup + `["a&b"] max_size`: "4"}},
		{name: "for_each over a list", main: group(`for_each = ["a"]`), refusal: "main.tf:3: `for_each` must be"},
		{name: "dynamic", main: group(hooks),
			want: expected{"initial_lifecycle_hook.1.name": `"b"`, "initial_lifecycle_hook.1.heartbeat_timeout": "90"}},
		{name: "ids join through locals",
			main: group("max_size = 2 ; vpc_zone_identifier = local.ids") + locals("ids = aws_subnet.s[*].id") + subnets,
			want: expected{"vpc_zone_identifier.1": `"stand-in:aws_subnet.s[1]"`,
				"aws_subnet.s[1] id": `"stand-in:aws_subnet.s[1]"`}},
		{name: "a splat of each differs by instance", want: expected{theGroup + `["b"] max_size`: "4"},
			main: group("for_each = {a = [{n = 3}], b = [{n = 4}]} ; max_size = sum(each.value[*].n)")},
		{name: "try catches a splat's error", main: sized("try(local.l[*].b, 4)") + locals("l = [{a = 1}]"),
			want: maximumOf(4)},
		{name: "an empty splat has its attribute's type", want: maximumOf(1),
			main: sized(`length(tolist(concat(var.l[*].a, ["x"])))`) +
				variable("l", "type = list(object({a = string})) ; default = []")},
		{name: "override files",
			main: group("max_size = 2 ; warm_pool { ; min_size = 1 ; } ; desired_capacity = local.n") +
				locals("n = 1"),
			files: files{"a_override.tf": resource("aws_autoscaling_group", "g", "max_size = 7 ; warm_pool {}"),
				"override.tf.json": `{"locals": {"n": 3}}`},
			want: expected{"min_size": "1", "max_size": "7", "desired_capacity": "3", "warm_pool.0.min_size": "0"}},
		{name: "JSON", main: locals("n = 4"), want: expected{"max_size": "5", "warm_pool.0.min_size": "2"},
			files: files{"g.tf.json": `{"resource": {"aws_autoscaling_group": {"g":
				{"min_size": 1, "max_size": "${local.n + 1}", "warm_pool": {"min_size": 2}}}}}`}},
		{name: "tofu files take the place of their twins", main: sized("2"), files: files{"main.tofu": sized("3")},
			want: maximumOf(3)},
		{name: "a template", main: sized(`tonumber(templatefile("${path.module}/t", {l = [1, 2]}))`),
			files: files{"t": "%{ for n in l }${n}%{ endfor }"}, want: maximumOf(12)},
		{name: "Terraform 0.11", main: sized(`"${lookup(map("a", 3), "a") + length(list(1, 2))}"`), want: maximumOf(5)},
		{name: "the other cloud", want: expected{"alicloud_ess_scaling_group.g default_cooldown": "300"},
			main: resource("alicloud_ess_scaling_group", "g", "min_size = 1 ; max_size = 2")},
	}
}

func TestModules(t *testing.T) { checkAll(t, moduleCases()) }

func moduleCases() []folderCase {
	inner := sized("var.n") + variable("n", "")
	manifest := `{"Modules": [{"Key": "m", "Source": "a/b/aws", "Version": "1.0.0", "Dir": ".terraform/modules/m"}]}`
	downloaded := files{".terraform/modules/modules.json": manifest, ".terraform/modules/m/main.tf": inner}
	echo := files{"m/main.tf": variable("a", "") + variable("b", "") + output("a", "value = var.a") +
		output("b", "value = var.b")}
	return []folderCase{
		{name: "local", main: call("m", "./m", "for_each = {x = 4} ; n = each.value"), files: files{"m/main.tf": inner},
			want: expected{`module.m["x"].` + theGroup + " max_size": "4"}},
		{name: "downloaded", main: call("m", "a/b/aws", "n = 3"), files: downloaded,
			want: expected{"module.m." + theGroup + " max_size": "3"}},
		{name: "downloaded in another version", main: call("m", "a/b/aws", `n = 3 ; version = "2.0.0"`),
			files: downloaded, warnings: []string{"another version"}},
		{name: "not downloaded", main: call("m", "a/b/aws", ""), warnings: []string{"`module.m` is not downloaded"}},
		{name: "not downloaded, with a count that fails", main: call("m", "a/b/aws", "count = local.absent"),
			warnings: []string{"`module.m` is not downloaded"}},
		{name: "an output may feed another input", files: echo, want: maximumOf(4),
			main: sized("module.m.b") + call("m", "./m", "a = 3 ; b = module.m.a + 1")},
		{name: "a missing argument", main: call("m", "./m", ""), files: files{"m/main.tf": inner},
			refusal: "main.tf:1: this call gives `n` no value"},
		{name: "a module that calls itself", main: sized("2") + call("m", "./", ""), refusal: "calls itself"},
		{name: "a provider that is passed", want: expected{"module.m." + theGroup + " region": `"eu-west-1"`},
			main: call("m", "./m", "n = 2 ; providers = {aws = aws.eu}") +
				blockText(`provider "aws"`, `alias = "eu" ; region = "eu-west-1"`), files: files{"m/main.tf": inner}},
	}
}

func TestFaults(t *testing.T) { checkAll(t, faultCases()) }

func faultCases() []folderCase {
	unread := []string{"this part cannot be read"}
	return []folderCase{
		{name: "in a local that is needed", main: sized("local.a") + locals(`b = 1 ; a = 1 + "x"`),
			refusal: "main.tf:7: invalid operand"},
		{name: "through a loop and a function", refusal: "main.tf:6: `var.absent` is not declared",
			main: sized("max([for n in local.l : n + 1]...)") + locals("l = [1, var.absent]")},
		{name: "in one element of a set", refusal: "`local.absent` is not declared",
			main:  call("m", "./m", `s = ["a", local.absent]`),
			files: files{"m/main.tf": group("for_each = var.s ; max_size = 2") + variable("s", "type = set(string)")}},
		{name: "try does not catch one in a local", main: sized("try(local.a, 1)") + locals(`a = 1 + "x"`),
			refusal: "main.tf:6: invalid operand"},
		{name: "in sets that are not alike", main: sized("setunion([null], [[1]])"), refusal: "elements of one type"},
		{name: "a circle", main: sized("local.a") + locals("a = local.b ; b = local.a"), refusal: "depends on itself"},
		{name: "an unknown function", main: sized("mix(1)"), refusal: `there is no function named "mix";`},
		{name: "a function that is only for rules", main: sized(`declared("a")`), refusal: "unknown function"},
		{name: "elsewhere", want: maximumOf(2),
			main: sized("local.o.a") + locals(`o = {a = 2, b = 1 + "x"} ; c = nope()`) +
				resource("aws_instance", "i", "count = var.absent") + resource("aws_subnet", "s", "cidr_block = local.c")},
		{name: "in an argument without effect", main: group(`max_size = 2 ; placement_group = file("absent")`),
			want: maximumOf(2)},
		{name: "in the branch not taken", main: sized("true ? 2 : local.absent"), want: maximumOf(2)},
		{name: "of syntax elsewhere", main: sized("2") + resource("aws_instance", "i", "a = = 1"), warnings: unread},
		{name: "of syntax in a group", main: sized("= 2"), refusal: "main.tf:3:"},
		{name: "of syntax in an override", main: sized("local.n") + locals("n = 2"),
			files: files{"override.tf": locals("n = = 3")}, refusal: "override.tf:2:"},
		{name: "a provider's function beside what is needed", want: maximumOf(2),
			main: sized("local.n") + locals(`n = 2 ; arn = provider::aws::arn_parse("a")`)},
		{name: "a provider's function that is needed", main: sized(`provider::a::b(1)`),
			refusal: "main.tf:3: call to unknown"},
		{name: "declared twice", main: strings.Repeat(sized("2"), 2),
			refusal: "main.tf:5: `" + theGroup + "` is declared at"},
	}
}
